"""The statistics of combinable_statistics. Each has a serial definition, and no class."""

import math
import statistics
from collections.abc import Callable
from typing import Any

from mrcourse.checks.evidence import Statistic
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import Split
from mrcourse.checks.suspects import COUNTER_ADDITION, Suspect
from mrcourse.checks.values import is_number

NAN = math.nan


def _present(values: list[Any]) -> list[Any]:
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


def _mistake(
    text: str, reread: Section | None, result: Callable[[list[Any]], Any]
) -> list[Suspect]:
    return [Suspect(Cause(text, reread), lambda split: result(split.rows))]


STATISTICS = {
    "max_fare": Statistic(
        serial=lambda fares: max(_present(fares), default=None),
        values=(5.0, 12.5, 70.0, 0.0, -3.0, -12.5, NAN),
        nth_value=lambda n: 3.0 + n / 2,
        in_domain=lambda fare: _is_nan(fare) or _in_hundredths(fare),
        domain="fares in dollars and cents, or NaN",
        suspects=_mistake(
            "The identity reached the result. With no fare at all, the result is None.",
            Section.IDENTITY,
            lambda fares: max(_present(fares), default=-math.inf),
        ),
        extremes=(-1e12, 1e12),
    ),
    "payment_types": Statistic(
        serial=lambda codes: len(set(codes)),
        values=range(7),
        nth_value=lambda n: n % 7,
        in_domain=lambda code: _whole(code) and 0 <= code <= 6,
        domain="the whole numbers 0 to 6",
        suspects=_mistake("Trips were counted, not different codes.", None, len),
    ),
    "total_tips": Statistic(
        serial=lambda tips: sum(round(tip * 100) for tip in tips),
        values=(0.0, 1.0, 2.5, 0.29, 4.35, 1.15, -1.15, 19.99),
        nth_value=lambda n: n / 100,
        in_domain=_in_hundredths,
        domain="tips in dollars and cents",
        extremes=(4e13, 0.29),
        suspects=[
            *_mistake(
                "`int` cuts off, and 0.29 * 100 is 28.999999999999996 in floating point. Use "
                "`round` on each tip.",
                Section.CENTS,
                lambda tips: sum(int(tip * 100) for tip in tips),
            ),
            *_mistake("These are dollars. The task asks for whole cents.", None, sum),
            *_mistake(
                "Dollars are added as floats, which lose cents once the total is large. Turn each "
                "tip into whole cents first.",
                Section.CENTS,
                lambda tips: round(sum(tips) * 100),
            ),
            Suspect(
                Cause(
                    "The cents are floats, and so not exactly whole. Round each tip.", Section.CENTS
                ),
                lambda split: float(sum(split.rows) * 100),
            ),
            Suspect(COUNTER_ADDITION, _cents_never_below_zero),
        ],
    ),
    "median_distance": Statistic(
        serial=lambda miles: statistics.median(miles) if miles else None,
        values=(0.0, 1.0, 2.0, 2.5, 4.0, 9.0, 1.68, 312.0),
        nth_value=lambda n: n / 4,
        in_domain=lambda miles: _in_hundredths(miles) and miles >= 0,
        domain="miles in hundredths, from 0 up",
        extremes=(312_722.31,),
        suspects=[
            *_mistake(
                "With an even count, take the mean of the middle two.", None, statistics.median_high
            ),
            *_mistake(
                "With an even count, take the mean of the middle two.", None, statistics.median_low
            ),
            *_mistake(
                "Repeats were forgotten. Each trip counts, even if another went equally far.",
                None,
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
    ),
    "above_mean": Statistic(
        serial=_above_mean,
        values=(1, 2, 3, 5, 8, 20, 90),
        nth_value=lambda n: n + 1,
        in_domain=lambda minutes: _whole(minutes) and minutes >= 1,
        domain="whole minutes, from 1 up",
        extremes=(100_000, 200_000),
        suspects=_mistake(
            "A trip that lasts exactly the mean is not above it.",
            None,
            lambda minutes: sum(m * len(minutes) >= sum(minutes) for m in minutes),
        )
        + _mistake(
            "The mean takes each different duration once. Weight each by its count.",
            None,
            lambda minutes: sum(m > statistics.fmean(set(minutes)) for m in minutes),
        ),
    ),
    "largest_coin": Statistic(
        serial=lambda cents: math.gcd(*map(int, cents)),
        values=(0, 5, 25, 100, 150, 12, 18, 7),
        nth_value=lambda n: 5 * (n + 1),
        in_domain=lambda cents: _whole(cents) and cents >= 0,
        domain="whole cents, from 0 up",
        suspects=_mistake("The smallest tip need not divide the others.", None, min),
    ),
    "runner_up": Statistic(
        serial=lambda cents: sorted(cents)[-2] if len(cents) > 1 else None,
        values=(0, 300, 500, 1250, 7000, -300, -1250),
        nth_value=lambda n: 300 + 70 * n,
        in_domain=_whole,
        domain="whole cents",
        extremes=(-(10**12), -(10**12) - 5, 10**12, 10**12 + 5),
        suspects=_mistake(
            "Repeats were dropped. If two trips share the top fare, that fare is second too.",
            None,
            lambda cents: sorted(set(cents))[-2] if len(set(cents)) > 1 else None,
        ),
    ),
}
