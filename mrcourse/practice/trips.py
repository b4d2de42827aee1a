"""The fields of a practice trip, and the keys and comparisons that are made of them.

Saved problems name these entries. Add to them freely, but never rename one or change its meaning.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Amount:
    """A field that holds a whole number."""

    meaning: str
    noun: str
    unit: str
    clause: str  # follows "trips", with a gap for words such as "at least 5 minutes"
    edges: tuple[int, ...]  # in every check; the largest must not cancel, or rounding would show
    limits: range  # sensible numbers to compare it with
    stories: tuple[str, ...] = ()

    @property
    def can_be_negative(self) -> bool:
        return min(self.edges) < 0


AMOUNTS = {
    "fare": Amount(
        "the fare in cents, which is negative for a refund",
        "fare",
        "cents",
        "with a fare of {}",
        edges=(0, 1, 4275, -1, -1250, 10**9, -(10**6)),
        limits=range(600, 3001, 100),
        stories=(
            "The council votes on a new tariff next month, and wants to know what riders pay now.",
            "An auditor is going through the fares, and has one more question for you.",
            "A newspaper says that taxis have become too dear. The press office needs a figure.",
        ),
    ),
    "tip": Amount(
        "the tip in cents, which is negative if it was paid back",
        "tip",
        "cents",
        "with a tip of {}",
        edges=(0, 1, 935, -1, -150, 10**9, -(10**6)),
        limits=range(100, 501, 25),
        stories=(
            "The drivers' union believes that tips are falling, and has asked for a figure.",
            "The card readers now suggest a tip, and the office wonders what riders make of that.",
            "The payroll office is checking what drivers receive in tips.",
        ),
    ),
    "minutes": Amount(
        "how long the trip lasted, in minutes",
        "duration",
        "minutes",
        "that lasted {}",
        edges=(0, 1, 47, 90, 10**6),
        limits=range(8, 31),
        stories=(
            "Roadworks begin in the spring, and the planners want to know how long trips take now.",
            "The traffic office is making its case for a new taxi lane.",
            "The dispatchers are drawing up new shifts, and need to know how long trips last.",
        ),
    ),
    "wait": Amount(
        "how long the rider waited for the taxi, in minutes",
        "waiting time",
        "minutes",
        "for which the wait was {}",
        edges=(0, 1, 38, 75, 10**6),
        limits=range(7, 21),
        stories=(
            "Riders have been complaining about long waits, and the mayor wants a figure.",
            "A taxi firm's licence is up for renewal, and it had promised short waits.",
            "The office may open a new taxi rank, if the waiting times call for one.",
        ),
    ),
    "riders": Amount(
        "the number of riders, from 0 to 6",
        "number of riders",
        "riders",
        "that carried {}",
        edges=(0, 1, 2, 3, 4, 5, 6),
        limits=range(2, 5),
    ),
}
MEASURED = ("fare", "tip", "minutes", "wait")  # these have no largest value


class Label(NamedTuple):
    """A field that keys are made of."""

    meaning: str
    values: tuple[Any, ...]


ZONES = ("park", "pier", "mall", "zoo", "dock", "arena")
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
BOROUGHS = {"park": "North", "zoo": "North", "pier": "South", "dock": "South", "depot": "West"}
LABELS = {
    "zone": Label('the name of the pickup zone, such as `"park"`', ZONES),
    "dropoff": Label(
        "the name of the zone where the trip ended, or `None` if that is missing", (*ZONES, None)
    ),
    "day": Label('the day of the week, from `"Mon"` to `"Sun"`', DAYS),
    "hour": Label("the hour of the pickup, from 0 to 23", tuple(range(24))),
    "payment": Label('`"cash"`, `"card"` or `"app"`', ("cash", "card", "app")),
}


@dataclass(frozen=True)
class Key:
    fields: tuple[str, ...]
    each: str  # follows "for each"
    meaning: str  # follows "The key is"
    code: str
    of: Callable[..., Any]  # takes the fields, and does what the code does
    given: str = ""  # code that the learner starts with
    slip: "Slip | None" = None


class Slip(NamedTuple):
    """A way to get a key nearly right."""

    cause: str
    code: str
    of: Callable[..., Any]


KEYS = {
    "zone": Key(("zone",), "pickup zone", "the zone's name, a string", "zone", str),
    "day": Key(("day",), "day of the week", "the day, a string", "day", str),
    "payment": Key(("payment",), "way of paying", "the way of paying, a string", "payment", str),
    "hour": Key(("hour",), "hour of the day", "the hour, an `int`", "hour", int),
    "shift": Key(
        ("hour",),
        "shift",
        'the string `"day"` for the hours 6 to 17, both included, and `"night"` for the others',
        '"day" if 6 <= hour <= 17 else "night"',
        lambda hour: "day" if 6 <= hour <= 17 else "night",
        slip=Slip(
            "Hour 17 went to the night shift. It is the last hour of the day shift.",
            '"day" if 6 <= hour < 17 else "night"',
            lambda hour: "day" if 6 <= hour < 17 else "night",
        ),
    ),
    "zone and payment": Key(
        ("zone", "payment"),
        "pickup zone and way of paying",
        "the tuple `(zone, payment)`",
        "(zone, payment)",
        lambda zone, payment: (zone, payment),
        slip=Slip(
            "The two parts of the key have changed places.",
            "(payment, zone)",
            lambda zone, payment: (payment, zone),
        ),
    ),
    "day and quarter": Key(
        ("day", "hour"),
        "day of the week and quarter of the day",
        "the tuple `(day, quarter)`. The quarter is an `int`: 0 for the hours 0 to 5, 1 for 6 "
        "to 11, 2 for 12 to 17, and 3 for 18 to 23",
        "(day, hour // 6)",
        lambda day, hour: (day, hour // 6),
        slip=Slip(
            "A quarter of the day has six hours, and these have four.",
            "(day, hour // 4)",
            lambda day, hour: (day, hour // 4),
        ),
    ),
    "zone and weekend": Key(
        ("zone", "day"),
        "pickup zone and part of the week",
        "the tuple `(zone, is_weekend)`. Its second part is `True` on Saturday and Sunday, and "
        "`False` on the other days",
        '(zone, day in ("Sat", "Sun"))',
        lambda zone, day: (zone, day in ("Sat", "Sun")),
        slip=Slip(
            "Saturday was taken for a working day.",
            '(zone, day == "Sun")',
            lambda zone, day: (zone, day == "Sun"),
        ),
    ),
    "dropoff": Key(
        ("dropoff",),
        "zone in which trips ended",
        'the name of that zone, a string. Trips with no such zone go under `"unknown"`',
        '"unknown" if dropoff is None else dropoff',
        lambda dropoff: "unknown" if dropoff is None else dropoff,
        slip=Slip(
            'A missing zone became the key `None`. It belongs under `"unknown"`.',
            "dropoff",
            lambda dropoff: dropoff,
        ),
    ),
    "borough": Key(
        ("zone",),
        "borough",
        "the name of the borough, a string, which you look up in the small table `BOROUGHS`: a "
        'broadcast join. Trips whose zone is not in the table go under `"unknown"`',
        'BOROUGHS.get(zone, "unknown")',
        lambda zone: BOROUGHS.get(zone, "unknown"),
        given=f"BOROUGHS = {BOROUGHS}".replace("'", '"'),
        slip=Slip(
            'A zone that is not in the table gave the key `None`. It belongs under `"unknown"`.',
            "BOROUGHS.get(zone)",
            BOROUGHS.get,
        ),
    ),
}


class Comparison(NamedTuple):
    holds: Callable[[int, int], bool]
    sign: str
    opposite: str
    nearly: str  # the comparison that differs from it at the boundary alone


COMPARISONS = {
    "at least": Comparison(operator.ge, ">=", "less than", "more than"),
    "more than": Comparison(operator.gt, ">", "at most", "at least"),
    "at most": Comparison(operator.le, "<=", "more than", "less than"),
    "less than": Comparison(operator.lt, "<", "at least", "at most"),
}
