"""The commands that share out the marking."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mrcourse.cli.class_commands.common import Folder, Name, locked, print_lines, say
from mrcourse.errors import BadInput


def share(
    folder: Folder,
    name: Name,
    markers: Annotated[list[str], Argument(metavar="MARKER...", help="A short name for each.")],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the pages go.")],
    double: Annotated[
        int, Option(min=0, metavar="N", help="Give N answers to each question two markers.")
    ] = 0,
    take_from: Annotated[
        list[str] | None,
        Option(metavar="MARKER", help="Deal again what this marker has not sent back."),
    ] = None,
) -> None:
    """Write a marking page for each assistant."""
    from mrcourse.classroom.assistants import sharing
    from mrcourse.classroom.class_record import opened

    with locked(folder) as course, opened(course, say) as record:
        lines = sharing.share(record, name, markers, out, double, take_from or [])
    print_lines(*lines)


def import_(
    folder: Folder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="What their pages saved.")],
    prefer: Annotated[
        str, Option(metavar="MARKER", help="Settle conflicts with this marker's marks.")
    ] = "",
    keep_mine: Annotated[
        bool, Option("--keep-mine", help="Settle conflicts with the gradebook's marks.")
    ] = False,
    student: Annotated[str, Option(metavar="ID", help="Settle only this student's.")] = "",
    old_rubric: Annotated[
        bool, Option("--old-rubric", help="Take marks given by a rubric that has changed since.")
    ] = False,
) -> None:
    """Take in the assistants' marks, and list conflicts."""
    from mrcourse.classroom.assistants.importing import import_marks
    from mrcourse.classroom.assistants.settling import HOW_TO_SETTLE, Decisions

    if prefer and keep_mine:
        raise BadInput("Give --prefer or --keep-mine, and not both.")
    if student and not (prefer or keep_mine):
        raise BadInput("--student goes with --prefer MARKER or --keep-mine.")
    decisions = Decisions(prefer, keep_mine, student, old_rubric)
    with locked(folder) as course:
        report = import_marks(course, files, decisions, say)
    print_lines(*report.lines, *report.held_back, *report.conflicts)
    if report.conflicts:
        print_lines(HOW_TO_SETTLE)
    if report.conflicts or report.held_back:
        raise Exit(1)


COMMANDS = {"share": share, "import": import_}
