"""Checks for the partitioner that keeps a zone together."""

import random
from collections import Counter
from functools import partial
from itertools import product
from numbers import Integral
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Section, check, check_case, plain, same, show
from mrcourse.checks.repeatable import verify_same_everywhere

ZONES = 2000
MOST_OVER_FAIR = 1.5
_WHOLE_NAME = "Names start alike, end alike and have like lengths, so all of a name must count."


@check
def zones_stay_together(by_zone: Answer, seed: int) -> str:
    zones = _zone_names(seed)
    for reducers in (2, 8, 3, 1):
        _verify_together(by_zone, zones[:30], reducers)
    numbered = [f"Upper East Side, block {seed % 1000 + n} (north)" for n in range(ZONES)]
    for names, reducers in product((zones, numbered), (2, 8, 3, 10, 13, 16)):
        _verify_spread(by_zone, names, reducers)
    return "a zone's hours share a reducer, and the zones are spread evenly."


@check
def zones_in_other_processes(by_zone: Answer, seed: int) -> str:
    zones = _zone_names(seed)
    _verify_together(by_zone, zones[:30], 7)
    _verify_spread(by_zone, zones, 7)
    verify_same_everywhere(by_zone, [((zone, 8), 7) for zone in zones[:40]], Section.PARTITIONER)
    return "two processes with different hash seeds choose the same reducers."


def _zone_names(seed: int) -> list[str]:
    """Make names that, like real ones, start alike and are of much the same length."""
    rng = random.Random(seed)
    endings = ("".join(rng.choices("abcdefghilmnoprstuvwy", k=6)) for _ in range(ZONES))
    return [f"{rng.choice(['East', 'West'])} {ending.title()}" for ending in endings]


def _verify_together(partitioner: Answer, zones: list[str], reducers: int) -> None:
    def judge(zone: str, hours: list[int]) -> None:
        first, *others = _numbers(partitioner, [(zone, hour) for hour in hours], reducers)
        if any(other != first for other in others):
            raise CheckFailed(
                "Two hours of one zone went to different reducers.",
                rule="Decide by the zone's name alone. Neither the hour nor chance may have a say.",
                section=Section.PARTITIONER,
            )

    for zone in zones:
        numbers = partitioner.each(((zone, hour), reducers) for hour in range(24))
        odd = [hour for hour, number in enumerate(numbers) if not same(numbers[0], plain(number))]
        check_case(partial(judge, zone, [0, *odd[:1]]))
        judge(zone, list(range(24)))


def _verify_spread(partitioner: Answer, zones: list[str], reducers: int) -> None:
    check_case(
        lambda: _judge_spread(partitioner, zones, reducers),
        example=lambda: partitioner((zones[0], 8), reducers),
    )


def _judge_spread(partitioner: Answer, zones: list[str], reducers: int) -> None:
    numbers = _numbers(partitioner, [(zone, 8) for zone in zones], reducers)
    loads = Counter(numbers)
    [(busiest, load)] = loads.most_common(1)
    if load > MOST_OVER_FAIR * len(zones) / reducers:
        crowd = [zone for zone, number in zip(zones, numbers, strict=True) if number == busiest]
        raise CheckFailed(
            f"With {reducers} reducers, reducer {busiest} gets too many of the zones.",
            f"about {len(zones) // reducers} of {len(zones)} for each",
            show([loads[number] for number in range(reducers)]),
            input=[f"It gets {show(crowd[:3])}, and more."],
            rule=f"Every reducer must get its share, whatever their number. {_WHOLE_NAME}",
            section=Section.PARTITIONER,
        )


def _numbers(partitioner: Answer, keys: list[Any], reducers: int) -> list[int]:
    numbers = partitioner.each((key, reducers) for key in keys)
    for key, number in zip(keys, numbers, strict=True):
        if not isinstance(number, Integral) or not 0 <= int(number) < reducers:
            raise CheckFailed(
                "That is not the number of a reducer.",
                f"a whole number from 0 to {reducers - 1}",
                f"{partitioner.name}({key}, {reducers}) returned {show(plain(number))}",
                rule="`% reducers`, as the last step, brings any whole number into that range.",
                section=Section.PARTITIONER,
            )
    return list(map(int, numbers))
