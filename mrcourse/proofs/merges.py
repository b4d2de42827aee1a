"""Decide whether a merge is right for all rows: proved, refuted or unknown."""

import random
import textwrap
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from mrcourse.capped_text import CappedText
from mrcourse.errors import BadInput
from mrcourse.finding import LINE_WIDTH
from mrcourse.proofs import explaining, rows
from mrcourse.proofs.explaining import Explanation
from mrcourse.proofs.induction import Step, induction
from mrcourse.proofs.plain_python import (
    ROUNDING,
    Functions,
    LoopFailed,
    TooBig,
    are_equal,
    bits_in,
    has_float,
    limited,
)
from mrcourse.proofs.program import Program, RowType
from mrcourse.proofs.refuting import Refuter
from mrcourse.proofs.symbolic.describing import describe
from mrcourse.proofs.symbolic.loading import load
from mrcourse.proofs.symbolic.values import Unsupported, to_python

ROW_TYPES = (int, bool, Fraction)
LARGE_BITS = 200


@dataclass(frozen=True, repr=False)
class Proof:
    """The prover's verdict on a merge.

    It is true only if proved. If refuted, `left` and `right` are the rows of two partitions.
    """

    status: Literal["proved", "refuted", "unknown"]
    steps: list[Step]
    explanation: Explanation
    left: list[Any] | None = None
    right: list[Any] | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        headline, values, advice = self.explanation
        parts = [
            textwrap.wrap(f"{self.status.capitalize()}. {headline}", LINE_WIDTH),
            [f"  {line}" for line in values],
            textwrap.wrap(advice, LINE_WIDTH),
            [f"  {step}" for step in self.steps],
        ]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)


def prove(
    start: Any,
    step: Callable[[Any, Any], Any],
    merge: Callable[[Any, Any], Any],
    invariant: Callable[[Any], Any] | None = None,
    values: RowType = int,
) -> Proof:
    """Try to prove that merge(fold(P), fold(Q)) == fold(P + Q), for all lists of rows P and Q.

    A fold begins with the partial `start`, and takes in each row with `step(partial, row)`.
    `invariant(partial)` says what is true of every partial. A row is of the type `values`:
    int, bool, Fraction, or a tuple of those, such as (int, int).
    """
    functions = {"step": step, "merge": merge} | (
        {} if invariant is None else {"invariant": invariant}
    )
    for name, function in functions.items():
        if not callable(function):
            raise BadInput(f"`{name}` must be a function: prove(start, step, merge, invariant).")
    described = {
        name: describe(part, name) for name, part in ({"start": start} | functions).items()
    }
    with redirect_stdout(CappedText()):  # a stray `print` would run thousands of times
        return prove_described(Functions(start, limited(step), limited(merge)), described, values)


def prove_described(
    functions: Functions, described: dict[str, Any], values: RowType, seed: int = 0
) -> Proof:
    """Prove what was described. `functions`, which may be in another process, are only called."""
    kinds = values if isinstance(values, tuple) and values else [values]
    if not all(kind in ROW_TYPES for kind in kinds):
        raise BadInput(
            f"`values` must be int, bool, Fraction or a tuple of those, and not {values!r}. "
            "For numbers with a decimal point, use Fraction."
        )
    parts = {name: load(description) for name, description in described.items()}
    program = Program(parts["start"], parts["step"], parts["merge"], parts.get("invariant"), values)
    steps, obstacle = [], ""
    try:
        steps = induction(program)
    except Unsupported as error:
        obstacle = str(error)
    except RecursionError:
        obstacle = "The code is nested too deeply."
    if not obstacle and all(step.status == "holds" for step in steps):
        return _held_against_python(functions, program, steps, seed)
    refuter = Refuter(functions, program, seed)
    if trial := refuter.counterexample():
        return Proof(
            "refuted", steps, explaining.refutation(trial, program), trial.left, trial.right
        )
    if refuter.loop_failure:
        return Proof("unknown", steps, explaining.failed_loop(refuter.loop_failure))
    if obstacle:
        return Proof("unknown", steps, explaining.unsupported(obstacle))
    return Proof("unknown", steps, explaining.failed_induction(steps, program))


def _held_against_python(
    functions: Functions, program: Program, steps: list[Step], seed: int
) -> Proof:
    """See that the functions themselves do the same as the description that was proved."""
    makes_floats = False
    for case, is_large in rows.spot_checks(program.values, random.Random(seed)):
        try:
            trial = functions.trial(*case)
        except LoopFailed as failure:
            return Proof("unknown", steps, explaining.failed_loop(failure))
        except TooBig:
            continue
        try:
            exact = to_python(program.fold(trial.whole))
        except Unsupported as error:
            # Numbers that grow too large excuse a case only if Python's own have grown too.
            if bits_in(trial.serial) > LARGE_BITS:
                continue
            return Proof("unknown", steps, explaining.unsupported(str(error)))
        results = (trial.serial, trial.merged)
        makes_floats |= has_float(results)
        if is_large and has_float(results):  # which nobody expects to be exact
            continue
        if trial.error or not all(are_equal(exact, result, ROUNDING) for result in results):
            return Proof("unknown", steps, explaining.not_as_read(trial, program.field_names()))
    return Proof("proved", steps, explaining.proved(makes_floats))
