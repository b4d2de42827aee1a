"""The commands that make a class, and decide what its students get."""

import csv
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mrcourse import paths
from mrcourse.cli.class_commands.common import (
    Folder,
    Rosters,
    default_jobs,
    locked,
    print_lines,
    say,
)
from mrcourse.errors import BadInput
from mrcourse.plain_text import escape_formula


def new(
    folder: Folder,
    time_zone: Annotated[
        str | None, Option(metavar="ZONE", help="Such as Europe/Berlin. Default: this computer's.")
    ] = None,
    last: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Take this class's edits and settings.")
    ] = None,
) -> None:
    """Make a class folder, with hidden tests of its own."""
    from mrcourse.classroom.course import Course
    from mrcourse.classroom.creation import new_course
    from mrcourse.engine.java import missing_for

    if last and time_zone:
        raise BadInput("--from takes the old class's time zone. Change it in nbgrader_config.py.")
    course = new_course(folder, time_zone, Course.open(last, say) if last else None)
    if last:
        say("It has the old class's lessons, assignments and settings, and a seed of its own.")
    say(f"Made the class, in the time zone {course.deadlines.zone}.")
    for name, source in course.sources().items():
        if missing := missing_for(source):
            for line in f"{name} is in it, but cannot be graded here yet. {missing}".splitlines():
                say(line)
    say(f'Next: {paths.COMMAND} class release "{folder}" 00 01')


def demo(folder: Folder) -> None:
    """Make a class folder with generated sample submissions."""
    from mrcourse.classroom.creation import new_course
    from mrcourse.classroom.demo import add_samples

    add_samples(new_course(folder))
    say(f'Made the class, with generated samples. Next: {paths.COMMAND} class grade "{folder}"')


def check(
    folder: Folder,
    banks: Annotated[bool, Option("--banks", help="Also grade every answer in the banks.")] = False,
) -> None:
    """Validate each assignment, and list what would ship.

    Each solution must earn every point, and each stub none.
    """
    from mrcourse.classroom.handout import check_class

    with locked(folder) as course:
        check_class(course, default_jobs(), print_lines, banks)


def release(
    folder: Folder,
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Assignments, and lessons by name or number."),
    ] = None,
    solutions: Annotated[
        bool, Option("--solutions", help="Their solutions, once all due dates have passed.")
    ] = False,
    withdraw: Annotated[
        bool, Option("--withdraw", help="Leave them, or `all`, out of later handouts.")
    ] = False,
) -> None:
    """Add lessons, assignments or solutions to the handout."""
    from mrcourse.classroom import releases
    from mrcourse.classroom.class_record import opened

    if (solutions or withdraw) and not names:
        raise BadInput("Name the lessons or assignments. Nothing was changed.")
    with locked(folder) as course, opened(course, say) as record:
        print_lines(*releases.release(record, names or [], solutions, withdraw))
    if names:
        say(f'Next: {paths.COMMAND} class handout "{folder}" --out course.zip')


def handout(folder: Folder, out: Annotated[Path, Option(metavar="FILE.zip")]) -> None:
    """Check what is released, and write it for students."""
    from mrcourse.classroom.handout import write_handout

    with locked(folder) as course:
        write_handout(course, out, default_jobs(), print_lines)
    say(f"Wrote {out}.")


def exam(
    folder: Folder,
    name: Annotated[str, Argument(metavar="NAME", help="The exam.")],
    topics: Annotated[
        list[str] | None,
        Argument(metavar="[TOPIC]...", help="To set it: a practice topic for each question."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write the papers, and list them as CSV.")
    ] = None,
    roster: Rosters = None,
) -> None:
    """Set an exam, and write a paper for each student."""
    from mrcourse.classroom import exams
    from mrcourse.classroom.class_record import opened
    from mrcourse.classroom.collection import enrol_rosters

    if not out and (roster or not topics):
        raise BadInput("Give topics to set the exam, or --out FOLDER to write its papers.")
    with locked(folder) as course:
        if topics:
            say(f"A sample paper, with its solutions, is {exams.set_exam(course, name, topics)}")
        if not out:
            say(f'Next: {paths.COMMAND} class exam "{folder}" {name} --out papers')
            return
        with opened(course, say) as record:
            enrol_rosters(record, record.assignment(name).name, roster or [], say)
            rows = exams.give_papers(record, name, out, say)
            lines = [["student", "name", "email", "paper"], *rows]
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(escape_formula, r) for r in lines)


COMMANDS = {
    "new": new,
    "demo": demo,
    "check": check,
    "release": release,
    "handout": handout,
    "exam": exam,
}
