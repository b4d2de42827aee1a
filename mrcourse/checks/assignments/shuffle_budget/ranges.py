"""Checks for sorting by ranges of keys."""

import random
from collections import Counter
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import is_number, plain, same, show
from mrcourse.checks.verdict import Wrong, check

SAMPLE = 600
MOST_OVER_FAIR = 1.2


@check
def ranges_follow_the_cuts(by_range: Function, seed: int = 0) -> str:
    answer, dice = Answer(by_range), random.Random(seed)
    distinct = (sorted(dice.sample(range(100, 5000, 100), size)) for size in (1, 2, 3, 7, 0))
    for cuts in (*distinct, [700, 700, 900]):
        for key in (-500, *(cut + step for cut in cuts for step in (-1, 1)), 99_999, *cuts):
            expected = _reducer_of(key, cuts)
            actual = plain(answer.leaving_inputs_alone(key, list(cuts)))
            if not same(expected, actual):
                raise Wrong(
                    f"With the cuts {cuts}, the key {key} went to the wrong reducer.",
                    str(expected),
                    show(actual),
                    causes=_range_causes(key, cuts, actual),
                    reread=Section.PARTITIONER,
                )
    return "every key goes to the reducer whose range holds it."


@check
def cuts_share_the_load(choose_cuts: Function, seed: int = 0) -> str:
    dice = random.Random(seed)
    for reducers in (2, 4, 7, 1, 12):
        # As with real fares, most are small and a few are huge. No two are equal.
        sample = [300 + rank + 2**22 // (SAMPLE + 5 - rank) ** 2 for rank in range(SAMPLE)]
        sample = [fare + seed % 97 for fare in dice.sample(sample, SAMPLE)]
        cuts = _checked_cuts(plain(Answer(choose_cuts)(list(sample), reducers)), sample, reducers)
        loads = Counter(_reducer_of(fare, cuts) for fare in sample)
        if max(loads.values()) > MOST_OVER_FAIR * SAMPLE / reducers:
            raise Wrong(
                f"With {reducers} reducers, the cuts {show(cuts)} share the sample unevenly.",
                f"about {SAMPLE // reducers} fares for each reducer",
                show([loads[reducer] for reducer in range(reducers)]),
                causes=_cut_causes(cuts, sample),
            )
    return "each reducer gets a fair share of a skewed sample."


def _reducer_of(key: int, cuts: list[Any]) -> int:
    return len([cut for cut in cuts if cut <= key])


def _range_causes(key: int, cuts: list[int], actual: Any) -> list[Cause]:
    if actual is None:
        return [Cause("A key beyond the last cut belongs to the last reducer, `len(cuts)`.")]
    if len(set(cuts)) < len(cuts):
        return [Cause("Two cuts may be equal. The reducer between them then gets no key.")]
    if key in cuts:
        return [Cause("A key that equals a cut belongs to the range above it.")]
    return []


def _checked_cuts(cuts: Any, sample: list[int], reducers: int) -> list[Any]:
    if not (isinstance(cuts, list | tuple) and all(map(is_number, cuts))):
        raise Wrong("The cuts are not a list of numbers.", got=show(cuts))
    if len(cuts) != reducers - 1:
        raise Wrong(
            f"There are {len(cuts)} cuts for {reducers} reducers.",
            f"{reducers - 1}, since a cut lies between two ranges",
            show(cuts),
        )
    if list(cuts) != sorted(cuts):
        raise Wrong("The cuts are not in order.", got=show(cuts), causes=_cut_causes(cuts, sample))
    return list(cuts)


def _cut_causes(cuts: Any, sample: list[int]) -> list[Cause]:
    reducers, span = len(cuts) + 1, max(sample) - min(sample)
    places = [len(sample) * number / reducers for number in range(1, reducers)]
    if all(abs(cut - place) <= reducers for cut, place in zip(cuts, places, strict=True)):
        return [Cause("These are places in the sample. Return the fares that stand there.")]
    if all(
        cut in sample and abs(sample.index(cut) - p) <= reducers
        for cut, p in zip(cuts, places, strict=True)
    ):
        return [Cause("The sample comes in no order. Sort it before you step through it.")]
    if max(cuts) > min(sample) + span / 3:
        return [Cause("Ranges of equal width hold unequal numbers of fares. Cut by rank.")]
    return [Cause("The strides are uneven. Cut number n belongs n / reducers of the way along.")]
