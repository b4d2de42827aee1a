"""What students were given, which is no evidence, and the solutions that they may have found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mrcourse import paths
from mrcourse.assignment_folder import read_hints
from mrcourse.classroom.copies.clues import (
    COMMENT,
    NAME,
    PHRASE,
    Clue,
    Place,
    in_code,
    in_prose,
    words_in,
)
from mrcourse.classroom.publishing import Assignment
from mrcourse.grading.bank import read_bank
from mrcourse.notebook_files import read_notebook


@dataclass(frozen=True)
class Given:
    clues: frozenset[Clue]
    words: frozenset[str]

    def explains(self, place: Place) -> bool:
        """Tell whether a clue is ordinary: a name of given words, or given code under any names."""
        if place.clue.kind == NAME:
            return all(len(w) < 3 or w in self.words for w in words_in(place.clue.words[0]))
        return place.clue in self.clues or place.shape in self.clues


@lru_cache(maxsize=8)  # a class that shares one starter reads it once
def given_in(*texts: str) -> Given:
    """Read each text both ways: a question quotes code, and a comment may quote the question."""
    clues = {place.clue for text in texts for place in _either_way(text)}
    return Given(frozenset(clues), frozenset(word for text in texts for word in words_in(text)))


def given_to_all(assignment: Assignment, own_lessons: Iterable[Path] = ()) -> Given:
    """Gather the lessons and the hints, and the right answers that the author expects."""
    lessons = [*paths.lessons(), *own_lessons]
    texts = [*dict.fromkeys(cell.source for path in lessons for cell in read_notebook(path).cells)]
    pages = [*paths.reference_pages(), *sorted(paths.WORKERS.glob("*.py"))]
    texts += [page.read_text(encoding="utf-8") for page in pages]
    if source := assignment.source:
        texts += [hint for task in read_hints(source).values() for hint in task["hints"]]
        texts += [code for entry in read_bank(source)["right"] for code in entry["cells"].values()]
    return given_in(*texts)


def not_given(places: list[Place], *given: Given) -> list[Place]:
    """Keep what is the student's own. A phrase that only joins two quotations is not."""
    is_given = [any(part.explains(place) for part in given) for place in places]
    own = []
    for at, place in enumerate(places):
        is_phrase = place.clue.kind in (COMMENT, PHRASE)
        is_a_join = any(is_given[max(0, at - 2) : at]) and any(is_given[at + 1 : at + 3])
        if not is_given[at] and not (is_phrase and is_a_join):
            own.append(place)
    return own


def _either_way(text: str) -> Iterator[Place]:
    yield from in_code(text)
    for place in in_prose(text):
        yield place
        yield place._replace(clue=Clue(COMMENT, place.clue.words))
    for quoted in text.split("`")[1::2]:
        yield from in_code(quoted)
