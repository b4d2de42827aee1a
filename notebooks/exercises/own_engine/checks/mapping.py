"""Checks for the map task. Each input is built around the pairs that its files must hold."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Lent, Mistake, Section, check, show
from mrcourse.engine import Job

from .watching import Files, as_list, pairs_in, verify_every_crash, watched

_EMPTY_TOO = "Write a file for every reducer, even an empty one. A missing file means a lost one."
_SEE_TO_EACH = "A crash can leave some files and not others, so a retry must see to each of them."
_ALL_ALIKE = Mistake(
    "Every file holds the same pairs. Each reducer needs a list of its own, with only its keys. "
    "(`[[]] * n` is one list, n times over.)"
)
WORDS = ["taxi", "late", "Zoë's", "", "7", "the", "a b"]


@check
def map_fills_a_file_for_each_reducer(map_task: Answer, seed: int) -> str:
    for case in _cases(map_task, seed):
        case.verify(watched(case.work, {})[-1].files)
    return "every pair is in the file of its reducer, and every reducer has a file."


@check
def map_uses_the_combiner(map_task: Answer, seed: int) -> str:
    for case in _cases(map_task, seed, combines=True):
        case.verify(watched(case.work, {})[-1].files)
    return "the combiner gets all the values of a key, and what it returns is written."


@check
def map_survives_crashes(map_task: Answer, seed: int) -> str:
    for case in list(_cases(map_task, seed))[1:3]:
        case.verify(watched(case.work, {})[-1].files)
        verify_every_crash(case.work, case.names, partial(case.verify, if_missing=_SEE_TO_EACH))
    return "whenever an attempt crashes, each file is whole or absent, and a retry completes them."


def _cases(answer: Answer, seed: int, combines: bool = False) -> Iterator["_Case"]:
    answer.result_is_used, rng = False, random.Random(seed)
    yield _Case(answer, 0, [[("taxi", 1)], [("taxi", 1)]], {"taxi": 0}, 1, combines)
    emitted: list[list[Any]] = [[("taxi", 1), ("late", 2)], [], [("taxi", 3)]]
    yield _Case(answer, 4, emitted, {"taxi": 2, "late": 0}, 3, combines)
    yield _Case(answer, 1, [], {}, 2, combines)
    for keys in (WORDS, [0, 7, 10, 264, -1]):
        reducers = rng.randint(2, 4)
        homes = {key: rng.randrange(reducers) for key in keys}
        emitted = [[(key, rng.randrange(9)) for key in rng.choices(keys, k=3)] for _ in range(8)]
        yield _Case(answer, rng.randint(10, 99), [*emitted, *emitted], homes, reducers, combines)


@dataclass
class _Case:
    """A record is a label, by which the mapper looks up the pairs to emit."""

    answer: Answer
    number: int
    emitted: list[list[Any]]
    homes: dict[Any, int]  # each key's reducer
    reducers: int
    combines: bool

    @property
    def names(self) -> list[str]:
        return [f"map-{self.number}-for-{reducer}" for reducer in range(self.reducers)]

    def work(self, disk: Lent) -> None:
        job = Job(
            lambda record: list(self.emitted[int(record.split()[1])]),
            lambda key, values: None,
            (lambda key, values: [(key, v) for v in _combined(values)]) if self.combines else None,
            lambda key, reducers: self.homes[key] if reducers == self.reducers else reducers,
            self.reducers,
        )
        records = [f"record {self.emitted.index(pairs)}" for pairs in self.emitted]  # some repeat
        self.answer(job, self.number, records, disk)

    def verify(self, files: Files, if_missing: str = _EMPTY_TOO) -> None:
        try:
            found = [pairs_in(files, name, if_missing) for name in self.names]
            for reducer, pairs in enumerate(found):
                self._verify_keys(reducer, pairs, are_alike=found.count(pairs) == len(found))
            for key, reducer in self.homes.items():
                self._verify_values(key, [value for k, value in found[reducer] if k == key])
        except CheckFailed as failure:
            pairs = [pair for pairs in self.emitted for pair in pairs]
            given = [
                f"Map task {self.number}, with job.reducers = {self.reducers}",
                f"The mapper emits {show(pairs)}",
                f"The partitioner gives {show(self.homes)}",
            ]
            raise failure.completed(input=given, section=Section.INTERMEDIATE_FILES) from None

    def _verify_keys(self, reducer: int, pairs: list[Any], are_alike: bool) -> None:
        for key, _ in pairs:
            if not isinstance(key, str | int) or key not in self.homes:
                raise CheckFailed(f"{self.names[reducer]!r} has a key {show(key)}, never emitted.")
            if self.homes[key] != reducer:
                raise CheckFailed(
                    f"The key {key!r} is in the file of the wrong reducer.",
                    f"in {self.names[self.homes[key]]!r} alone",
                    f"in {self.names[reducer]!r}",
                    rule="`job.partitioner(key, job.reducers)` alone decides where a pair goes.",
                    cause=_ALL_ALIKE if are_alike else None,
                )

    def _verify_values(self, key: Any, found: list[Any]) -> None:
        raw = [value for pairs in self.emitted for k, value in pairs if k == key]
        wanted = _combined(raw) if self.combines and raw else raw
        if _any_order(found) != _any_order(wanted):
            is_raw = self.combines and _any_order(found) == _any_order(raw)
            combiner = "This job's combiner returns two pairs: the sum, and minus the count."
            raise CheckFailed(
                f"The files have the wrong values for the key {key!r}.",
                f"{show(wanted)}, in any order",
                show(found),
                rule=f"Call it once for each key. {combiner}" if self.combines else "",
                cause=Mistake("The job has a combiner, and it is not used.") if is_raw else None,
            )


def _combined(values: Any) -> list[Any]:
    """Give two values, since a combiner may return any number of pairs."""
    return [sum(as_list(values)), -len(values)]


def _any_order(values: list[Any]) -> list[str]:
    return sorted(map(repr, values))
