"""The instructor's commands."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mrcourse import paths
from mrcourse.plain_text import printable

Folder = Annotated[Path, Argument(metavar="DIR", help="The class folder.")]
MOST_JOBS_BY_DEFAULT = 4  # each may use 2 GB


def new(folder: Folder) -> None:
    """Make a class folder: an nbgrader course with hidden tests of its own."""
    from mrcourse.classroom.creation import new_course

    new_course(folder)
    _say(f'Made the class. Next: {paths.COMMAND} class handout "{folder}" --out course.zip')


def demo(folder: Folder) -> None:
    """Make a class folder with generated sample submissions."""
    from mrcourse.classroom.creation import new_course
    from mrcourse.classroom.demo import add_samples

    add_samples(new_course(folder))
    _say(f'Made the class, with generated samples. Next: {paths.COMMAND} class grade "{folder}"')


def handout(folder: Folder, out: Annotated[Path, Option(metavar="FILE.zip")]) -> None:
    """Write the course for students, without solutions or hidden tests."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.handout import write_handout

    course = Course.open(folder)
    with course.alone():
        write_handout(course, out)
    _say(f"Wrote {out}, with {', '.join(course.sources())}.")


def collect(
    folder: Folder,
    name: Annotated[str, Argument(help="The assignment.")],
    download: Annotated[Path, Argument(metavar="ZIP_OR_FOLDER")],
    roster: Annotated[Path | None, Option(help="A CSV file with an id column.")] = None,
) -> None:
    """File a Canvas or Moodle download, or a folder of student folders."""
    from mrcourse.classroom import collection
    from mrcourse.classroom.course import Course

    course = Course.open(folder)
    with course.alone():
        strays = collection.collect(
            course, name, download, roster, lambda line: print(printable(line))
        )
    if strays:
        _say(f"{strays} file(s) were not collected. Put each in a folder named after its student.")
        raise Exit(1)


def grade(
    folder: Folder,
    jobs: Annotated[int | None, Option(min=1, help="Default: one a core, up to 4.")] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Let student code do whatever you can do.")
    ] = False,
) -> None:
    """Autograde all that is new or changed, and write feedback and the class report."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.grading import grade_class
    from mrcourse.classroom.pages import REPORT, write_pages

    course = Course.open(folder)
    with course.alone():
        jobs = jobs or min(os.cpu_count() or 1, MOST_JOBS_BY_DEFAULT)
        grade_class(course, jobs, not no_sandbox, _say)
        statuses = write_pages(course)
    totals = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    _say(f"{totals or 'Nothing has been handed in'}. See {course.root / REPORT}")


def mark(folder: Folder) -> None:
    """Open JupyterLab on the class, to mark written answers in Formgrader."""
    from mrcourse.classroom.course import Course
    from mrcourse.study.launch import open_jupyterlab

    open_jupyterlab(Course.open(folder).root, "/formgrader")


def export(folder: Folder) -> None:
    """Print the grades as CSV."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.export import write_grades
    from mrcourse.classroom.standings import standings

    write_grades(standings(Course.open(folder)), sys.stdout)


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
