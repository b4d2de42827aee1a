"""Checks for the finish: the five zones with the longest mean trip."""

import random
from typing import Any

import pandas as pd

from mrcourse.checks import Answer, Mistake, Section, Split, check, compare, wrong_kind
from mrcourse.checks.frames import zone_frame

from .totals import TOTALS


@check
def ranking_by_mean(five_longest: Answer, seed: int) -> str:
    _verify_ranking(five_longest, seed, counts=(1001, 1500, 4000, 90_000), min_trips=None)
    return "the five longest means, longest first."


@check
def ranking_needs_min_trips(five_longest: Answer, seed: int) -> str:
    _verify_ranking(five_longest, seed, counts=(1000, 999, 1, 2000), min_trips=None)
    _verify_ranking(five_longest, seed, counts=(50, 49, 700, 2000), min_trips=50)
    return "only zones with at least `min_trips` trips are ranked."


def _verify_ranking(
    answer: Answer, seed: int, counts: tuple[int, ...], min_trips: int | None
) -> None:
    rng = random.Random(seed)
    options, least = ({"min_trips": min_trips}, min_trips) if min_trips else ({}, 1000)

    def zones(size: int) -> Split:
        means = rng.sample(range(1, 40), size)  # all different, so the order is never in doubt
        trips = (counts[zone % len(counts)] for zone in range(size))
        rows = [
            (z + 1, m * n // 2 + 1.25, n) for z, (m, n) in enumerate(zip(means, trips, strict=True))
        ]
        return Split([rows])

    def ranked(split: Split) -> list[Any]:
        totals = {zone: {"sum": miles, "count": trips} for zone, miles, trips in split.rows}
        result = answer(zone_frame(totals, TOTALS), **options)
        if not isinstance(result, pd.Series):
            wanted = "a Series of mean distances, indexed by zone"
            raise wrong_kind(answer.name, wanted, result)
        return list(result.items())

    def top(split: Split, least: int = least, size: int = 5, sign: int = -1) -> list[Any]:
        means = {zone: miles / trips for zone, miles, trips in split.rows if trips >= least}
        return sorted(means.items(), key=lambda pair: sign * pair[1])[:size]

    def cut_before_filter(split: Split) -> list[Any]:
        return [pair for pair in top(split, 0) if pair in top(split, size=99)]

    mistakes = [
        Mistake("`min_trips` is not applied.", lambda split: top(split, 0)),
        Mistake(
            "A zone with exactly `min_trips` trips was left out. Use `>=`.",
            lambda s: top(s, least + 1),
        ),
        Mistake(
            "1000 is written into the code. Use the `min_trips` argument.", lambda s: top(s, 1000)
        ),
        Mistake("The means are not sorted.", lambda split: top(split, sign=0)),
        Mistake(
            "The means were rounded. Keep every digit.",
            lambda s: [(z, round(m, 2)) for z, m in top(s)],
        ),
        Mistake("The shortest come first. Sort the other way.", lambda split: top(split, sign=1)),
        Mistake("More than five zones are returned.", lambda split: top(split, size=99)),
        Mistake(
            "The top five were taken before small zones were dropped. Filter first.",
            cut_before_filter,
        ),
    ]
    compare(
        [zones(size) for size in (1, 2, 4, 7, 9, 14, 14, 20)],
        ranked,
        top,
        rule=f"List (zone, sum / count), longest first, for at most five zones with at least "
        f"min_trips={least} trips.",
        section=Section.DIVIDE_LAST,
        legend="each row as (zone, sum, count)",
        mistakes=mistakes,
    )
