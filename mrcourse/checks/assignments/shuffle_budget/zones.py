"""Checks for the partitioner that keeps a zone together."""

import random
from collections import Counter
from numbers import Integral

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.repeatable import verify_same_everywhere
from mrcourse.checks.values import show
from mrcourse.checks.verdict import Wrong, check

ZONES = 2000
MOST_OVER_FAIR = 1.5
_UNEVEN = Cause(
    "Hash the whole name, since names start alike and have like lengths. And take the number of "
    "reducers from the argument."
)


@check
def zones_stay_together(by_zone: Function, seed: int = 0) -> str:
    partitioner = Answer(by_zone)
    for reducers in (2, 8, 3, 1):
        _verify_spread(partitioner, _zone_names(seed), reducers)
    return "a zone's hours share a reducer, and the zones are spread evenly."


@check
def zones_in_other_processes(by_zone: Function, seed: int = 0) -> str:
    zones = _zone_names(seed)
    _verify_spread(Answer(by_zone), zones, 7)
    verify_same_everywhere(by_zone, [((zone, 8), 7) for zone in zones[:40]], Section.PARTITIONER)
    return "two processes with different hash seeds choose the same reducers."


def _zone_names(seed: int) -> list[str]:
    """Like real names, they start alike and are of much the same length."""
    dice = random.Random(seed)
    endings = ("".join(dice.choices("abcdefghilmnoprstuvwy", k=6)) for _ in range(ZONES))
    return [f"{dice.choice(['East', 'West'])} {ending.title()}" for ending in endings]


def _verify_spread(partitioner: Answer, zones: list[str], reducers: int) -> None:
    loads = Counter(_reducer_of(partitioner, zone, reducers) for zone in zones)
    [(busiest, load)] = loads.most_common(1)
    if load > MOST_OVER_FAIR * len(zones) / reducers:
        raise Wrong(
            f"With {reducers} reducers, reducer {busiest} gets too many of the zones.",
            f"about {len(zones) // reducers} of {len(zones)}, named like {zones[0]!r}",
            str(load),
            causes=[_UNEVEN],
            reread=Section.PARTITIONER,
        )


def _reducer_of(partitioner: Answer, zone: str, reducers: int) -> int:
    chosen = {hour: partitioner((zone, hour), reducers) for hour in (0, 7, 8, 23)}
    for hour, number in chosen.items():
        call = f"{partitioner.name}({(zone, hour)}, {reducers}) returned {show(number)}"
        if not isinstance(number, Integral) or not 0 <= int(number) < reducers:
            raise Wrong(
                "That is not the number of a reducer.",
                f"a whole number from 0 to {reducers - 1}",
                call,
                causes=[Cause("Finish with `% reducers`, which brings any whole number in range.")],
                reread=Section.PARTITIONER,
            )
        if number != chosen[0]:
            raise Wrong(
                "Two hours of one zone went to different reducers.",
                f"{chosen[0]}, as for {(zone, 0)}",
                call,
                causes=[Cause("The hour, or chance, has a say. Decide by the zone's name alone.")],
                reread=Section.PARTITIONER,
            )
    return chosen[0]
