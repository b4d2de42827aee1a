"""What the instructor's commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mrcourse.plain_text import printable

if TYPE_CHECKING:
    from mrcourse.classroom.course import Course

Folder = Annotated[Path, Argument(metavar="DIR", help="The class folder.")]
Name = Annotated[str, Argument(metavar="NAME", help="The assignment.")]
Rosters = Annotated[
    list[Path] | None,
    Option(metavar="FILE.csv", help="The students, or their groups. It can be given twice."),
]
MOST_JOBS_BY_DEFAULT = 4  # each may use 2 GB


@contextmanager
def locked(folder: Path) -> Iterator["Course"]:
    from mrcourse.classroom.course import Course

    course = Course.open(folder, say)
    with course.lock(say):
        yield course


def default_jobs() -> int:
    from mrcourse.engine import usable_cores

    return min(usable_cores(), MOST_JOBS_BY_DEFAULT)


def print_lines(*lines: str) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
