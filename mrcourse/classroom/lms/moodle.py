"""Moodle, after downloader.php and the importers of its mod/assign."""

import re

from mrcourse.classroom.attempts import Sender
from mrcourse.classroom.lms.columns import WorksheetCopy
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.lms.moodle_worksheet import ENGLISH
from mrcourse.classroom.lms.recipient import Destination, Recipient
from mrcourse.errors import BadInput

PATTERN = re.compile(r"(?P<name>.+?)(?:_(?P<user>[0-9]+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
ROSTER = "this assignment's grading worksheet"
HOW_TO_IMPORT = (
    "In the assignment, choose Upload grading worksheet. Moodle skips a grade that has changed "
    "there since your worksheet, also by an earlier upload, unless you allow updating those."
)
HOW_TO_RETURN = "In the assignment, choose Upload multiple feedback files in a zip."
_WITHOUT_WORKSHEET = WorksheetCopy(ENGLISH, "", "Participant ", {})


def labels(top: TopLevel) -> dict[str, Label]:
    matches = filter(None, map(PATTERN.fullmatch, top.names))
    return {m[0]: Label(Sender("moodle", m["name"], m["user"] or ""), m["file"]) for m in matches}


def known_as(who: Recipient) -> str:
    return who.moodle_number


def grade_sheet(to: Destination, students: list[Recipient]) -> list[list[str]]:
    sheet = to.worksheet or _WITHOUT_WORKSHEET
    if len(sheet.headings) < len(ENGLISH):
        raise BadInput("Moodle needs the worksheet's times. Give it as --roster, with all columns.")
    decimal_mark, no_times = "," if "," in sheet.maximum else ".", ["-"] * len(sheet.headings[2:])
    return [
        sheet.headings,
        *(
            [
                f"{sheet.prefix}{who.moodle_number}",
                who.score.replace(".", decimal_mark),
                *sheet.times.get(who.moodle_number, no_times),
            ]
            for who in students
        ),
    ]


def feedback_name(who: Recipient) -> str:
    """Name the file. Moodle splits its folder at each _, and skips one that starts with . or ~."""
    name = " ".join(re.findall(r"[^\W_]+", who.person.name or who.person.id)) or "Participant"
    return who.moodle_number and f"{name}_{who.moodle_number}_assignsubmission_file/feedback.html"
