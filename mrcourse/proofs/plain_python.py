"""Run the functions themselves. Only this can confirm that a merge is wrong."""

import copy
import itertools
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mrcourse.proofs.rows import Rows
from mrcourse.proofs.symbolic.values import MOST_BITS

ROUNDING = 1e-7
MOST_LINES_RUN = 200_000  # in one call


class LoopFailed(Exception):
    """The serial loop itself raises an error, so there is no result for the merge to match."""


class TooBig(Exception):
    """The partial grows so fast that a few more rows could take for ever."""


class Endless(BaseException):
    """A call has run for too long. It is no Exception, so that the function cannot catch it."""


@dataclass(frozen=True)
class Trial:
    """What happened to a left and a right partition."""

    left: Rows
    right: Rows
    left_partial: Any
    right_partial: Any
    serial: Any
    merged: Any = None
    error: str = ""

    @property
    def whole(self) -> Rows:
        return self.left + self.right


@dataclass
class _Folded:
    partial: Any
    after: dict[Any, "_Folded"] = field(default_factory=dict)  # by the next row


class Functions:
    """Calls a step and a merge on copies of their arguments, and remembers each fold."""

    def __init__(self, start: Any, step: Callable[..., Any], merge: Callable[..., Any]) -> None:
        self._step, self._merge, self._no_rows = step, merge, _Folded(start)

    def afresh(self) -> "Functions":
        return Functions(self._no_rows.partial, self._step, self._merge)

    def fold(self, rows: Rows) -> Any:
        folded = self._no_rows
        for done, row in enumerate(rows):
            if row not in folded.after:
                folded.after[row] = _Folded(self._stepped(folded.partial, rows[: done + 1]))
            folded = folded.after[row]
        return folded.partial

    def trial(self, left: Rows, right: Rows) -> Trial:
        partials, serial = (self.fold(left), self.fold(right)), self.fold(left + right)
        try:
            merged = self._merge(*map(copy.deepcopy, partials))
        except Exception as error:
            return Trial(left, right, *partials, serial, error=_text_of(error))
        return Trial(left, right, *partials, serial, merged)

    def _stepped(self, partial: Any, rows: Rows) -> Any:
        if bits_in(partial) > MOST_BITS:
            raise TooBig
        try:
            return self._step(copy.deepcopy(partial), rows[-1])
        except Exception as error:
            raise LoopFailed(rows, _text_of(error)) from None


def limited(function: Callable[..., Any]) -> Callable[..., Any]:
    """Stop a loop that never ends. Lines are counted, so the machine's speed plays no part."""

    def call(*args: Any) -> Any:
        lines, earlier_tracer = itertools.count(), sys.gettrace()

        def count(*_: Any) -> Any:
            if next(lines) > MOST_LINES_RUN:
                raise Endless
            return count

        sys.settrace(count)
        try:
            return function(*args)
        finally:
            sys.settrace(earlier_tracer)

    return call


def are_equal(left: Any, right: Any, rounding: float = 0) -> bool | None:
    """Compare as `==` does, but allow floats this much rounding. None if `==` will not say."""
    try:
        if left == right or (left != left and right != right):  # or both are NaN
            return True
        if any(isinstance(left, kind) and isinstance(right, kind) for kind in (tuple, list)):
            pairs = zip(left, right, strict=False)
            return len(left) == len(right) and all(are_equal(*pair, rounding) for pair in pairs)
        if isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
            return are_equal([*left.values()], [right[key] for key in left], rounding)
        sides = (left, right)
        are_numbers = all(isinstance(side, int | float | Fraction) for side in sides)
        if are_numbers and any(isinstance(side, float) for side in sides):
            return math.isclose(left, right, rel_tol=rounding, abs_tol=rounding)
    except Exception:
        return None
    return False


def has_float(value: Any) -> bool:
    if isinstance(value, tuple | list):
        return any(map(has_float, value))
    return isinstance(value, float) and math.isfinite(value)


def bits_in(value: Any) -> int:
    if isinstance(value, tuple | list):
        return len(value) + max(map(bits_in, value[:20]), default=0)
    if isinstance(value, int | Fraction):
        return max(map(int.bit_length, value.as_integer_ratio()))
    return 0


def _text_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
