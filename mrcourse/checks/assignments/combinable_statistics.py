"""Checks for combinable_statistics. Each statistic has a serial definition, and no class."""

import math
import statistics
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mrcourse.checks import evidence
from mrcourse.checks.aggregate import Job
from mrcourse.checks.answer import Answer
from mrcourse.checks.evidence import Claim, Statistic
from mrcourse.checks.reading import Section
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.suspects import Suspect
from mrcourse.checks.values import contrast, is_number, plain, same
from mrcourse.checks.verdict import Cause, Wrong, check

Function = Callable[..., Any]
NAN = math.nan


def _present(values: list[Any]) -> list[Any]:
    return [value for value in values if not math.isnan(value)]


def _in_hundredths(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e9 and round(value, 2) == value


def _whole(value: Any) -> bool:
    return is_number(value) and abs(value) < 1e9 and value == int(value)


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _above_mean(minutes: list[int]) -> int:
    total = sum(minutes)
    return sum(value * len(minutes) > total for value in minutes)  # so no rounding decides a tie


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
        suspects=[
            *_mistake(
                "`int` cuts off, and 0.29 * 100 is 28.999999999999996 in floating point. Use "
                "`round` on each tip.",
                Section.CENTS,
                lambda tips: sum(int(tip * 100) for tip in tips),
            ),
            *_mistake("These are dollars. The task asks for whole cents.", None, sum),
        ],
    ),
    "median_distance": Statistic(
        serial=lambda miles: statistics.median(miles) if miles else None,
        values=(0.0, 1.0, 2.0, 2.5, 4.0, 9.0, 1.68, 312.0),
        nth_value=lambda n: n / 4,
        in_domain=lambda miles: _in_hundredths(miles) and miles >= 0,
        domain="miles in hundredths, from 0 up",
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
    ),
    "above_mean": Statistic(
        serial=_above_mean,
        values=(1, 2, 3, 5, 8, 20, 90),
        nth_value=lambda n: n + 1,
        in_domain=lambda minutes: _whole(minutes) and minutes >= 1,
        domain="whole minutes, from 1 up",
        suspects=_mistake(
            "A trip that lasts exactly the mean is not above it.",
            None,
            lambda minutes: sum(m * len(minutes) >= sum(minutes) for m in minutes),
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
        suspects=_mistake(
            "Repeats were dropped. If two trips share the top fare, that fare is second too.",
            None,
            lambda cents: sorted(set(cents))[-2] if len(set(cents)) > 1 else None,
        ),
    ),
}


@check
def equals_serial(
    name: str, partial: Function, merge: Function, finish: Function, seed: int = 0
) -> str:
    _verified_job(STATISTICS[name], partial, merge, finish, seed)
    return "equal to serial on every split tried, and repeated values take no room."


@check
def claim_holds(
    name: str, partial: Function, merge: Function, finish: Function, claim: Function, seed: int = 0
) -> str:
    statistic, claimed = STATISTICS[name], Answer(claim, own_work=False)()
    kind = str(claimed.kind).strip().upper() if isinstance(claimed, Claim) else None
    if kind not in ("A", "B", "C"):
        raise Wrong(
            "This is not a claim.",
            expected='Claim("A"), Claim("B", witness) or Claim("C", witness)',
            got=repr(claimed),
        )
    try:
        job = _verified_job(statistic, partial, merge, finish, seed)
    except Wrong:
        raise Wrong(
            "A claim rests on a working partial, merge and finish. Pass the test above first."
        ) from None
    if kind == "A":
        _verify_results_merge(job, statistic, seed)
        return "class A. Your merge works on finished results."
    evidence.verify_witness(claimed.witness, statistic)
    if kind == "B":
        evidence.verify_bounded(job, statistic)
        return "class B. Your witness rules out A, and your partial stops growing."
    evidence.verify_unbounded(job, statistic)
    return (
        "class C. Your witness rules out A, and the checker found no value that can be forgotten."
    )


def _cases(statistic: Statistic, seed: int) -> list[Split]:
    alone = [Split([[value]]) for value in statistic.values]
    return [*alone, *varied_splits(statistic.values, 240, seed)]


def _verified_job(
    statistic: Statistic, partial: Function, merge: Function, finish: Function, seed: int
) -> Job:
    job = Job.on_lists(Answer(partial), Answer(merge), Answer(finish), statistic.serial)
    job.suspects = statistic.suspects
    job.verify(_cases(statistic, seed))
    evidence.verify_repeats_are_free(job, statistic)
    return job


def _verify_results_merge(job: Job, statistic: Statistic, seed: int) -> None:
    """The evidence for A: each partial is already its partition's finished result."""

    def as_results(partitions: list[list[Any]]) -> list[Any]:
        partials = job.map_all(partitions)
        for rows, partial in zip(partitions, partials, strict=True):
            result = plain(statistic.serial(rows))
            if rows and result is not None and not same(result, plain(partial)):
                raise Wrong(
                    "You claim A, but your partial is not the finished result.",
                    *contrast(result, plain(partial)),
                    rule="The evidence for A is a merge that works on finished results. If yours "
                    "needs more than that, look for a witness.",
                    reread=Section.KINDS,
                )
        return partials

    replace(job, map_all=as_results).verify(_cases(statistic, seed))
