"""Checks for sorting by ranges of keys."""

import math
import random
from itertools import pairwise
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check, is_number, plain, show

SAMPLE = 600
MOST_OVER_FAIR = 1.2


@check
def ranges_follow_the_cuts(by_range: Answer, seed: int) -> str:
    rng = random.Random(seed)
    distinct = (sorted(rng.sample(range(100, 5000, 100), size)) for size in (1, 2, 3, 7, 0))
    for cuts in (*distinct, [700, 700, 900]):
        for key in (-500, *(cut + step for cut in cuts for step in (-1, 1)), 99_999, *cuts):
            actual, ranges = plain(by_range.leaving_inputs_alone(key, list(cuts))), _ranges(cuts)
            low, high = ranges[int(actual)] if actual in range(len(ranges)) else (0, 0)
            if not low <= key < high:
                raise CheckFailed(
                    f"With the cuts {cuts}, the key {key} went to the wrong reducer.",
                    f"the number, from 0 to {len(cuts)}, of the range that holds {key}",
                    show(actual) + (f", which is from {low} to below {high}" if high else ""),
                    cause=_range_cause(key, cuts, actual),
                    section=Section.PARTITIONER,
                )
    return "every key goes to the reducer whose range holds it."


@check
def cuts_share_the_load(choose_cuts: Answer, seed: int) -> str:
    rng = random.Random(seed)
    for reducers in (2, 4, 7, 1, 12):
        # As with real fares, most are small and a few are huge. No two are equal.
        sample = [300 + rank + 2**22 // (SAMPLE + 5 - rank) ** 2 for rank in range(SAMPLE)]
        sample = [fare + seed % 97 for fare in rng.sample(sample, SAMPLE)]
        cuts = _checked_cuts(plain(choose_cuts(list(sample), reducers)), sample, reducers)
        loads = [sum(low <= fare < high for fare in sample) for low, high in _ranges(cuts)]
        if max(loads) > MOST_OVER_FAIR * SAMPLE / reducers:
            raise CheckFailed(
                f"With {reducers} reducers, the cuts {show(cuts)} share the sample unevenly.",
                f"about {SAMPLE // reducers} fares for each reducer",
                show(loads),
                cause=_cut_cause(cuts, sample),
            )
    return "each reducer gets a fair share of a skewed sample."


def _ranges(cuts: list[Any]) -> list[tuple[Any, Any]]:
    """Each reducer's keys go from the first of its pair to below the second."""
    return list(pairwise([-math.inf, *cuts, math.inf]))


def _range_cause(key: int, cuts: list[int], actual: Any) -> Mistake | None:
    if actual is None:
        return Mistake("A key beyond the last cut belongs to the last reducer, `len(cuts)`.")
    if len(set(cuts)) < len(cuts):
        return Mistake("Two cuts may be equal. The reducer between them then gets no key.")
    if key in cuts:
        return Mistake("A key that equals a cut belongs to the range above it.")
    return None


def _checked_cuts(cuts: Any, sample: list[int], reducers: int) -> list[Any]:
    if not (isinstance(cuts, list | tuple) and all(map(is_number, cuts))):
        raise CheckFailed("The cuts are not a list of numbers.", got=show(cuts))
    if len(cuts) != reducers - 1:
        raise CheckFailed(
            f"There are {len(cuts)} cuts for {reducers} reducers.",
            f"{reducers - 1}, since a cut lies between two ranges",
            show(cuts),
        )
    if list(cuts) != sorted(cuts):
        raise CheckFailed(
            "The cuts are not in order.", got=show(cuts), cause=_cut_cause(cuts, sample)
        )
    return list(cuts)


def _cut_cause(cuts: Any, sample: list[int]) -> Mistake | None:
    reducers, span = len(cuts) + 1, max(sample) - min(sample)
    places = [len(sample) * number / reducers for number in range(1, reducers)]
    if all(abs(cut - place) <= reducers for cut, place in zip(cuts, places, strict=True)):
        return Mistake("These are places in the sample. Return the fares that stand there.")
    if all(
        cut in sample and abs(sample.index(cut) - p) <= reducers
        for cut, p in zip(cuts, places, strict=True)
    ):
        return Mistake("The sample comes in no order. Sort it before you step through it.")
    if max(cuts) > min(sample) + span / 3:
        return Mistake("Ranges of equal width hold unequal numbers of fares. Cut by rank.")
    return Mistake("The strides are uneven. Cut number n belongs n / reducers of the way along.")
