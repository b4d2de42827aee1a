"""Hide the names that students have written into their own work."""

import re
import unicodedata
from collections.abc import Iterable

from nbformat import NotebookNode

from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.people import Person

HIDDEN = "[hidden]"
SHORTEST_NUMBER = 5  # a shorter id could be a figure in an answer
_LETTER = r"[0-9A-Za-z\xc0-\u024f]"  # not \w: some scripts put no space around a name
_HOME = re.compile(r"([/\\](?:home|Users)[/\\]+)[^/\\\n]+")


class Names:
    """Hides everybody's full name and address, and whatever else the authors are known by."""

    def __init__(self, people: dict[str, Person], row: GradeRow, outline: NotebookNode) -> None:
        """Gather the names. `outline` is the class's, since an exam paper has its student's."""
        authors = [people[student] for student in (row.student, *row.group) if student in people]
        course_text = " ".join(cell.source for cell in outline.cells).casefold()
        # Hiding `max` for a student called Max would spoil the answer, and give the name away.
        self._course_words = set(re.findall(r"\w+", course_text))
        whole = [text for person in people.values() for text in _unmistakable(person)]
        whole += [text for person in authors for text in (*person.ids, person.lms_user_id)]
        whole += [*(person.sent_as for person in authors), *_as_sent(row)]
        full_names = " ".join(f"{person.name} {person.sent_as}" for person in authors)
        parts = re.split(r"[\s,-]+", full_names)
        # Part of a name counts only with its capital, which spares "will" and "long".
        capitalised = [form for part in parts for form in (part, part.title(), part.upper())]
        self._patterns = self._any_of(whole, re.IGNORECASE), self._any_of(capitalised, re.NOFLAG)

    def hide(self, text: str) -> str:
        text = _HOME.sub(rf"\1{HIDDEN}", unicodedata.normalize("NFC", text))
        for pattern in self._patterns:
            text = pattern.sub(HIDDEN, text)
        return text

    def _any_of(self, names: Iterable[str], flags: re.RegexFlag) -> re.Pattern[str]:
        telling = {unicodedata.normalize("NFC", name) for name in names if self._is_telling(name)}
        choices = "|".join(map(re.escape, sorted(telling, key=len, reverse=True))) or "(?!)"
        return re.compile(f"(?<!{_LETTER})(?:{choices})(?!{_LETTER})", flags)

    def _is_telling(self, name: str) -> bool:
        shortest = SHORTEST_NUMBER if name.isdigit() else 2
        return len(name.strip()) >= shortest and name.casefold() not in self._course_words


def _unmistakable(person: Person) -> list[str]:
    first, last = person.first_name, person.last_name
    full = [f"{first} {last}", f"{last} {first}", f"{last}, {first}", last + first]
    ids = [text for text in person.ids if not text.isalpha() and len(text) >= SHORTEST_NUMBER]
    return [*ids, *full] if first and last else ids


def _as_sent(row: GradeRow) -> list[str]:
    """List what the downloads call the student and their files."""
    arrivals = [arrival for one in row.attempts for arrival in one.attempt.arrivals]
    files = {re.split(r"[/\\]", arrival.file)[-1] for arrival in arrivals}
    senders = [text for a in arrivals for text in (a.sender.name, a.sender.login)]
    return [*senders, *files - {f"{row.assignment.name}.ipynb"}]
