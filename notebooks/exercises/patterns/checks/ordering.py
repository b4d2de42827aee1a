"""Checks for the key, the grouping and the partitioner of the secondary sort."""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise, product
from string import punctuation
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Mistake,
    Section,
    Split,
    check,
    check_case,
    plain,
    show,
)
from mrcourse.checks.jobs import JobTrial, runner_of
from mrcourse.checks.repeatable import verify_same_everywhere
from mrcourse.engine import Job, split_into

from .parsing import ACTIONS

Event = tuple[str, str, int, str]
# Each rider's events on each device stand here in the order in which they must arrive.
EVENTS = list(product(("ana", "tom", "Tom"), ("app", "web"), (0, 9, 10, 600, 86_399), ACTIONS))
# No mark can be trusted to separate a rider from a device, since a name may hold any of them.
ODD_EVENTS = [(f"ana{mark}2", f"web{mark}2", 0, "open") for mark in punctuation]
RIDERS = 800
MOST_OVER_FAIR = 1.5


@check
def events_arrive_in_order(order_map: Answer, order_group: Answer, seed: int) -> str:
    job = Job(order_map, lambda _, values: list(values), group_by=order_group, streams=True)
    rng = random.Random(seed)
    both_ways = [pair[::way] for pair in pairwise(EVENTS[:9]) for way in (-1, 1)]
    cases = [
        *(Split([list(events)]) for events in [EVENTS[:1], *both_ways]),
        *(Split(split_into(rng.choices(EVENTS, k=size), 2)) for size in (3, 5, 8, 12)),
        Split(split_into(rng.sample(EVENTS * 2, 2 * len(EVENTS)), 3)),
        Split([ODD_EVENTS]),
    ]
    JobTrial(
        runner_of(job),
        partial(_arriving, order=(EVENTS + ODD_EVENTS).index),
        rule="Each (rider, device) is one group, whatever their text. Its values are (second, "
        f"action), by second, and within a second in the order {', '.join(ACTIONS)}.",
        section=Section.SECONDARY_SORT,
        mistakes=[
            Mistake(
                "Actions of one second come in alphabetical order, which is how text sorts.",
                lambda split: _arriving(split, order=tuple),
            ),
            Mistake(
                "Events of one second stay as they came. Only what is in the key gets sorted.",
                lambda split: _arriving(split, order=lambda event: event[2]),
            ),
        ],
        seed=None,
        regroups=True,
    ).verify(cases)
    return "each rider's events on each device reach one call, in order."


@check
def riders_stay_together(order_map: Answer, order_partition: Answer, seed: int) -> str:
    for reducers in (2, 7, 1):
        for rider in ("ana", "tom", "Tom"):
            events = [event for event in EVENTS if event[0] == rider]
            numbers = _reducers_of(order_map, order_partition, events, reducers)
            odd = [e for e, number in zip(events, numbers, strict=True) if number != numbers[0]]
            pair = [events[0], *odd[:1]]
            check_case(partial(_verify_together, order_map, order_partition, pair, reducers))
    start = random.Random(seed).randrange(1000)
    events = [(f"r{10 * (start + number)}", "web", 600, "open") for number in range(RIDERS)]
    for reducers in (2, 5, 8):
        _verify_spread(_reducers_of(order_map, order_partition, events, reducers), reducers)
    calls = [(key, 7) for key in _keys(order_map, events[:40])]
    verify_same_everywhere(order_partition, calls, Section.PARTITIONER)
    return "a rider has one reducer, the same in every process, and riders are spread evenly."


def _arriving(events: Iterable[Event], order: Callable[[Event], Any]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for rider, device, *value in sorted(events, key=order):
        groups.setdefault((rider, device), []).append(tuple(value))
    return groups


def _keys(order_map: Answer, events: list[Event]) -> list[Any]:
    keys = []
    for pairs in order_map.map(events):
        match pairs:
            case [[key, _]]:
                keys.append(key)
            case _:
                wanted = "a list of one pair, as in [(key, value)]"
                raise CheckFailed(
                    "That is not what the mapper must emit.", wanted, show(plain(pairs))
                )
    return keys


def _reducers_of(mapper: Answer, partitioner: Answer, events: list[Event], count: int) -> list[int]:
    numbers = plain(partitioner.given(count).map(_keys(mapper, events)))
    if strays := [n for n in numbers if not isinstance(n, int) or n not in range(count)]:
        raise CheckFailed(
            "That is not the number of a reducer.",
            f"a whole number from 0 to {count - 1}",
            show(strays[0]),
            section=Section.PARTITIONER,
        )
    return numbers


def _verify_together(mapper: Answer, partitioner: Answer, events: list[Event], count: int) -> None:
    if len(set(_reducers_of(mapper, partitioner, events, count))) > 1:
        raise CheckFailed(
            "Two events of one rider went to different reducers.",
            rule="Decide by the rider alone, whatever the device, the second and the action.",
            section=Section.SECONDARY_SORT,
        )


def _verify_spread(numbers: list[int], reducers: int) -> None:
    loads = Counter(numbers)
    if max(loads.values()) > MOST_OVER_FAIR * RIDERS / reducers:
        raise CheckFailed(
            f"With {reducers} reducers, one gets too many of the riders.",
            f"about {RIDERS // reducers} of {RIDERS} for each",
            show([loads[number] for number in range(reducers)]),
            rule="Riders must be spread evenly, however alike their names look.",
            section=Section.PARTITIONER,
        )
