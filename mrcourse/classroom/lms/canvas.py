"""Canvas, after its content_zipper.rb, gradebook_exporter.rb and gradebook_importer.rb."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from mrcourse.classroom.attempts import Sender
from mrcourse.classroom.lms.columns import Column, matching
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.lms.recipient import Destination, Recipient, only
from mrcourse.classroom.people import letters
from mrcourse.classroom.sheet import RosterEntry, Sheet

# Canvas keeps the marks by which Thai or Hindi is spelt, and Python's \w does not match those.
_NAME = r"[\w\x80-\U0010ffff]*?"
_REST = (
    r"(?P<late>LATE_)?(?P<user>[0-9]+|anon_[a-zA-Z0-9]+)_"
    r"(?:(?P<upload>[0-9]{1,18})_(?P<file>.+)|(?:text|link)\.html)"
)
PATTERN = re.compile(rf"(?:(?P<name>{_NAME})_)??{_REST}")
_AFTER_A_NAME = re.compile(_REST)
_COLUMN = re.compile(r"(?P<title>.+) \([0-9]+\)")
ROSTER = "Canvas's gradebook export"
HOW_TO_IMPORT = "In Grades, choose Import."
HOW_TO_RETURN = "In the assignment, choose Re-Upload Submissions."
_TEST_STUDENT = {"studenttest", "teststudent"}


def labels(top: TopLevel) -> dict[str, Label]:
    matches = list(filter(None, map(PATTERN.fullmatch, top.names)))
    if all(len(top.names[match[0]].path.parts) > 1 for match in matches):
        return {}  # folders that only look like its files
    groups = set(map(letters, top.groups))
    return {match[0]: _label(match, groups, top.canvas_ids) for match in matches}


def read_roster(sheet: Sheet) -> list[RosterEntry] | None:
    """Read a gradebook export, or return None if it is not one. Its headings are always English."""
    if not _is_gradebook(sheet):
        return None
    entries = [sheet.entry(row) for row in sheet.rows]
    for entry in entries:
        entry.person.lms_user_id = entry.person.id
    # Points Possible and the like have no id, whatever the language.
    return [e for e in entries if e.person.id and not e.person.spellings & _TEST_STUDENT]


def grade_columns(sheet: Sheet) -> list[Column]:
    if not _is_gradebook(sheet):
        return []
    # Points Possible is the last of the rows that are nobody's.
    notes = [row for row in sheet.rows if not sheet.value(row, "id")]
    return matching(_COLUMN, sheet.exact_names, notes[-1] if notes else [""] * len(sheet.names))


def known_as(who: Recipient) -> str:
    return _user_id(who) or who.login


def grade_sheet(to: Destination, students: list[Recipient]) -> list[list[str]]:
    """Lay out the grades, without the row Points Possible, which would change the assignment."""
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", to.column.heading if to.column else to.title]
    ]
    for who in students:
        person, user_id = who.person, _user_id(who)
        name = ", ".join(filter(None, [person.last_name, person.first_name]))
        # Where a login is unknown Canvas goes by the name, which a namesake may have too.
        shown = (name or person.sent_as or person.id) if user_id else who.login
        rows.append([shown, user_id, "" if user_id else who.login, "", who.score])
    return rows if any(row[2] for row in rows[1:]) else [row[:2] + row[3:] for row in rows]


def feedback_name(who: Recipient) -> str:
    """Name the file by the two numbers of the latest upload, whose own name Canvas gives it."""
    uploads = [a for a in who.arrivals if a.sender.system == "canvas" and a.upload]
    latest = max(uploads, key=lambda arrival: arrival.upload, default=None)
    suffix = PurePosixPath(latest.file.partition("/")[0]).suffix.lower() if latest else ""
    if not latest or suffix not in (".ipynb", ".zip"):
        return ""
    name = "" if latest.sender.number.startswith("anon") else "feedback_"
    return f"{name}{latest.sender.number}_{latest.upload}_feedback{suffix}"


def _user_id(who: Recipient) -> str:
    """Find a student's number. An anonymous id cannot be imported."""
    sent = only(sender.number for sender in who.sent_as("canvas") if sender.number.isdecimal())
    return who.person.lms_user_id if who.person.lms_user_id.isdecimal() else sent


def _is_gradebook(sheet: Sheet) -> bool:
    return sheet.has("id", "section") and (sheet.has("student") or sheet.has("lastname"))


def _label(match: re.Match[str], groups: set[str], ids: Collection[str]) -> Label:
    text, name = match[0], match["name"] or ""
    # A group called 1 or team_2 puts a number where the user's would be.
    longer = text[: match.end("user")]
    if other := _AFTER_A_NAME.fullmatch(text, len(longer) + 1):
        fits_better = other["user"] in ids and match["user"] not in ids
        if fits_better or letters(longer) in groups:
            name, match = longer, other
    sender, upload = Sender("canvas", name, match["user"]), int(match["upload"] or 0)
    return Label(sender, match["file"] or text, late=bool(match["late"]), upload=upload)
