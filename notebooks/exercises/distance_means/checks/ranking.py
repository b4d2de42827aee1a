"""Checks for the finish: the five zones with the longest mean trip."""

import random
from typing import Any

import pandas as pd

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    compare,
    plain,
    same,
    show,
    wrong_kind,
)
from mrcourse.checks.frames import zone_frame

from .totals import TOTALS


@check
def ranking_by_mean(five_longest: Answer, seed: int) -> str:
    _verify_ranking(five_longest, seed, counts=(1001, 1500, 4000, 90_000), min_trips=None)
    check_case(lambda: _verify_ties(five_longest))
    return "the five longest means, longest first."


@check
def ranking_needs_min_trips(five_longest: Answer, seed: int) -> str:
    _verify_ranking(five_longest, seed, counts=(1000, 999, 1, 2000), min_trips=None)
    _verify_ranking(five_longest, seed, counts=(50, 49, 700, 2000), min_trips=50)
    _verify_ranking(five_longest, seed, counts=(1, 2, 1500), min_trips=1)
    _verify_ranking(five_longest, seed, counts=(5000, 4999, 1000), min_trips=5000)
    _verify_ranking(five_longest, seed, counts=(1000, *[3] * 60), min_trips=None)
    return "only zones with at least `min_trips` trips are ranked."


def _verify_ties(answer: Answer) -> None:
    """Try equal means, which may come in any order, and two that differ in the fourth decimal."""
    means = dict(zip(range(1, 9), (2.0, 0.0, 3.0001, 2.0, 3.0002, 9.0, 9.0, 2.0), strict=True))
    totals = {zone: {"sum": 2048 * mean, "count": 2048} for zone, mean in means.items()}
    result, expected = answer(zone_frame(totals, TOTALS)), sorted(means.values(), reverse=True)[:5]
    ranked = plain(list(result.items())) if isinstance(result, pd.Series) else []
    is_right = len(dict(ranked)) == 5 and all(same(means.get(z), mean) for z, mean in ranked)
    if not (is_right and same(expected, [mean for _, mean in ranked])):
        raise CheckFailed(
            "The ranking goes wrong when some means are equal, or nearly so.",
            f"five zones, with the means {expected}",
            show(ranked),
            rule="Return five zones at most. Among equal means, any order will do.",
        )


def _verify_ranking(
    answer: Answer, seed: int, counts: tuple[int, ...], min_trips: int | None
) -> None:
    rng = random.Random(seed)
    options, least = ({"min_trips": min_trips}, min_trips) if min_trips else ({}, 1000)

    def zones(size: int) -> Split:
        means = rng.sample(range(1, 40 + 2 * size), size)  # all different, so there is one order
        trips = (counts[zone % len(counts)] for zone in range(size))
        names = [265, 1, *rng.sample(range(2, 265), max(size - 2, 0))]
        rows = [(z, m * n / 2 + 0.07, n) for z, m, n in zip(names, means, trips, strict=False)]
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
        Mistake("The limit is always 1000. Use the `min_trips` argument.", lambda s: top(s, 1000)),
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
        [zones(size) for size in (0, 1, 2, 4, 5, 6, 9, 14, 20, 265)],
        ranked,
        top,
        rule=f"List (zone, sum / count), longest first, for at most five zones with at least "
        f"min_trips={least} trips.",
        section=Section.DIVIDE_LAST,
        legend="each row as (zone, sum, count)",
        mistakes=mistakes,
    )
