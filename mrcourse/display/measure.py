"""Print numbers that differ from run to run: a time, an amount of memory, an order of arrival."""

import re
from collections.abc import Iterable

MARK = "(measured on this machine)"
_NUMBER = r"-?\d(?:[\d.e+-]|,\d)*"
# The one rule by which notebook checks mask anything. The label and the unit stay compared.
MEASURED_NUMBERS = re.compile(
    rf"(?<=: ){_NUMBER}(?:, {_NUMBER})*(?=(?: [A-Za-z%]+)? {re.escape(MARK)}$)",
    re.MULTILINE,
)


def measured(label: str, value: float | Iterable[float], unit: str = "") -> None:
    """Print a number, or several, that this machine has just measured. `unit` is one word."""
    numbers = value if isinstance(value, Iterable) else [value]
    shown = ", ".join(f"{n:.3g}" if abs(n) < 100 else f"{n:,.0f}" for n in numbers)
    print(" ".join(filter(None, [f"{label}:", shown, unit, MARK])))
