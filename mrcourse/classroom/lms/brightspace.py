"""D2L Brightspace, after the layout that third-party tools read."""

import re

from mrcourse.classroom.attempts import Sender
from mrcourse.classroom.lms.columns import Column, matching
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.lms.recipient import Destination, Recipient, only
from mrcourse.classroom.sheet import Sheet
from mrcourse.classroom.times import from_any_language

PATTERN = re.compile(
    r"(?P<user>[0-9]+)-[0-9]+ - (?P<who>.+?) - "
    r"(?P<day>(?:(?! - ).)*?20\d\d(?:(?! - ).)*? )(?P<hour>\d\d?)[_h]?(?P<minute>\d\d)"
    r"(?P<half> ?[^\d\s-][^\d-]{0,5}?)?(?: - (?P<file>.+))?"
)
INDEX = "index.html"  # the students' comments
_COLUMN = re.compile(
    r"(?P<title>.+) Points Grade(?: <(?:.*?Max ?Points:(?P<maximum>[\d.,]+))?.*>)?", re.IGNORECASE
)
ROSTER = "Brightspace's grade export, with user names and names"
HOW_TO_IMPORT = "In Grades, under Enter Grades, choose Import."
HOW_TO_RETURN = "In the assignment's submissions, choose Add Feedback Files."


def labels(top: TopLevel) -> dict[str, Label]:
    matches = filter(None, map(PATTERN.fullmatch, top.names))
    return {match[0]: _label(match) for match in matches}


def grade_columns(sheet: Sheet) -> list[Column]:
    return matching(_COLUMN, sheet.exact_names, [""] * len(sheet.names))


def known_as(who: Recipient) -> str:
    """Give a student number or a user name. The importer does not take a folder's number."""
    return _student_number(who) or who.login


def grade_sheet(to: Destination, students: list[Recipient]) -> list[list[str]]:
    heading = f"{to.column.title if to.column else to.title} Points Grade"
    rows = [["OrgDefinedId", "Username", heading, "End-of-Line Indicator"]]
    for who in students:
        number = _student_number(who)
        rows.append([number, who.person.username if number else who.login, who.score, "#"])
    filled = [at for at in range(len(rows[0])) if any(row[at] for row in rows[1:])]
    return [[row[at] for at in filled] for row in rows]


def feedback_name(who: Recipient) -> str:
    latest = who.latest("brightspace")
    return f"{latest.address}feedback.html" if latest and latest.address else ""


def _student_number(who: Recipient) -> str:
    return who.person.student_number or only(s.login for s in who.sent_as("brightspace"))


def _label(match: re.Match[str]) -> Label:
    """Read a name, before which some sites put the student number, and group work the group."""
    before, _, name = match["who"].rpartition(" - ")
    is_number = bool(re.fullmatch(r"[A-Za-z]{0,3}[0-9]{4,}", before))
    login, group = (before, "") if is_number else ("", before)
    time = f"{match['day']}{match['hour']}:{match['minute']}{match['half'] or ''}"
    sender = Sender("brightspace", name, match["user"], login, group)
    address = match[0].removesuffix(match["file"]) if match["file"] else f"{match[0]}/"
    return Label(sender, match["file"] or "", from_any_language(time), address=address)
