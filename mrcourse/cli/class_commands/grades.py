"""The commands that take in work and grade it."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from mrcourse.cli.class_commands.common import (
    Folder,
    Name,
    Rosters,
    default_jobs,
    locked,
    print_lines,
    say,
)
from mrcourse.errors import BadInput

if TYPE_CHECKING:
    from mrcourse.classroom.class_record import ClassRecord


def due(
    folder: Folder,
    name: Name,
    time: Annotated[str, Argument(metavar="TIME", help='Such as "2030-01-31 23:59", or none.')],
    student: Annotated[str | None, Option(metavar="ID", help="Extend it for one student.")] = None,
) -> None:
    """Set a due date, or an extension."""
    from mrcourse.classroom.class_record import opened
    from mrcourse.classroom.due_dates import set_due

    with locked(folder) as course, opened(course, say) as record:
        lines = list(set_due(record, name, time, student))
    print_lines(*lines)


def collect(
    folder: Folder,
    name: Name,
    download: Annotated[Path, Argument(metavar="ZIP_OR_FOLDER")],
    roster: Rosters = None,
) -> None:
    """Take in a download, or a folder of student folders."""
    from mrcourse.classroom import collection

    with locked(folder) as course:
        strays = collection.collect(course, name, download, roster or [], print_lines)
    if strays:
        say(f"{strays} file(s) were not collected. Put each in a folder named after its student.")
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
    """Autograde what is new, and write feedback and the report."""
    from mrcourse.classroom.grading import grade_class
    from mrcourse.classroom.pages import REPORT
    from mrcourse.classroom.preprocessor import GradeSubmission

    with locked(folder) as course:
        settings = GradeSubmission(config=course.config)
        settings.sandbox &= not no_sandbox
        settings.user = as_user or settings.user
        # Two submissions that run as one user could reach each other.
        jobs = 1 if settings.user else jobs or default_jobs()
        with settings.grader(course) as grader:
            record = grade_class(course, grader, jobs, say)
    warn_of_dates(record)
    statuses = Counter(row.status for row in record.rows)
    totals = ", ".join(f"{number} {status}" for status, number in statuses.most_common())
    say(f"{totals or 'Nothing has been handed in'}. See {course.root / REPORT}")
    stop_if_any_wait(record, list(record.assignments))


def mark(folder: Folder) -> None:
    """Open Formgrader, to mark written answers."""
    from mrcourse.classroom import formgrader
    from mrcourse.classroom.class_record import refresh
    from mrcourse.classroom.course import Busy, Course
    from mrcourse.lab.launch import open_jupyterlab

    def refresh_unless_busy() -> None:
        with suppress(Busy), locked(root) as course:  # the other command ends by doing so
            refresh(course, say)

    root = Course.open(folder, say).root
    refresh_unless_busy()
    extension = f"--ServerApp.jpserver_extensions={formgrader.__name__}=True"
    open_jupyterlab(root, "/formgrader/gradebook", extension)
    refresh_unless_busy()


def accept(
    folder: Folder,
    name: Name,
    students: Annotated[list[str] | None, Argument(metavar="STUDENT...")] = None,
    attempt: Annotated[
        int | None, Option(metavar="N", help="Count, or move, this attempt.")
    ] = None,
    handed_in: Annotated[
        str | None, Option(metavar="TIME", help="Say when it came, for the late penalty.")
    ] = None,
    belongs_to: Annotated[
        list[str] | None, Option(metavar="ID", help="Move it to this student; repeat for a group.")
    ] = None,
    paper_of: Annotated[
        str | None, Option(metavar="ID", help="Grade their exam by this student's paper.")
    ] = None,
    every: Annotated[
        str | None, Option(metavar="KIND", help="End this kind of review for all students.")
    ] = None,
) -> None:
    """End a review, whatever its cause."""
    from mrcourse.classroom import decisions, exams
    from mrcourse.classroom.class_record import opened

    if bool(students) == bool(every):
        raise BadInput("Name the students, or give --every KIND. report.html lists the reviews.")
    if belongs_to and (every or handed_in):
        raise BadInput("Move the work with --belongs-to first, and then accept it for its owner.")
    if paper_of and (every or handed_in or belongs_to or attempt):
        raise BadInput("Give --paper-of alone, and grade again before you decide anything else.")
    lines: list[str] = []
    with locked(folder) as course, opened(course, say) as record:
        chosen = decisions.with_review(record, name, every) if every else students or []
        for student in [record.student(text) for text in chosen]:
            if paper_of:
                lines.append(exams.grade_by_paper_of(record, name, student, paper_of))
            elif belongs_to:
                lines += decisions.give_to(record, name, student, belongs_to, attempt)
            else:
                lines += decisions.accept(record, name, student, attempt, handed_in, every)
    print_lines(*lines or [f"Nobody has a review of that kind in {name}."])


def warn_of_dates(record: "ClassRecord") -> None:
    from mrcourse.classroom.due_dates import dates_set_elsewhere

    for line in dates_set_elsewhere(record):
        say(line)


def stop_if_any_wait(record: "ClassRecord", names: list[str]) -> None:
    """Name the assignments that are left out, and fail if somebody's work waits for one."""
    problems = {name: why for name in names if (why := record.assignments[name].problem)}
    if lines := [f"{name} is left out. {why}" for name, why in problems.items()]:
        if any(map(record.course.students_with_work, problems)):
            raise BadInput("\n".join(lines))
        for line in lines:
            say(line)


COMMANDS = {
    "due": due,
    "collect": collect,
    "grade": grade,
    "accept": accept,
    "mark": mark,
}
