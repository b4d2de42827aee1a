"""Score every pair of works on one task."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mrcourse.classroom.copies.clues import Clue
from mrcourse.classroom.copies.weights import Table, bits_between, chance_of
from mrcourse.classroom.copies.works import Answer, Work

Sample = list[list[Work]]  # the works that tell what is rare. Those in one list count once


@dataclass
class Evidence:
    task: str
    bits: float
    answers: tuple[Answer, Answer]
    shared: frozenset[Clue]
    others: int  # how many other works have most of what is shared


class TaskScores:
    """Two works score as their closest attempts do."""

    def __init__(self, task: str, works: list[Work], sample: Sample, skip: frozenset[Clue]) -> None:
        owned = [(n, a) for n, work in enumerate(works) for a in work.answers.get(task, [])]
        self.task = task
        self._owners = np.array([number for number, _ in owned], dtype=int)
        self._answers = [answer for _, answer in owned]
        self._clues = [answer.without(skip) for answer in self._answers]
        seen = [clues for together in sample if (clues := _clues_of(together, task))]
        counts = Counter(clue for clues in seen for clue in clues)

        def chance(clue: Clue) -> float:
            """Estimate it from the rest of the class: the pair itself says nothing of chance."""
            return chance_of(clue, max(0, counts[clue] - 2), max(0, len(seen) - 2))

        self._by_answer = bits_between(self._clues, chance)
        self.by_work: Table = np.zeros((len(works), len(works)))
        np.maximum.at(self.by_work, np.ix_(self._owners, self._owners), self._by_answer)
        np.fill_diagonal(self.by_work, 0)

    def discount(self, many: int) -> None:
        """Take off what so many others score too, or a long common answer would add up."""
        if len(self.by_work) > many:
            usual = np.sort(self.by_work, axis=1)[:, -many]
            self.by_work = np.maximum(0, self.by_work - np.maximum.outer(usual, usual))

    def evidence(self, one: int, other: int) -> Evidence:
        ours, theirs = np.flatnonzero(self._owners == one), np.flatnonzero(self._owners == other)
        a, b = max(((a, b) for a in ours for b in theirs), key=lambda at: self._by_answer[at])
        shared = self._clues[a] & self._clues[b]
        has_most = [2 * len(shared & clues) > len(shared) for clues in self._clues]
        others = len(set(self._owners[has_most]) - {one, other})
        answers = self._answers[a], self._answers[b]
        return Evidence(self.task, float(self.by_work[one, other]), answers, shared, others)


def _clues_of(works: list[Work], task: str) -> set[Clue]:
    return {clue for work in works for a in work.answers.get(task, []) for clue in a.clues}
