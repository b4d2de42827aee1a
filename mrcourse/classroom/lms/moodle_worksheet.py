"""Moodle's grading worksheet, after gradingtable.php in its mod/assign."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from mrcourse.classroom.attempts import Arrival, Sender
from mrcourse.classroom.lms.columns import NUMBER, WorksheetCopy
from mrcourse.classroom.people import letters
from mrcourse.classroom.sheet import RosterEntry, Sheet, named
from mrcourse.classroom.times import CLOCK, from_any_language
from mrcourse.errors import BadInput

ENGLISH = ["Identifier", "Grade", "Last modified (grade)"]
_PARTICIPANT = re.compile(r"(?P<word>\D{3,}?) ?(?P<number>[0-9]+)")
_LATE = re.compile(r"\b(sec|min|hour|day|year)\w* late\b", re.IGNORECASE)
_IN_TIME = re.compile(r" early\b|Extension granted")
_DRAFT = re.compile(r"(Draft|Entwurf|Brouillon|Borrador|Bozza|Concept|Rascunho|Черновик)\b")


def read_roster(sheet: Sheet, sender_names: Collection[str]) -> list[RosterEntry] | None:
    """Read a grading worksheet in any language, or return None if it is not one."""
    if not (found := _identifiers(sheet)):
        return None
    first, participants = found
    word, maximum = participants[0]["word"], _maximum_grade(sheet)
    names = None if letters(word) in map(letters, sender_names) else _names(sheet, first + 1)
    time, entries = _time_submitted(sheet, maximum), []
    for row, participant in zip(sheet.rows, participants, strict=True):
        entry = sheet.entry(row, ids=("username", "email", "id number"))
        entry.moodle_id, entry.has_own_id, entry.sent_as = participant["number"], False, word
        if names is not None:  # under blind marking, everybody goes by the word
            entry.person, entry.sent_as = named(entry.person, row[names]), row[names]
        if entry.groups is None and not _is_in_english(sheet):
            cells = row[1 + max(first, names or 0) : maximum or None]
            entry.groups = _groups(cells, maximum, sender_names)
        status = sheet.value(row, "status")
        entry.time = "" if time is None else from_any_language(row[time].strip("- "))
        entry.is_draft = any(map(_DRAFT.match, [status] if status else row[first + 1 : time]))
        entry.excuse = status if _IN_TIME.search(status) else ""
        if not entry.is_draft:
            entry.late = bool(_LATE.search(status)) or (False if entry.time else None)
        entries.append(entry)
    return entries


def copy_of(sheet: Sheet) -> WorksheetCopy | None:
    """Keep what the importer needs, and nothing that it would overwrite, such as comments."""
    if not (found := _identifiers(sheet)):
        return None
    (first, participants), maximum = found, _maximum_grade(sheet)
    if _is_in_english(sheet):
        times = [at for at, name in enumerate(sheet.headings) if name == "last modified (grade)"]
        headings = ENGLISH
    elif maximum:  # which of the times is the grade's cannot be told, so all go back
        columns = list(enumerate(zip(*sheet.rows, strict=True)))[maximum + 1 :]
        times = [at for at, cells in columns if all(map(_is_time_or_dash, cells))]
        headings = [sheet.exact_names[at] for at in (first, maximum - 1, *times)]
    else:
        return None
    rows = zip(participants, sheet.rows, strict=True)
    return WorksheetCopy(
        headings,
        sheet.rows[0][maximum] if maximum else "",
        participants[0][0].removesuffix(participants[0]["number"]),
        {who["number"]: [row[at] for at in times] or ["-"] for who, row in rows},
    )


class Worksheet:
    """Moodle's download has no times. The worksheet that came with it has."""

    def __init__(self, roster: list[RosterEntry]) -> None:
        self._by_number = {entry.moodle_id: entry for entry in roster if entry.sent_as}
        self._by_group = defaultdict(list)
        for entry in self._by_number.values():
            for group in entry.groups or ():
                self._by_group[letters(group)].append(entry)

    def completed(self, arrival: Arrival) -> Arrival:
        sender, entry = arrival.sender, self._by_number.get(arrival.sender.number)
        is_theirs = entry and is_named(sender, {letters(entry.sent_as), *entry.person.spellings})
        entries = [entry] if entry and is_theirs else self._by_group.get(letters(sender.name))
        if sender.system != "moodle" or not entries:
            return arrival
        # In a group, those with an extension are not called late.
        entry = max(entries, key=lambda entry: (entry.time, bool(entry.late)))
        facts = {name: getattr(entry, name) for name in ("time", "late", "is_draft", "excuse")}
        return replace(arrival, **facts)


def is_named(sender: Sender, spellings: set[str]) -> bool:
    """Match a sender's name, also as GROUP-NAME, which Moodle used before 4.1."""
    return bool(spellings & {letters(sender.name), letters(sender.name.partition("-")[2])} - {""})


def _is_time_or_dash(cell: str) -> bool:
    return cell == "-" or bool(CLOCK.search(cell) and re.search(r"20\d\d", cell))


def _is_in_english(sheet: Sheet) -> bool:
    return sheet.has("identifier", "status")


def _identifiers(sheet: Sheet) -> tuple[int, list[re.Match[str]]] | None:
    """Find the column of "Participant 11". It comes first, unless somebody has moved it."""
    for at, cells in enumerate(zip(*sheet.rows, strict=True)):
        matches = list(filter(None, map(_PARTICIPANT.fullmatch, cells)))
        words, is_each_once = {match["word"] for match in matches}, len(set(cells)) == len(cells)
        if words == {"Participant"} and len(matches) < len(cells):
            odd = next(cell for cell in cells if not _PARTICIPANT.fullmatch(cell))
            raise BadInput(f"{sheet.path} has {odd!r} among Moodle's identifiers. Delete that row.")
        may_be = at == 0 or sheet.headings[at] in ("id", "identifier")
        if may_be and is_each_once and len(matches) == len(cells) and len(words) == 1:
            return (at, matches) if _is_moodles_word(sheet, *words) else None
    return None


def _is_moodles_word(sheet: Sheet, word: str) -> bool:
    """Tell "Teilnehmer/in12" from an instructor's own ids, such as "stud12"."""
    if word == "Participant":
        return True
    is_a_word = not word[0].islower() and not word.isupper()
    own_headings = ("name", "first name", "last name", "github username")
    return is_a_word and len(sheet.headings) >= 4 and not any(map(sheet.has, own_headings))


def _names(sheet: Sheet, usual: int) -> int | None:
    """Find the names. Under blind marking the status has their place, and it repeats itself."""
    if sheet.column("name") is not None or _is_in_english(sheet):
        return sheet.column("name")
    if usual in (len(sheet.headings), sheet.column("status"), sheet.column("email")):
        return None
    is_varied = 2 * len({row[usual] for row in sheet.rows}) > len(sheet.rows)
    return usual if is_varied or sheet.column("email") is not None else None


def _groups(cells: list[str], maximum: int, sender_names: Collection[str]) -> list[str] | None:
    """Take the cell before the grade. Without groups that is the status, which names no sender."""
    if maximum:
        return cells[-2:-1]
    return [cell for cell in cells if cell in sender_names] or None


def _maximum_grade(sheet: Sheet) -> int:
    """Find the last column that has one number throughout, or return 0."""
    columns = enumerate(map(set, zip(*sheet.rows, strict=True)))
    return max((at for at, v in columns if len(v) == 1 and NUMBER.fullmatch(*v)), default=0)


def _time_submitted(sheet: Sheet, maximum: int) -> int | None:
    """Find it by its heading, or else as the first column of times after the maximum grade."""
    if sheet.has("last modified (submission)"):
        return sheet.headings.index("last modified (submission)")
    for at in () if _is_in_english(sheet) else range(maximum + 1, len(sheet.headings)):
        filled = [row[at] for row in sheet.rows if row[at].strip("- ")]
        if filled and all(CLOCK.search(cell) and not NUMBER.fullmatch(cell) for cell in filled):
            return at
    return None
