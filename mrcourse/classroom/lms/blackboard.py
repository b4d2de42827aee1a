"""Blackboard Learn, after the layout that third-party tools read."""

import re
from itertools import takewhile

from mrcourse.classroom.attempts import Sender
from mrcourse.classroom.lms.columns import Column, matching
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.lms.recipient import Destination, Recipient, only
from mrcourse.classroom.sheet import Sheet

# The word is "attempt" in English. Both the title and the user name in the head can hold a _.
PATTERN = re.compile(
    r"(?P<stem>(?P<head>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d))"
    r"(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:]*: *(?P<name>.*?) *\((?P<login>[^()]+)\)\s*")  # its first line
_COLUMN = re.compile(r"(?P<title>.+?) \[[^\]\d]*(?P<maximum>[\d.,]*)[^\]]*\] \|[0-9]+")
_COMMENT_HEADINGS = ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]
ROSTER = "the Grade Center's download, with commas"
HOW_TO_IMPORT = "In the Grade Center, choose Work Offline, and Upload."
HOW_TO_RETURN = (
    "Blackboard has no bulk upload of its own. The files are named as in its download, for an "
    "add-on. Without one, `class export --comments` carries points and comments with the grades."
)


def labels(top: TopLevel) -> dict[str, Label]:
    matches = [match for name in top.names if (match := PATTERN.fullmatch(name))]
    title = _shared_title([match["head"] for match in matches])
    senders = {match["head"]: _sender(match["head"], title, top.assignment) for match in matches}
    for match in (match for match in matches if not match["file"]):
        receipt = _RECEIPT.fullmatch(top.names[match[0]].text().partition("\n")[0])
        if receipt and match["head"].endswith(f"_{receipt['login']}"):
            senders[match["head"]] = Sender("blackboard", receipt["name"], login=receipt["login"])
    return {
        m[0]: Label(senders[m["head"]], m["file"] or m[0], _time(m), address=f"{m['stem']}_")
        for m in matches
    }


def grade_columns(sheet: Sheet) -> list[Column]:
    return matching(_COLUMN, sheet.exact_names, [""] * len(sheet.names))


def known_as(who: Recipient) -> str:
    return only(sender.login for sender in who.sent_as("blackboard")) or who.login


def grade_sheet(to: Destination, students: list[Recipient]) -> list[list[str]]:
    rows = [["Last Name", "First Name", "Username", to.column.heading if to.column else to.title]]
    rows += [[w.person.last_name, w.person.first_name, known_as(w), w.score] for w in students]
    if any(who.comment for who in students):
        comments = [_COMMENT_HEADINGS, *(["", "HTML", who.comment, "HTML"] for who in students)]
        return [row + comment for row, comment in zip(rows, comments, strict=True)]
    return rows


def feedback_name(who: Recipient) -> str:
    latest = who.latest("blackboard")
    return f"{latest.address}feedback.html" if latest and latest.address else ""


def _shared_title(heads: list[str]) -> str:
    columns = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{words[0]}_" for words in takewhile(lambda w: len(set(w)) == 1, columns))


def _sender(head: str, title: str, assignment: str) -> Sender:
    """Take the user name from what follows the title that all the names share."""
    login = head.removeprefix(f"{assignment}_" if title.startswith(f"{assignment}_") else title)
    return Sender("blackboard", login, login=login)


def _time(match: re.Match[str]) -> str:
    return f"{match['day']} {match['clock'].replace('-', ':')}"
