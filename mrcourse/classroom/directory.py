"""Look senders up among the students, by id and by name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from mrcourse.classroom.attempts import Sender
from mrcourse.classroom.people import Person, index, letters

LIKE_A_GROUP = re.compile(
    r"^(team|group|grupp[eo]|grupo|groep|equipo|équipe|default group)|\d", re.IGNORECASE
)
ENOUGH_LOGINS = 3  # to see that a roster has ids of another kind


class Directory:
    """Who is in the class, and what all the senders in all assignments say of each other."""

    def __init__(self, people: dict[str, Person], senders: Mapping[str, Iterable[Sender]]) -> None:
        self.people = people
        self.has_roster = any(person.is_enrolled for person in people.values())
        self._by_id = index(people.values(), lambda person: person.ids)
        self._by_canvas_id = index(people.values(), lambda person: [person.lms_user_id])
        self._by_name = index(people.values(), lambda person: person.spellings)
        numbers: dict[tuple[str, str, str], set[tuple[str, str]]] = defaultdict(set)
        logins: dict[str, set[str]] = defaultdict(set)
        self._canvas_names: dict[str, set[str]] = defaultdict(set)
        for assignment, sender in ((name, s) for name in senders for s in senders[name]):
            scope = assignment if sender.system == "moodle" else ""
            numbers[sender.system, letters(sender.name), scope].add((sender.number, sender.login))
            logins[sender.system].update(filter(None, [sender.login]))
            if sender.system == "canvas":
                self._canvas_names[sender.number].add(sender.name)
        self._shared = {key[:2] for key, found in numbers.items() if len(found) > 1}
        self._with_other_ids = {
            system
            for system, seen in logins.items()
            if len(seen) >= ENOUGH_LOGINS
            and 2 * sum(map(bool, map(self.known_as, seen))) < len(seen)
        }

    def known_as(self, id_: str) -> list[str]:
        """List those with this id or alias, but no stand-ins."""
        found = [s for s in self._by_id.get(id_.casefold(), ()) if not self.people[s].is_stand_in]
        return [id_] if id_ in found else found

    def is_shared(self, sender: Sender) -> bool:
        """Tell whether the system has used this name for two different people."""
        return (sender.system, letters(sender.name)) in self._shared

    def with_id(self, sender: Sender, assignment: str) -> list[str]:
        if sender.system == "canvas":
            same = [sender.number] if sender.number in self.people else []
            return self._by_canvas_id.get(sender.number) or same
        if not sender.login and (self.is_shared(sender) or sender.system == "brightspace"):
            return []
        # GitHub Classroom names a folder ASSIGNMENT-USER.
        name, prefixes = sender.login or sender.name, (assignment, assignment.replace("_", "-"))
        names = (name, *(name.removeprefix(f"{prefix}-") for prefix in prefixes))
        return next(filter(None, map(self.known_as, names)), self._by_id.get(name.casefold(), []))

    def with_name(self, sender: Sender) -> list[str]:
        """List the sender's namesakes. On Canvas, one who has another id there is none."""
        named = self._by_name.get(letters(sender.name), [])
        return [s for s in named if not (sender.system == "canvas" and self.people[s].lms_user_id)]

    def can_go_by_name(self, sender: Sender) -> bool:
        """Tell whether a name is enough: not if the roster has such ids, and lacks the sender's."""
        is_unlisted = sender.login and sender.system not in self._with_other_ids
        return not is_unlisted and not self.is_shared(sender)

    def is_own_name(self, sender: Sender, student: str) -> bool:
        """Tell a student's name from their group's, which Canvas sends with one member's id."""
        person, name = self.people[student], letters(sender.name)
        if words := list(map(letters, person.name.split())):
            return len(name) == sum(map(len, words)) and all(word in name for word in words)
        others = self._canvas_names[sender.number] - {sender.name}
        is_usual = sender.name == person.sent_as or all(map(LIKE_A_GROUP.search, others))
        return is_usual and not LIKE_A_GROUP.search(name)
