"""Add up the evidence over tasks, and pick the pairs that deserve a look.

Copies make a clue look common. So pairs are first scored as if each were the whole class, and
those who match by that count once when rarity is measured for the real score.
"""

from dataclasses import dataclass
from math import log2

import numpy as np

from mrcourse.classroom.copies.clues import Clue
from mrcourse.classroom.copies.links import linked
from mrcourse.classroom.copies.scores import Evidence, Sample, TaskScores
from mrcourse.classroom.copies.weights import Table
from mrcourse.classroom.copies.works import Work

BITS_FOR_TWO = 14  # the score from which a pair is listed, in a class of two
LEAST_BITS = 1  # a task with less is left out, so that small coincidences do not add up
LARGEST_RING = 8  # more than this who agree may have been shown the answer


@dataclass
class Match:
    one: Work
    other: Work
    evidence: list[Evidence]

    @property
    def score(self) -> float:
        return sum(part.bits for part in self.evidence)


@dataclass
class Findings:
    pairs: list[Match]
    with_model: list[Match]
    crowd: list[Work]  # each is very like so many others that it may pass for common
    threshold: float


class Scores:
    def __init__(self, works: list[Work], sample: Sample, skip: frozenset[Clue]) -> None:
        self._works = works
        names = dict.fromkeys(task for work in works for task in work.answers)
        self.tasks = [TaskScores(name, works, sample, skip) for name in names]

    def totals(self) -> Table:
        counted = (np.where(task.by_work >= LEAST_BITS, task.by_work, 0) for task in self.tasks)
        return sum(counted, np.zeros((len(self._works), len(self._works))))

    def pairs_from(self, bits: float) -> list[tuple[int, int]]:
        return [(int(a), int(b)) for a, b in np.argwhere(np.triu(self.totals()) >= bits)]

    def match(self, a: int, b: int) -> Match:
        evidence = [task.evidence(a, b) for task in self.tasks if task.by_work[a, b] >= LEAST_BITS]
        evidence.sort(key=lambda part: part.answers[0].position)
        return Match(self._works[a], self._works[b], evidence)


def find_matches(works: list[Work], model: Work) -> Findings:
    # Two who both have the solution's words need never have met.
    public = frozenset(c for answers in model.answers.values() for a in answers for c in a.clues)
    alone = Scores(works, [], public)
    sample = _rings_as_one(works, alone)
    threshold = _threshold(sum(any(work.answers for work in ring) for ring in sample))
    scores = Scores(works, sample, public)
    for task in scores.tasks:
        task.discount(LARGEST_RING)
    pairs = [scores.match(a, b) for a, b in scores.pairs_from(threshold)]
    twins = (alone.totals() >= 2 * BITS_FOR_TWO).sum(axis=1)
    crowd = [work for work, count in zip(works, twins, strict=True) if count >= LARGEST_RING]
    return Findings(_ranked(pairs), _ranked(_with_model(works, model, threshold)), crowd, threshold)


def _rings_as_one(works: list[Work], alone: Scores) -> Sample:
    sample: Sample = []
    for numbers in linked(range(len(works)), alone.pairs_from(BITS_FOR_TWO)):
        ring = [works[number] for number in numbers]
        sample += [ring] if len(ring) <= LARGEST_RING else [[work] for work in ring]
    return sample


def _threshold(authors: int) -> float:
    """Ask for one more bit whenever the number of pairs doubles, as the coincidences do."""
    return BITS_FOR_TWO + log2(max(1, authors * (authors - 1) / 2))


def _with_model(works: list[Work], model: Work, threshold: float) -> list[Match]:
    """Match each work with the solution. However many took it, they do not make it common."""
    everyone = [*works, model]
    is_alike = Scores(everyone, [], frozenset()).totals()[-1] >= BITS_FOR_TWO
    takers = [work for number, work in enumerate(works) if is_alike[number]]
    rest = [[work] for number, work in enumerate(works) if not is_alike[number]]
    scores = Scores(everyone, [takers, [model], *rest], frozenset())
    listed = np.flatnonzero(scores.totals()[-1] >= threshold)
    return [scores.match(int(number), len(works)) for number in listed]


def _ranked(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -round(match.score))
