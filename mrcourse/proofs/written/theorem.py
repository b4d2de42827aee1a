"""State what is to be proved about a job, and the facts that a proof may give as reasons."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mrcourse.errors import BadInput
from mrcourse.proofs.written.notation import ZERO, Call, Equation, K, Reader, Total, Unreadable
from mrcourse.proofs.written.outline import ANY_ROWS


@dataclass(frozen=True, eq=False)
class Reason:
    name: str  # as in a sentence: "the split rule"
    words: str  # a pattern for what people call it
    says: Sequence[str] = ()
    equations: Sequence[Equation] = ()  # which hold for any rows P, Q and R, and any k
    defines: str = ""  # a function, whose calls it lets one work out
    must_be_used: bool = False  # if it is named. "Merge" or "total" may turn up in any sentence


@dataclass(repr=False)
class Theorem:
    """A goal and its facts, each an equation. T(k) is the running total after k partitions.

    `measures` are functions of rows, such as {"count": len}. A proof knows of them only what
    `identity` and `split_rule` say; the Python is for showing that a false line is false.
    """

    goal: str
    job: Sequence[str]  # T(0) = …, and T(k+1) = …
    measures: Mapping[str, Callable[[list[int]], Any]]
    identity: Sequence[str]
    split_rule: Sequence[str]
    definitions: Sequence[str] = ()
    reasons: list[Reason] = field(init=False)

    def __post_init__(self) -> None:
        defined = [text.partition("(")[0].strip() for text in self.definitions]
        self.functions = {*self.measures, *defined}
        self.claimed = self._read(self.goal)
        self.defined = {
            name: self._read(text) for name, text in zip(defined, self.definitions, strict=True)
        }
        job = list(map(self._read, self.job))
        if [left for left, _ in job] != [Total(ZERO), Total(K.plus(1))]:
            raise BadInput("`job` must be two equations: T(0) = … and T(k+1) = …")
        self.first_total, self.next_total = (right for _, right in job)
        # Lesson 06 gives "the identity" as the reason for T(0), and "the merge" for T(k+1).
        identity = [*map(self._read, self.identity), job[0]]
        split_rule = list(map(self._read, self.split_rule))
        self.reasons = [
            Reason("the job", r"\bjob|\btotal|\bT\b|\bstart|\bloop|\brecur|\bmerg", self.job, job),
            *(
                Reason(f"the definition of {name}", rf"\b{name.rstrip('e')}", [text], defines=name)
                for name, text in zip(defined, self.definitions, strict=True)
            ),
            Reason("the identity", r"identity|no rows|empty", self.identity, identity),
            Reason(
                "the split rule",
                r"split|exactly one",
                self.split_rule,
                split_rule,
                must_be_used=True,
            ),
        ]

    def __repr__(self) -> str:
        facts = {"to prove": [self.goal]} | {reason.name: reason.says for reason in self.reasons}
        width = max(map(len, facts)) + 2
        return "\n".join(
            f"{'' if n else name:{width}}{text}"
            for name, texts in facts.items()
            for n, text in enumerate(texts)
        )

    def _read(self, text: str) -> Equation:
        """Read an equation. In a definition, the single letters on the left are its parameters."""
        letters = [*ANY_ROWS, *re.findall(r"\b[a-z]\b", text.partition("=")[0])]
        names = {letter: letter for letter in letters if letter != "k"}
        reader = Reader(text, self.functions, names)
        try:
            left, right = reader.formula(), reader.take("=") and reader.formula()
        except Unreadable as error:
            raise BadInput(f"{text!r}: {error}") from None
        if right is None or isinstance(right, re.Match) or reader.rest.strip():
            raise BadInput(f"{text!r} is not one equation.")
        return left, right

    def parameters(self, function: str) -> tuple[Any, ...]:
        if function in self.measures:
            return ("P",)
        call, _ = self.defined[function]
        assert isinstance(call, Call)
        return call.args
