"""Check that a proof's claim can do the job, and that each part shows what it must."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mrcourse.errors import BadInput
from mrcourse.finding import LINE_WIDTH
from mrcourse.proofs.written.examples import counterexample
from mrcourse.proofs.written.following import Statement, follows
from mrcourse.proofs.written.lines import (
    ABOVE,
    HYPOTHESIS,
    Context,
    Fault,
    Problem,
    check_equation,
    listed,
)
from mrcourse.proofs.written.notation import ZERO, Equation, Index, K, Unreadable, indexes_in
from mrcourse.proofs.written.outline import Line, Part, read_outline
from mrcourse.proofs.written.theorem import Reason, Theorem
from mrcourse.proofs.written.unknown_rows import OnUnknownRows

NEXT = K.plus(1)
LONGEST = 10_000  # characters


@dataclass(frozen=True, repr=False)
class CheckedProof:
    """A typed proof's lines and problems. It is true only if no part has a problem."""

    lines: dict[Part, list[Line]]
    problems: dict[Part, Problem]

    def __bool__(self) -> bool:
        return not self.problems

    def __repr__(self) -> str:
        shown = []
        for part, lines in self.lines.items():
            problem = self.problems.get(part)
            shown += [part.capitalize()] if lines or problem else []
            for line in lines:
                shown.append(
                    f"  {'WRONG' if problem and line is problem.line else 'ok':7}{line.text}"
                )
                if problem and line is problem.line:
                    break
            if problem:
                text = f"{problem.fault}. {problem.message}"
                shown += ["", *textwrap.wrap(text, LINE_WIDTH), *(f"  {v}" for v in problem.values)]
                return "\n".join(shown)
        return "\n".join([*shown, "", "Proved. Every equation follows from its reason."])


def check_proof(text: str, theorem: Theorem) -> CheckedProof:
    """Check a proof by induction on k, with the parts Claim, Base case, Step and Conclusion."""
    if not isinstance(text, str) or len(text) > LONGEST:
        raise BadInput(f"A proof is a text in triple quotes, of at most {LONGEST:,} characters.")
    checker = _Checker(theorem, read_outline(text, theorem.functions))
    for part in Part:  # without a sound claim, no other part is checked
        if Part.CLAIM not in checker.problems:
            checker.check(part)
    return CheckedProof(checker.lines, checker.problems)


class _Checker:
    def __init__(self, theorem: Theorem, lines: dict[Part, list[Line]]) -> None:
        self.theorem, self.lines = theorem, lines
        self.problems: dict[Part, Problem] = {}
        self._claim = [equation for line in lines[Part.CLAIM] for equation in line.equations]
        self._goal = [Statement(theorem.claimed, K)]
        self._reasons = [*theorem.reasons, ABOVE]
        self._line: Line | None = None

    def check(self, part: Part) -> None:
        try:
            self._check_claim() if part is Part.CLAIM else self._check_part(part)
        except Unreadable as error:
            self.problems[part] = Problem(Fault.UNREADABLE, str(error), line=self._line)
        except Problem as problem:
            self.problems[part] = replace(problem, line=problem.line or self._line)

    def _claim_for(self, k: Index) -> list[Statement]:
        return [Statement(equation, k) for equation in self._claim]

    def _equations(self, part: Part, k: Index) -> Iterator[tuple[Statement, str]]:
        """Yield each equation with its line's reason, and note which line is being checked."""
        for line in self.lines[part]:
            self._line = line
            if line.error:
                raise Unreadable(line.error)
            for equation in line.equations:
                # This raises Unreadable if the two sides make no sense.
                OnUnknownRows(self.theorem, set()).sides(equation, {"k": k})
                yield Statement(equation, k), line.reason

    def _check_claim(self) -> None:
        for statement, _ in self._equations(Part.CLAIM, K):
            if values := counterexample(self.theorem, *statement):
                raise Problem(Fault.FALSE, "The claim is not always true.", values)
        if not self._claim:
            message = "Under `Claim:`, write an equation that says what T(k) is, for any k."
            raise Problem(Fault.MISSING, message)
        # Examples cannot show this of a claim that divides by zero, and anything would follow.
        if not follows(self.theorem, self._claim_for(ZERO), self.theorem.reasons):
            raise Problem(Fault.FALSE, "The facts do not give this claim when k is 0.")
        if not follows(self.theorem, self._goal, self.theorem.reasons, self._claim_for(K)):
            raise Problem(
                Fault.SOMETHING_ELSE,
                "Even if this claim were proved for every k from 0, it would not give "
                f"{self.theorem.goal}. It must say enough about T(k) for that.",
            )
        if not follows(
            self.theorem, self._claim_for(NEXT), self.theorem.reasons, self._claim_for(K)
        ):
            raise Problem(
                Fault.TOO_WEAK,
                "The claim is true, but the step cannot be made from it. T(k+1) is worked out from "
                "all of T(k), and the claim leaves some of T(k) open. Claim more: say what T(k) "
                "itself is.",
            )

    def _check_part(self, part: Part) -> None:
        self._line, context = None, self._context(part)
        k = ZERO if part is Part.BASE else NEXT if self._steps_up_to_k(part) else K
        shown = context.stated[ABOVE]
        for statement, reason in self._equations(part, k):
            if Part.LEMMA in self.problems and "lemma" in reason.lower():
                raise self.problems[Part.LEMMA]
            _check_as_meant(context, statement, reason)
            shown.append(statement)
        self._line = None
        if part is Part.LEMMA and shown:
            self._reasons.append(Reason("the lemma", "lemma", equations=_chains(shown)))
        elif not context.gives(context.target, [ABOVE]) and not self._needs_no_conclusion(part):
            raise self._shortfall(context)

    def _context(self, part: Part) -> Context:
        reasons, stated = list(self._reasons), {ABOVE: list[Statement]()}
        if part is Part.STEP:
            reasons.append(
                Reason("the hypothesis", HYPOTHESIS, ["the claim, for k"], must_be_used=True)
            )
            stated[reasons[-1]] = self._claim_for(K)
        elif part is Part.CONCLUSION:  # by now it holds for every k
            reasons.append(Reason("the claim", f"{HYPOTHESIS}|above", equations=self._claim))
        targets = {
            Part.BASE: self._claim_for(ZERO),
            Part.STEP: self._claim_for(NEXT),
            Part.CONCLUSION: self._goal,
        }
        return Context(self.theorem, part, reasons, stated, targets.get(part, []))

    def _steps_up_to_k(self, part: Part) -> bool:
        """Say whether this is a step that goes from k-1 to k."""
        sides = (side for line in self.lines[part] for pair in line.equations for side in pair)
        return part is Part.STEP and any(K.plus(-1) in indexes_in(side) for side in sides)

    def _needs_no_conclusion(self, part: Part) -> bool:
        return part is Part.CONCLUSION and follows(self.theorem, self._goal, [], self._claim_for(K))

    def _shortfall(self, context: Context) -> Problem:
        total, wanted = {
            Part.BASE: (ZERO, "the claim with 0 for k, where P1 + ... + Pk is `no rows`"),
            Part.STEP: (NEXT, "the claim with k+1 for k"),
            Part.CONCLUSION: (K, self.theorem.goal),
        }[context.part]
        task = f"The {context.part} must show {wanted}."
        if not (shown := context.stated[ABOVE]):
            how = "begin with its left side, and write one `=` and one reason on each line."
            return Problem(Fault.MISSING, f"{task} Under `{context.part.capitalize()}:`, {how}")
        meaning = OnUnknownRows(self.theorem, set())
        for equation, k in shown:
            meaning.sides(equation, {"k": k})
        if total not in meaning.totals:
            return Problem(
                Fault.SOMETHING_ELSE, f"These lines are right, but none is about T({total}). {task}"
            )
        needed = context.needed(context.target, besides=[ABOVE])
        still = f" What is left needs {listed(needed)}." if needed else ""
        return Problem(Fault.GAP, f"These lines are right, but they stop short. {task}{still}")


def _check_as_meant(context: Context, line: Statement, reason: str) -> None:
    """After a = b, people write a = c with the reason for b = c."""
    try:
        check_equation(context, line, reason)
    except Problem:
        (left, right), earlier = line.equation, dict(_chains(context.stated[ABOVE]))
        if left not in earlier:
            raise
        check_equation(context, Statement((earlier[left], right), line.k), reason)


def _chains(statements: list[Statement]) -> list[Equation]:
    """From a = b and b = c, keep a = c, which is how a lemma is used."""
    chains: list[Equation] = []
    for (left, right), _ in statements:
        if chains and chains[-1][1] == left:
            chains[-1] = chains[-1][0], right
        else:
            chains.append((left, right))
    return chains
