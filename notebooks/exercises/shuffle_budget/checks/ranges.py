"""Checks for sorting by ranges of keys."""

import math
import random
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, check, check_case, is_number, plain, show

SAMPLES = (600, *range(200, 242), 255, 300, 401, 999, 1000)  # with every remainder
MOST_OVER_FAIR = 1.2


@check
def ranges_follow_the_cuts(by_range: Answer, seed: int) -> str:
    rng = random.Random(seed)
    distinct = (sorted(rng.sample(range(100, 5000, 100), size)) for size in (1, 2, 3, 7, 0, 30))
    equal = ([700, 700, 900], [700, 900, 900], [700] * 3, [100, *[700] * 5, 900])
    for cuts in (*distinct, *equal, [-500, 0, 10**6]):
        near = (cut + step for cut in cuts for step in (-1, 1, 0, -0.5))
        for key in (-900, 0, *near, 10**10):
            check_case(partial(_verify_range, by_range, key, cuts))
    return "every key goes to the reducer whose range holds it."


@check
def cuts_share_the_load(choose_cuts: Answer, seed: int) -> str:
    rng = random.Random(seed)
    for size in SAMPLES:
        # As with real fares, most are small, a few are huge and a few are refunds. None are equal.
        fares = [seed % 97 - 30 + n + 2**22 // (size + 5 - n) ** 2 for n in range(size)]
        for reducers in (*range(2, 17), 1):
            check_case(partial(_verify_cuts, choose_cuts, rng.sample(fares, size), reducers))
    return "each reducer gets a fair share of a skewed sample."


def _ranges(cuts: list[Any]) -> list[tuple[Any, Any]]:
    """List each reducer's range, which goes from the first of its pair to below the second."""
    return list(pairwise([-math.inf, *cuts, math.inf]))


def _verify_range(answer: Answer, key: float, cuts: list[int]) -> None:
    actual, ranges = plain(answer.leaving_inputs_alone(key, list(cuts))), _ranges(cuts)
    low, high = ranges[int(actual)] if actual in range(len(ranges)) else (0, 0)
    if not low <= key < high:
        raise CheckFailed(
            f"With the cuts {cuts}, the key {key} went to the wrong reducer.",
            f"the number, from 0 to {len(cuts)}, of the range that holds {key}",
            show(actual) + (f", which is from {low} to below {high}" if low or high else ""),
            rule=_range_rule(key, cuts),
        )


def _range_rule(key: float, cuts: list[Any]) -> str:
    if cuts.count(max((cut for cut in cuts if cut <= key), default=None)) > 1:
        return "Two cuts may be equal. The reducer between them then gets no key."
    if key in cuts:
        return "A key that equals a cut belongs to the range above it."
    if all(key > cut for cut in cuts):
        return "A key beyond the last cut belongs to the last reducer, `len(cuts)`."
    return "Reducer 0 gets every key below the first cut, and each cut begins the next range."


def _verify_cuts(answer: Answer, sample: list[int], reducers: int) -> None:
    cuts = plain(answer(list(sample), reducers))
    if not (isinstance(cuts, list | tuple) and all(map(is_number, cuts))):
        raise CheckFailed("The cuts are not a list of numbers.", got=show(cuts))
    if len(cuts) != reducers - 1:
        raise CheckFailed(
            f"There are {len(cuts)} cuts for {reducers} reducers.",
            f"{reducers - 1}, since a cut lies between two ranges",
            show(cuts),
        )
    if list(cuts) != sorted(cuts):
        raise CheckFailed("The cuts are not in order.", got=show(cuts), cause=_cause(cuts, sample))
    below = [sum(fare < cut for fare in sample) for cut in cuts]
    loads = [high - low for low, high in pairwise([0, *below, len(sample)])]
    if max(loads) > MOST_OVER_FAIR * len(sample) / reducers:
        raise CheckFailed(
            f"With {len(sample)} fares and {reducers} reducers, the cuts share them unevenly.",
            f"about {len(sample) / reducers:.1f} fares for each reducer",
            show(loads),
            rule="Cut number n belongs n / reducers of the way along the sorted fares.",
            cause=_cause(cuts, sample, loads),
        )


def _cause(cuts: Any, sample: list[int], loads: Sequence[int] = ()) -> Mistake | None:
    reducers, low, high = len(cuts) + 1, min(sample), max(sample)
    shares = [(cut, number / reducers) for number, cut in enumerate(cuts, start=1)]
    if all(abs(cut - share * len(sample)) <= 1 for cut, share in shares):
        return Mistake("These are places in the sample. Return the fares that stand there.")
    if all(c in sample and abs(sample.index(c) - s * len(sample)) <= reducers for c, s in shares):
        return Mistake("The sample comes in no order. Sort it before you step through it.")
    if all(abs(cut - low - share * (high - low)) <= reducers for cut, share in shares):
        return Mistake("Ranges of equal width hold unequal numbers of fares. Cut by rank.")
    if len(loads) > 2 and set(loads[:-1]) == {len(sample) // reducers}:
        return Mistake("The stride is rounded down, so all that is left over goes to the last one.")
    return None
