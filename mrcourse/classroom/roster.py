"""Read a roster, and enrol its students."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mrcourse.classroom.lms import canvas, moodle_worksheet
from mrcourse.classroom.people import UNUSABLE_IN_ID, Person, as_id, index, letters
from mrcourse.classroom.records import AssignmentRecord, Listing
from mrcourse.classroom.sheet import IDS, RosterEntry, Sheet
from mrcourse.errors import BadInput


def read_roster(sheet: Sheet, sender_names: Collection[str] = ()) -> list[RosterEntry]:
    """Read any kind of roster. The senders' names help with a worksheet in another language."""
    path = sheet.path
    entries = (
        moodle_worksheet.read_roster(sheet, sender_names)
        or canvas.read_roster(sheet)
        or _plain(sheet)
    )
    if not entries:
        raise BadInput(f"{path} lists no student.")
    names = Counter(letters(entry.person.name) for entry in entries)
    for entry in entries:
        person, has_namesake = entry.person, names[letters(entry.person.name)] > 1
        if not person.id and entry.sent_as and (has_namesake or not person.name):
            # A number that holds for one assignment is all that tells them apart.
            person.id, person.sent_as = as_id(entry.sent_as, entry.moodle_id), entry.sent_as
        elif not person.id and not entry.has_own_id:
            person.id = entry.sent_as or person.name
        _refuse_unusable(path, person)
    for student, times in Counter(entry.person.id.casefold() for entry in entries).items():
        if times > 1:
            raise BadInput(f"{path} lists {student!r} {times} times. Give each an id of their own.")
    return entries


def enrol(people: dict[str, Person], for_all: AssignmentRecord, roster: list[RosterEntry]) -> None:
    """Add the roster to the class. Somebody who is already known keeps the id that they have."""
    known = _Known(people, roster)
    by_number = {listing.number: student for student, listing in for_all.listings.items()}
    for entry in roster:
        if not entry.person.sent_as and (found := known.find(entry)):
            entry.person = _merged(people, found, entry.person)
        student = entry.person.id
        if not entry.moodle_id and entry.groups is None:
            continue
        listing = for_all.listings.setdefault(student, Listing())
        listing.groups = listing.groups if entry.groups is None else entry.groups
        if entry.moodle_id:
            listing.number, listing.names = entry.moodle_id, sorted({*listing.names, entry.sent_as})
        other = by_number.get(entry.moodle_id, student) if entry.moodle_id else student
        if other != student and for_all.listings.get(other, Listing()).number == entry.moodle_id:
            earlier = for_all.listings.pop(other)
            if other not in people or people[other].is_stand_in:  # the names are now revealed
                listing.names += earlier.names


class _Known:
    """Those in the class whom the roster may list under another id."""

    def __init__(self, people: dict[str, Person], roster: list[RosterEntry]) -> None:
        listed = {entry.person.id.casefold() for entry in roster}
        self._people = people
        self._others = {id_: p for id_, p in people.items() if id_.casefold() not in listed}
        self._same_id = index(people.values(), lambda p: [p.id.casefold()])
        self._by_id = index(self._others.values(), lambda p: p.ids)
        self._by_canvas_id = index(self._others.values(), lambda p: [p.lms_user_id])
        self._by_name = index(
            self._others.values(), lambda p: p.spellings or [letters(p.sent_as or p.id)]
        )
        self._in_roster = index((entry.person for entry in roster), lambda p: p.spellings)
        self._addresses = Counter(entry.person.email.casefold() for entry in roster)
        new = [e.person for e in roster if e.person.id.casefold() not in self._same_id]
        seen = sum(any(map(self._by_name.get, person.spellings)) for person in new)
        # A few names again are namesakes. Most of them are the same class, under other ids.
        self._is_same_class = seen > 1 and 2 * seen > len(new)

    def find(self, entry: RosterEntry) -> str | None:
        """Return their id, or None for a namesake who may be enrolled already."""
        person = entry.person
        same = self._same_id.get(person.id.casefold())
        is_stand_in = same and self._people[same[0]].is_stand_in
        if same and not (is_stand_in and entry.sent_as and self._is_namesake(entry)):
            self._refuse_clash(self._people[same[0]], person)
            return same[0]
        ids = [person.id, person.email if self._addresses[person.email.casefold()] == 1 else ""]
        by_alias = (
            id_ for alias in person.aliases for id_ in self._same_id.get(alias.casefold(), ())
        )
        names = (name for name in person.spellings if len(self._in_roster[name]) == 1)
        by_name = {student for name in names for student in self._by_name.get(name, ())}
        for found in (
            set(self._by_canvas_id.get(person.lms_user_id or person.id, ())),
            {student for id_ in ids for student in self._by_id.get(id_.casefold(), ())},
            set(by_alias),
            {s for s in by_name if len(by_name) == 1 and self._may_be(s, entry)},
        ):
            if len(found) == 1 and min(found) in self._others:
                return self._others.pop(min(found)).id
        may_be_known = entry.sent_as or self._is_same_class
        return None if may_be_known and self._is_namesake(entry) else person.id

    def _refuse_clash(self, known: Person, listed: Person) -> None:
        """Refuse to change a student's name to one that another student has."""
        if known.name and listed.name and not known.spellings & listed.spellings:
            has_it = any(listed.spellings & person.spellings for person in self._people.values())
            if has_it:
                raise BadInput(
                    f"The roster gives the id {known.id} to {listed.name}, but in this class that "
                    f"is {known.name}. Give each student the same id in every roster."
                )

    def _is_namesake(self, entry: RosterEntry) -> bool:
        named = {s for name in entry.person.spellings for s in self._by_name.get(name, ())}
        # An address may have changed, and a worksheet lists the whole class.
        unaddressed = replace(entry, person=replace(entry.person, email=""))
        return any(self._may_be(s, unaddressed) and self._others[s].is_enrolled for s in named)

    def _may_be(self, student: str, entry: RosterEntry) -> bool:
        """Tell whether a namesake may be this student: not if an id of the same kind differs."""
        one, other = self._others.get(student), entry.person
        if one is None:
            return False
        pairs = [(one.lms_user_id, other.lms_user_id)]
        if not self._is_same_class:
            has_ids = one.is_enrolled and entry.has_own_id and one.id != one.name
            pairs += [(one.email, other.email), (one.id, other.id) if has_ids else ("", "")]
        return not any(a and b and a.casefold() != b.casefold() for a, b in pairs)


def _plain(sheet: Sheet) -> list[RosterEntry]:
    if all(sheet.column(name) is None for name in (*IDS, "name")):
        raise BadInput(
            f"{sheet.path} needs a column called id, with one row for each student. It has: "
            f"{', '.join(map(repr, sheet.names)):.300}. Rename the one that tells students apart."
        )
    return [sheet.entry(row) for row in sheet.rows]


def _refuse_unusable(path: Path, person: Person) -> None:
    if not person.id or len(person.id.encode()) > 128 or UNUSABLE_IN_ID.search(person.id):
        who = person.id or person.name or person.email or ", ".join(person.aliases)
        row = f"the row of {who!r}" if who else "a row with no name"
        raise BadInput(
            f"{path}: {row} has no usable id. An id names a folder, so it cannot be "
            "empty, start with a dot or hold a slash."
        )


def _merged(people: dict[str, Person], student: str, listed: Person) -> Person:
    person = people.setdefault(student, Person(student))
    if listed.name:
        person.first_name, person.last_name = listed.first_name, listed.last_name
    for fact in ("email", "lms_user_id", "username", "student_number"):
        setattr(person, fact, getattr(listed, fact) or getattr(person, fact))
    person.aliases = sorted({*person.aliases, *listed.aliases, listed.id} - {student})
    person.is_enrolled = True
    return person
