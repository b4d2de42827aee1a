"""Tell whose work a sender's is. What is not certain gets a stand-in student, and a review."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mrcourse.classroom.attempts import BY_HAND, Sender
from mrcourse.classroom.directory import LIKE_A_GROUP, Directory
from mrcourse.classroom.lms import moodle_worksheet
from mrcourse.classroom.people import Person, as_id, letters
from mrcourse.classroom.records import AssignmentRecord

_NO_MEMBERS = "may be a group, whose members no roster lists"
_WITH_LASTING_NUMBERS = ("canvas", "brightspace")


class Owners(NamedTuple):
    students: list[str]
    reason: str = ""  # for a review


class Identities:
    """The answers depend on who is enrolled and who has sent work, and not on their order."""

    def __init__(self, directory: Directory, assignment: str, for_all: AssignmentRecord) -> None:
        self._directory, self._people, self._assignment = directory, directory.people, assignment
        self._listings, self._decided = for_all.listings, for_all.owners
        self._by_number = {listing.number: s for s, listing in self._listings.items()}
        self._groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for student, listing in sorted(self._listings.items()):
            for group in listing.groups:
                self._groups[letters(group)][group].append(student)

    def whose(self, sender: Sender, attempt_id: str = "") -> Owners:
        """Name the students. One whom the class does not know yet joins it as a stand-in."""
        decided = self._decided.get(sender.key_with(attempt_id)) or self._decided.get(sender.key)
        students, reason = Owners(decided) if decided else self._find(sender)
        for student in students:
            is_own = len(students) == 1 and sender.system == "canvas" and not reason
            new = Person(student, lms_user_id=sender.number if is_own else "")
            new.sent_as = "" if sender.system == BY_HAND else sender.name or student
            is_stand_in = self._people.setdefault(student, new).is_stand_in
            if is_stand_in and self._directory.has_roster and not decided:
                reason = reason or "is not on the roster"
        return Owners(students, reason)

    def _find(self, sender: Sender) -> Owners:
        if sender.system == BY_HAND:
            return Owners([sender.name])
        if owners := self._participant(sender) or self._group(sender):
            return owners
        if sender.group:
            return Owners([as_id(sender.group, sender.number)], f"{sender.group} {_NO_MEMBERS}")
        return self._individual(sender)

    def _individual(self, sender: Sender) -> Owners:
        directory, is_shared = self._directory, self._directory.is_shared(sender)
        own_id = stand_in_id(sender, is_shared)
        if sender.system in _WITH_LASTING_NUMBERS and len(told := directory.known_as(own_id)) == 1:
            return Owners(told)
        found, named = directory.with_id(sender, self._assignment), directory.with_name(sender)
        is_known = len(found) == 1 and not self._people[found[0]].is_stand_in
        if not is_known and len(found) < 2 and len(named) == 1 and directory.can_go_by_name(sender):
            return Owners(named)
        students = found if len(found) == 1 else [own_id]
        if not is_known and (found[1:] or named or (is_shared and sender.system == "moodle")):
            return Owners(students, _unclear(sender, len(named) == 1 and not is_shared))
        if sender.system == "canvas" and len(found) == 1:
            is_group = not directory.is_own_name(sender, found[0])
        else:
            is_named_so = LIKE_A_GROUP.search(sender.name) and not is_known
            is_group = sender.system in ("moodle", "canvas") and bool(is_named_so)
        return Owners(students, f"the sender {sender.name} {_NO_MEMBERS}" if is_group else "")

    def _participant(self, sender: Sender) -> Owners | None:
        """Find a student by Moodle's number and their name, as a group may have that number."""
        if sender.system != "moodle" or not sender.number or sender.number not in self._by_number:
            return None
        student = self._by_number[sender.number]
        person = self._people.get(student) or Person(student, sent_as=sender.name)
        names = (set(map(letters, self._listings[student].names)) | person.spellings) - {""}
        is_unnamed = not names and not self._groups and not LIKE_A_GROUP.search(sender.name)
        if not (is_unnamed or moodle_worksheet.is_named(sender, names)):
            return None
        reason = f"the worksheet does not say which student {sender.name} {sender.number} is"
        return Owners(
            [student], reason if person.is_stand_in and self._directory.has_roster else ""
        )

    def _group(self, sender: Sender) -> Owners | None:
        name = sender.group or sender.name
        groups, reason = self._groups.get(letters(name), {}), ""
        if sender.system == "canvas":  # the number is that of one member
            found = self._directory.with_id(sender, self._assignment)
            if theirs := {group: who for group, who in groups.items() if set(found) & set(who)}:
                groups = theirs
            elif (
                found
                and self._people[found[0]].name
                and self._directory.is_own_name(sender, found[0])
            ):
                return None
            else:
                reason = f"it was sent for {name} by Canvas user {sender.number}, who is no member"
        elif self._directory.is_shared(sender) and not sender.group:
            return None
        members = groups.get(name) or (next(iter(groups.values())) if len(groups) == 1 else [])
        return Owners(members, reason) if members else None


def stand_in_id(sender: Sender, is_shared: bool = False) -> str:
    number = sender.number if sender.system in _WITH_LASTING_NUMBERS or is_shared else ""
    return as_id(sender.login) if sender.login else as_id(sender.name, number)


def names_one_person(sender: Sender, people: Iterable[Person]) -> bool:
    """Tell whether this sender will be the same student in the next assignment."""
    if sender.group or sender.system == BY_HAND:
        return False
    if sender.system in ("moodle", "canvas") and LIKE_A_GROUP.search(sender.name):
        return False
    has_id = sender.login or sender.system in _WITH_LASTING_NUMBERS
    return bool(has_id) or not any(letters(sender.name) in person.spellings for person in people)


def _unclear(sender: Sender, has_one_namesake: bool) -> str:
    if has_one_namesake:
        return f"the roster has a {sender.name}, but not the id {sender.login}"
    return f"several students are called {sender.name}; check whose this is"
