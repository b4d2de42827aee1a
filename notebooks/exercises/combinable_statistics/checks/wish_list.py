"""The statistics of combinable_statistics. Each has a serial definition, and no class."""

import math
import statistics
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from mrcourse.checks import Mistake, Section, Split, is_number
from mrcourse.checks.evidence import Statistic
from mrcourse.checks.mistakes import COUNTER_ADDITION, Serial

NAN = math.nan


def _present(values: Iterable[Any]) -> list[Any]:
    return [value for value in values if not math.isnan(value)]


def _in_hundredths(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e15 and round(value, 2) == value


def _whole(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e15 and value == int(value)


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _above_mean(minutes: list[int]) -> int:
    total = sum(minutes)
    return sum(value * len(minutes) > total for value in minutes)  # so no rounding decides a tie


def _cents_never_below_zero(split: Split) -> int:
    totals = [round(sum(tips) * 100) for tips in split.partitions]
    return split.merged(totals, lambda left, right: max(0, left + right))


def _first_that(holds: Callable[[list[Any], Any], bool], among: Serial) -> Serial:
    """Define a statistic by a property. For class A, a formula would be the answer itself."""
    return lambda rows: next((value for value in among(rows) if holds(rows, value)), None)


def _in_cents(dollars: Serial) -> Serial:
    return lambda rows: int(100 * dollars(rows))


def _coins_downwards(cents: list[Any]) -> Iterable[int]:
    smallest = int(min(filter(None, cents), default=0))
    return range(smallest, 0, -1) if smallest else [0]


STATISTICS = {
    "max_fare": Statistic(
        serial=_first_that(lambda fares, top: not any(fare > top for fare in fares), _present),
        values=(5.0, 12.5, 70.0, 0.0, -3.0, -12.5, 12.51, NAN),
        nth_value=lambda n: 3.0 + n / 2,
        in_domain=lambda fare: _is_nan(fare) or _in_hundredths(fare),
        domain="fares in dollars and cents, or NaN",
        mistakes=[
            Mistake(
                "The identity reached the result. With no fare at all, the result is None.",
                lambda fares: NotImplemented if _present(fares) else -math.inf,
                section=Section.IDENTITY,
            )
        ],
        extremes=(-1e12, 1e12),
    ),
    "payment_types": Statistic(
        serial=lambda codes: len(set(codes)),
        values=range(7),
        nth_value=lambda n: n % 7,
        in_domain=lambda code: _whole(code) and 0 <= code <= 6,
        domain="the whole numbers 0 to 6",
        mistakes=[Mistake("Trips were counted, not different codes.", len)],
    ),
    "total_tips": Statistic(
        serial=_in_cents(lambda tips: sum(Decimal(f"{tip:.2f}") for tip in tips)),
        values=(0.0, 1.0, 2.5, 0.29, 4.35, 1.15, -1.15, 19.99),
        nth_value=lambda n: n / 100,
        in_domain=_in_hundredths,
        domain="tips in dollars and cents",
        extremes=(4e13, 0.29, -0.07, 1234.56),
        mistakes=[
            Mistake(
                "The cents are cut off, as by `int`, and the float 0.29 is a hair below 29 cents. "
                "Use `round` on each tip.",
                lambda tips: sum(int(tip * 100) for tip in tips),
            ),
            Mistake("These are dollars. The task asks for whole cents.", sum),
            Mistake(
                "Dollars are added as floats, which lose cents once the total is large. Turn each "
                "tip into whole cents first.",
                lambda tips: round(sum(tips) * 100),
            ),
            Mistake(
                "The cents are floats, and so not exactly whole. Round each tip.",
                gives=lambda split: float(sum(split.rows) * 100),
            ),
            COUNTER_ADDITION.giving(_cents_never_below_zero),
        ],
    ),
    "median_distance": Statistic(
        serial=lambda miles: statistics.median(miles) if miles else None,
        values=(0.0, 1.0, 2.0, 2.5, 4.0, 9.0, 1.68, 0.01, 312.0),
        nth_value=lambda n: n / 4,
        in_domain=lambda miles: _in_hundredths(miles) and miles >= 0,
        domain="miles in hundredths, from 0 up",
        extremes=(312_722.31,),
        mistakes=[
            Mistake("With an even count, take the mean of the middle two.", statistics.median_high),
            Mistake("With an even count, take the mean of the middle two.", statistics.median_low),
            Mistake(
                "Repeats were forgotten. Each trip counts, even if another went equally far.",
                lambda miles: statistics.median(set(miles)),
            ),
        ],
    ),
    "fare_spread": Statistic(
        serial=lambda cents: max(cents) - min(cents) if cents else None,
        values=(0, 300, 500, 1250, 7000, -300, -1250),
        nth_value=lambda n: 300 + 70 * n,
        in_domain=_whole,
        domain="whole cents",
        extremes=(-(10**12), -(10**12) - 5, 10**12, 10**12 + 5),
        crowd=[10**19, 10**19 + 5],
    ),
    "above_mean": Statistic(
        serial=_above_mean,
        values=(1, 2, 3, 5, 8, 20, 90),
        crowd=[1, 2, 3, 3] * 20_000,
        nth_value=lambda n: n + 1,
        in_domain=lambda minutes: _whole(minutes) and minutes >= 1,
        domain="whole minutes, from 1 up",
        extremes=(100_000, 200_000, 20_000_001, 20_000_002),
        mistakes=[
            Mistake(
                "A trip that lasts exactly the mean is not above it.",
                lambda minutes: sum(m * len(minutes) >= sum(minutes) for m in minutes),
            ),
            Mistake(
                "The mean takes each different duration once. Weight each by its count.",
                lambda minutes: sum(m > statistics.fmean(set(minutes)) for m in minutes),
            ),
        ],
    ),
    "largest_coin": Statistic(
        serial=_first_that(
            lambda cents, coin: not any(c and c % coin for c in cents), _coins_downwards
        ),
        values=(0, 5, 25, 100, 150, 12, 18, 7, 1),
        extremes=(6000, 9000, 2002),
        nth_value=lambda n: 5 * (n + 1),
        in_domain=lambda cents: _whole(cents) and 0 <= cents <= 10**6,
        domain="whole cents, from 0 to a million",
        mistakes=[Mistake("The smallest tip need not divide the others.", min)],
    ),
    "runner_up": Statistic(
        serial=lambda cents: sorted(cents)[-2] if len(cents) > 1 else None,
        values=(0, 300, 500, 1250, 7000, -300, -1250),
        nth_value=lambda n: 300 + 70 * n,
        in_domain=_whole,
        domain="whole cents",
        extremes=(-(10**12), -(10**12) - 5, 10**12, 10**12 + 5),
        mistakes=[
            Mistake(
                "Repeats were dropped. If two trips share the top fare, that fare is second too.",
                lambda cents: sorted(set(cents))[-2] if len(set(cents)) > 1 else None,
            )
        ],
    ),
}
