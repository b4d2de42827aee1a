"""Two figures that depend on the order of the rows. The learner chooses their partials."""

import functools
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Mistake,
    Section,
    check,
    check_case,
    plain,
    same,
    show,
)
from mrcourse.checks.proving import SerialLoop

Rows = list[Any]
MANY_ROWS, MOST_CHARACTERS = 600, 150


@dataclass
class Figure:
    name: str
    values: type
    definition: Callable[[Rows], int]
    lists: Callable[[random.Random], list[Rows]]  # short ones first, and one of MANY_ROWS last
    mistakes: list[Mistake]

    def loop(self, start: Answer, step: Answer, finish: Answer, seed: int) -> SerialLoop:
        """Check the serial loop. A merge for some other loop would be worth nothing."""
        loop, lists = SerialLoop(start, step, self.values), self.lists(random.Random(seed))
        markers = [int(n) for n in loop.numbers()] if self.values is int else []
        lists[-1:-1] = [rows for n in markers for rows in ([n, n + 4], [n - 4, n], [n, n - 4, n])]
        partials = loop.folds(lists)
        results = plain(finish.map(partials))
        for rows, result in zip(lists, results, strict=True):
            if not same(self.definition(rows), result):
                cause = self._mistake_that_gives(lists, results)
                check_case(functools.partial(self._judge, loop, finish, rows, cause))
                raise CheckFailed("The loop's results depend on earlier calls.")
        if (size := len(repr(plain(partials[-1])))) > MOST_CHARACTERS:
            raise CheckFailed(
                "The partial grows with the rows.",
                "a few numbers, however many rows there are",
                f"{size:,} characters' worth, after {MANY_ROWS} rows",
                section=Section.CARRYING_MORE,
            )
        # All that the finish needs must be in the partial, so another process can do it too.
        SerialLoop(start.elsewhere(), step.elsewhere(), self.values).folds(lists[:9])
        if not same(results[-1], plain(finish.elsewhere()(partials[-1]))):
            raise CheckFailed(
                "The finish gives another result in another process.",
                section=Section.NO_SHARED_STATE,
            )
        return loop

    def _judge(self, loop: SerialLoop, finish: Answer, rows: Rows, cause: Mistake | None) -> None:
        if not same(
            expected := self.definition(rows), result := plain(finish(*loop.folds([rows])))
        ):
            raise CheckFailed(
                f"The serial loop does not give {self.name}. No merge is involved yet.",
                show(expected),
                show(result),
                input=[f"rows: {show(rows)}"],
                cause=cause,
                section=Section.FOLDS,
            )

    def cases(self, seed: int) -> list[tuple[Rows, Rows]]:
        rng = random.Random(seed)
        lists = self.lists(rng)[:-1]
        return [(rng.choice(lists), rng.choice(lists)) for _ in range(100)]

    def _mistake_that_gives(self, lists: list[Rows], results: list[Any]) -> Mistake | None:
        short = lists[:-1]
        for mistake in self.mistakes:
            if mistake.gives and same(list(map(mistake.gives, short)), results[: len(short)]):
                return mistake
        return None


def _all_lists(values: Rows, longest: int) -> list[Rows]:
    lengths = range(longest + 1)
    return [list(rows) for n in lengths for rows in itertools.product(values, repeat=n)]


def _lists_of_fares(rng: random.Random) -> list[Rows]:
    extreme = [[10**power + 5, 10**power + 9] for power in (3, 6, 12, 30)]
    drawn = [[rng.randint(-40, 200) for _ in range(n)] for n in [*range(5, 25), MANY_ROWS]]
    negative = [[-high, -low] for low, high in extreme]
    return [*_all_lists([5, 9, 0, -1, 1], 4), *extreme, *negative, *drawn]


def _lists_of_payments(rng: random.Random) -> list[Rows]:
    drawn = [[rng.random() < 0.7 for _ in range(n)] for n in [*range(8, 40), MANY_ROWS]]
    return [*_all_lists([True, False], 7), *drawn[:-1], [True] * 150, drawn[-1]]


def _rises(fares: Rows) -> list[int]:
    return [later - earlier for earlier, later in itertools.combinations(fares, 2)]


def _runs(payments: Rows) -> list[int]:
    return [len(list(run)) for is_cash, run in itertools.groupby(payments) if is_cash]


RISE = Figure(
    "the biggest rise",
    int,
    lambda fares: max([0, *_rises(fares)]),
    _lists_of_fares,
    [
        Mistake(
            "This is the highest fare less the lowest, even where the highest came first.",
            lambda fares: max(fares, default=0) - min(fares, default=0),
        ),
        Mistake(
            "Only neighbours were compared. The earlier fare may be any number of rows back.",
            lambda fares: max([0, *(b - a for a, b in itertools.pairwise(fares))]),
        ),
        Mistake(
            "A 0 that is not in the data counts as the lowest fare. Start from `inf`, or None.",
            lambda fares: max([0, *_rises([0, *fares])]),
        ),
    ],
)
RUN = Figure(
    "the longest run",
    bool,
    lambda payments: max(_runs(payments), default=0),
    _lists_of_payments,
    [
        Mistake("This counts all cash trips. A trip paid by card ends a run.", sum),
        Mistake(
            "This is the run at the end of the rows. An earlier one may have been longer.",
            lambda payments: _runs(payments)[-1] if payments and payments[-1] else 0,
        ),
        Mistake(
            "A run counts only once a card trip has ended it, so one at the very end is missed.",
            lambda payments: max(
                _runs(payments)[: -1 if payments and payments[-1] else None], default=0
            ),
        ),
    ],
)


@check
def rise_is_right(start: Answer, step: Answer, finish: Answer, seed: int) -> str:
    RISE.loop(start, step, finish, seed)
    return "the serial loop gives the biggest rise, with a small partial."


@check
def rise_merges(start: Answer, step: Answer, finish: Answer, merge: Answer, seed: int) -> str:
    RISE.loop(start, step, finish, seed).verify_merge(merge, RISE.cases(seed), seed)
    return "no rows were found on which the merge differs from the serial loop."


@check
def rise_is_proved(
    start: Answer, step: Answer, finish: Answer, merge: Answer, invariant: Function, seed: int
) -> str:
    RISE.loop(start, step, finish, seed).verify_proved(merge, invariant, seed)
    return "proved, for all fares and every cut."


@check
def run_is_right(start: Answer, step: Answer, finish: Answer, seed: int) -> str:
    RUN.loop(start, step, finish, seed)
    return "the serial loop gives the longest run, with a small partial."


@check
def run_merges(start: Answer, step: Answer, finish: Answer, merge: Answer, seed: int) -> str:
    RUN.loop(start, step, finish, seed).verify_merge(merge, RUN.cases(seed), seed)
    return "no rows were found on which the merge differs from the serial loop."


@check
def run_is_proved(
    start: Answer, step: Answer, finish: Answer, merge: Answer, invariant: Function, seed: int
) -> str:
    RUN.loop(start, step, finish, seed).verify_proved(merge, invariant, seed)
    return "proved, for all payments and every cut."
