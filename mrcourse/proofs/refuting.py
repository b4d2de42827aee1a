"""Look for real rows on which a merge is wrong: as few as can be found, and as simple."""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from mrcourse.proofs import rows
from mrcourse.proofs.plain_python import (
    ROUNDING,
    Endless,
    Functions,
    LoopFailed,
    TooBig,
    Trial,
    are_equal,
)
from mrcourse.proofs.program import Program, exactly, symbols_in
from mrcourse.proofs.rows import Case
from mrcourse.proofs.solver import GaveUp, find
from mrcourse.proofs.symbolic.interpreter import Interpreter
from mrcourse.proofs.symbolic.terms import both, either, negated
from mrcourse.proofs.symbolic.values import Unsupported, Value, equal, to_python

MOST_ROWS_TRIED, MOST_ROWS_SOLVED = 8, 5
MOST_SHRINKS = 600
EFFORT = 0.25  # of the solver, for each number of rows


class Refuter:
    def __init__(self, functions: Functions, program: Program, seed: int) -> None:
        self._functions, self._program, self._rng = functions, program, random.Random(seed)
        self._values = rows.values_to_try(program.values, program.numbers())
        self._can_solve = True
        self.loop_failure: LoopFailed | None = None

    def counterexample(self) -> Trial | None:
        with suppress(Endless):
            for case, rounding in self._cases():
                if self._fails(case, rounding) and (trial := self._confirmed(self._shrunk(case))):
                    return trial
        return None

    def _cases(self) -> Iterator[tuple[Case, float]]:
        """Trying is quick. The solver then misses no list of that length, whatever its numbers."""
        for length in range(MOST_ROWS_TRIED + 1):
            yield from ((c, ROUNDING) for c in rows.short_cases(self._values, length, self._rng))
            if 0 < length <= MOST_ROWS_SOLVED and self._program.values is not bool:
                yield from ((case, 0) for case in self._solved(length))
        long_ones = rows.long_cases(self._values, self._program.numbers(), self._rng)
        yield from ((case, ROUNDING) for case in long_ones)

    def _fails(self, case: Case, rounding: float) -> bool:
        try:
            return self._is_failure(self._functions.trial(*case), rounding)
        except LoopFailed as failure:
            self.loop_failure = self.loop_failure or failure
        except TooBig:
            pass
        return False

    def _is_failure(self, trial: Trial, rounding: float = 0) -> bool:
        """Python must show it, and rounding must not be its cause."""
        if not trial.error and are_equal(trial.merged, trial.serial, rounding) is not False:
            return False
        with suppress(Unsupported, RecursionError):
            left, right, whole = map(self._program.fold, (trial.left, trial.right, trial.whole))
            return not equal(exactly(self._program.merge, left, right), whole)
        return bool(trial.error) or are_equal(trial.merged, trial.serial, ROUNDING) is False

    def _confirmed(self, case: Case) -> Trial | None:
        """Try it twice afresh. If the two differ, the functions are random or remember calls."""
        with suppress(LoopFailed, TooBig):
            first, again = (self._functions.afresh().trial(*case) for _ in range(2))
            if are_equal(vars(first), vars(again)) and self._is_failure(first):
                return first
        return None

    def _shrunk(self, case: Case) -> Case:
        for _ in range(MOST_SHRINKS):
            simpler = rows.simpler_cases(case, self._values)
            if not (smaller := next((c for c in simpler if self._fails(c, 0)), None)):
                break
            case = smaller
        return case

    def _solved(self, length: int) -> list[Case]:
        try:
            return self._solve(length) if self._can_solve else []
        except (GaveUp, Unsupported, RecursionError):
            self._can_solve = False
            return []

    def _solve(self, length: int) -> list[Case]:
        program, folding, merging = self._program, Interpreter(), Interpreter()
        unknown_rows = [program.any_row(f"x{n}") for n in range(length)]

        @cache
        def fold(first: int, end: int) -> Value:
            if first == end:
                return program.start
            return folding.call(program.step, [fold(first, end - 1), unknown_rows[end - 1]], {})

        differences = [
            negated(equal(merging.call(program.merge, sides, {}), fold(0, length)))
            for sides in ([fold(0, at), fold(at, length)] for at in range(length + 1))
        ]
        failure = both(negated(folding.risks.any), either(merging.risks.any, *differences))
        unknowns = [symbol for row in unknown_rows for symbol in symbols_in(row)]
        example = find(failure, unknowns, program.numbers(), EFFORT)
        return rows.cuts([to_python(row, example) for row in unknown_rows]) if example else []
