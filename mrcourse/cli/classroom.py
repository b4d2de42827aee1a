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


def check(
    folder: Folder,
    banks: Annotated[bool, Option("--banks", help="Also grade every answer in the banks.")] = False,
) -> None:
    """Prove that each solution earns every point and each stub none; list what would ship."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.handout import check_class

    course = Course.open(folder)
    with course.lock():
        check_class(course, _default_jobs(), _print, banks)


def handout(folder: Folder, out: Annotated[Path, Option(metavar="FILE.zip")]) -> None:
    """Check the class, and write the course for students, without solutions."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.handout import write_handout

    course = Course.open(folder)
    with course.lock():
        write_handout(course, out, _default_jobs(), _print)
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
    with course.lock():
        strays = collection.collect(course, name, download, roster, _print)
    if strays:
        _say(f"{strays} file(s) were not collected. Put each in a folder named after its student.")
        raise Exit(1)


def grade(
    folder: Folder,
    jobs: Annotated[int | None, Option(min=1, help="Default: one a core, up to 4.")] = None,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Let student code do whatever you can do.")
    ] = False,
    as_user: Annotated[
        str | None, Option(metavar="NAME", help="As root, with no sandbox: run it as this user.")
    ] = None,
) -> None:
    """Autograde all that is new or changed, and write feedback and the class report."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.grading import grade_class
    from mrcourse.classroom.pages import REPORT, write_pages
    from mrcourse.classroom.preprocessor import GradeSubmission

    course = Course.open(folder)
    settings = GradeSubmission(config=course.config)
    settings.sandbox &= not no_sandbox
    settings.user = as_user or settings.user
    # Two submissions that run as one user could reach each other.
    jobs = 1 if settings.user else jobs or _default_jobs()
    with course.lock(), settings.grader(course) as grader:
        grade_class(course, grader, jobs, _say)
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
    from mrcourse.classroom.grade_rows import grade_rows

    write_grades(grade_rows(Course.open(folder)), sys.stdout)


def _default_jobs() -> int:
    return min(os.cpu_count() or 1, MOST_JOBS_BY_DEFAULT)


def _print(line: str) -> None:
    print(printable(line), flush=True)


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
