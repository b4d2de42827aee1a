"""Grade proofs. The learner's process hands over text alone, and the proving is done here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.calling import Function
from mrcourse.checks.current import current
from mrcourse.checks.diagnosis import diagnosed
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.runs import Run
from mrcourse.checks.values import plain
from mrcourse.errors import BadInput
from mrcourse.proofs import Proof, Theorem, check_proof
from mrcourse.proofs.explaining import CARRY_MORE
from mrcourse.proofs.merges import prove_described
from mrcourse.proofs.plain_python import ROUNDING, Functions, are_equal
from mrcourse.proofs.program import Program, RowType
from mrcourse.proofs.rows import Case, Rows
from mrcourse.proofs.showing import show
from mrcourse.proofs.symbolic.describing import describe
from mrcourse.proofs.symbolic.loading import load
from mrcourse.proofs.written.outline import Part

_SPLIT_RULE = (
    "Merging the partials of two partitions must give the very partial that the serial loop has "
    "after all their rows."
)


@dataclass
class SerialLoop:
    """A start and a step, for which a merge is judged. `start` is called with no arguments."""

    start: Answer
    step: Answer
    values: RowType

    def cause(self, merge: Answer, left: Rows, right: Rows) -> Mistake | None:
        """Name the mistake that makes the merge wrong on these rows, if a subclass knows it."""
        return None

    def numbers(self) -> list[Any]:
        """List the larger numbers in the loop's code. A row may be mistaken for such a marker."""
        start = load(_described(self.start, self.start(), ""))
        step = load(_described(self.step, self.step.as_argument, ""))
        return Program(start, step, step, None, self.values).numbers()

    def folds(self, lists: Sequence[Rows]) -> list[Any]:
        """Fold all the lists side by side, which takes few messages."""
        partials = self.start.each([()] * len(lists))
        for at in range(max(map(len, lists))):
            due = [n for n, rows in enumerate(lists) if at < len(rows)]
            stepped = self.step.each((partials[n], lists[n][at]) for n in due)
            for n, partial in zip(due, stepped, strict=True):
                partials[n] = partial
        return partials

    def verify_merge(self, merge: Answer, cases: Sequence[Case], seed: int) -> None:
        """Fail if the prover refutes the merge, or it is wrong on one of the `cases`."""
        if not current.is_edited:
            self._proof(merge, None, seed)
        self._verify_cases(merge, cases)

    def _verify_cases(self, merge: Answer, cases: Sequence[Case]) -> None:
        lefts, rights = (self.folds(side) for side in zip(*cases, strict=True))
        merged = merge.each(zip(lefts, rights, strict=True))
        wholes = self.folds([left + right for left, right in cases])
        for (left, right), got, whole in zip(cases, plain(merged), plain(wholes), strict=True):
            if not are_equal(whole, got, ROUNDING):
                rows = [f"left rows:  {show(left)}", f"right rows: {show(right)}"]
                raise CheckFailed(
                    "The merge is wrong on these rows.", show(whole), show(got), input=rows
                )

    def verify_proved(self, merge: Answer, invariant: Function, seed: int) -> None:
        """Fail unless the prover proves the merge with this invariant.

        A check should not take the invariant as an `Answer`, or `return True` is blamed.
        """
        invariant = Answer(invariant)
        invariant.is_editable = False  # the prover reads source, and would not see a change
        invariant(self.start())
        if not (proof := self._proof(merge, invariant, seed)):
            headline, values, advice = proof.explanation
            raise CheckFailed(
                f"Not proved yet. {headline}",
                input=values,
                steps=[str(step) for step in proof.steps],
                advice=advice,
                section=Section.INVARIANTS,
            )

    def _proof(self, merge: Answer, invariant: Answer | None, seed: int) -> Proof:
        """Fail at once if it is a refutation."""
        try:
            merge(*self.folds([[], []]))
        except InputIndependentFailure:  # it is not written yet
            raise
        except CheckFailed:
            pass  # which the prover will show, with the rows
        start, answers = self.start(), {"step": self.step, "merge": merge, "invariant": invariant}
        described = {name: _described(a, a.as_argument, a.name) for name, a in answers.items() if a}
        described["start"] = _described(self.start, start, "the start")
        functions = Functions(start, _as_in_python(self.step), _as_in_python(merge))
        proof = prove_described(functions, described, self.values, seed)
        if proof.left is not None and proof.right is not None:
            headline, values, advice = proof.explanation
            failure = CheckFailed(
                headline,
                input=values,
                rule="" if advice else _SPLIT_RULE,
                cause=None if advice else self.cause(merge, proof.left, proof.right),
                advice=advice,
                section=Section.CARRYING_MORE if CARRY_MORE in advice else Section.AGGREGATES,
            )
            failure.run, case = Run([]), (proof.left, proof.right)  # its lines show the run
            raise diagnosed(failure, lambda: self._verify_cases(merge, [case]))
        return proof


def verify_written(text: object, theorem: Theorem, part: str) -> None:
    """Fail if the "claim", "base case", "step" or "conclusion" of a typed proof has a problem."""
    try:
        problems = check_proof(text, theorem).problems  # type: ignore[arg-type]
    except BadInput as error:
        raise InputIndependentFailure(str(error)) from None
    where = Part.CLAIM if Part.CLAIM in problems else Part(part)
    if problem := problems.get(where):
        first = "" if where == part else f" The {part} is checked once the claim is sound."
        raise CheckFailed(
            f"{problem.fault}: the {where}.{first}",
            input=[*([problem.line.text.strip()] if problem.line else []), *problem.values],
            cause=Mistake(problem.message),
            section=Section.WRITTEN_PROOFS,
        )


def _described(answer: Answer, value: Any, name: str) -> Any:
    results, _ = answer.link.call(describe, [(value, name)])
    return results[0] if results else None


def _as_in_python(answer: Answer) -> Callable[..., Any]:
    """Return a function whose errors read as they would in the learner's own process."""

    def call(*args: Any) -> Any:
        try:
            return answer(*args)
        except CheckFailed as failure:
            kind, _, message = failure.finding.got.partition("\n")[0].partition(": ")
            raise type(kind or "Error", (Exception,), {})(message) from None

    return call
