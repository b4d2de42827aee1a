"""Checks for the partitioner that keeps a zone together."""

import random
from collections import Counter
from numbers import Integral
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check, plain, show
from mrcourse.checks.repeatable import verify_same_everywhere

ZONES = 2000
HOURS = (0, 7, 8, 23)
MOST_OVER_FAIR = 1.5
_UNEVEN = Mistake(
    "Hash the whole name, since names start alike and have like lengths. And take the number of "
    "reducers from the argument."
)


@check
def zones_stay_together(by_zone: Answer, seed: int) -> str:
    for reducers in (2, 8, 3, 1):
        _verify_spread(by_zone, _zone_names(seed), reducers)
    return "a zone's hours share a reducer, and the zones are spread evenly."


@check
def zones_in_other_processes(by_zone: Answer, seed: int) -> str:
    zones = _zone_names(seed)
    _verify_spread(by_zone, zones, 7)
    verify_same_everywhere(by_zone, [((zone, 8), 7) for zone in zones[:40]], Section.PARTITIONER)
    return "two processes with different hash seeds choose the same reducers."


def _zone_names(seed: int) -> list[str]:
    """Make names that, like real ones, start alike and are of much the same length."""
    rng = random.Random(seed)
    endings = ("".join(rng.choices("abcdefghilmnoprstuvwy", k=6)) for _ in range(ZONES))
    return [f"{rng.choice(['East', 'West'])} {ending.title()}" for ending in endings]


def _verify_spread(partitioner: Answer, zones: list[str], reducers: int) -> None:
    numbers = iter(partitioner.each(((zone, hour), reducers) for zone in zones for hour in HOURS))
    chosen = ((zone, {hour: next(numbers) for hour in HOURS}) for zone in zones)
    loads = Counter(_one_reducer(partitioner.name, *choices, reducers) for choices in chosen)
    [(busiest, load)] = loads.most_common(1)
    if load > MOST_OVER_FAIR * len(zones) / reducers:
        raise CheckFailed(
            f"With {reducers} reducers, reducer {busiest} gets too many of the zones.",
            f"about {len(zones) // reducers} of {len(zones)}, named like {zones[0]!r}",
            str(load),
            cause=_UNEVEN,
            section=Section.PARTITIONER,
        )


def _one_reducer(name: str, zone: str, chosen: dict[int, Any], reducers: int) -> int:
    def call(hour: int) -> str:
        return f"{name}({(zone, hour)}, {reducers}) returned {show(plain(chosen[hour]))}"

    for hour, number in chosen.items():
        if not isinstance(number, Integral) or not 0 <= int(number) < reducers:
            raise CheckFailed(
                "That is not the number of a reducer.",
                f"a whole number from 0 to {reducers - 1}",
                call(hour),
                cause=Mistake("Finish with `% reducers`, which brings any whole number in range."),
                section=Section.PARTITIONER,
            )
        if number != chosen[0]:
            raise CheckFailed(
                "Two hours of one zone went to different reducers.",
                f"{chosen[0]}, as for {(zone, 0)}",
                call(hour),
                cause=Mistake("The hour, or chance, has a say. Decide by the zone's name alone."),
                section=Section.PARTITIONER,
            )
    return chosen[0]
