"""Checks for the two tasks on customers."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from mrcourse.checks import (
    Answer,
    Function,
    Mistake,
    Section,
    Split,
    Verbatim,
    check,
    compare,
    plain,
    varied_splits,
)
from mrcourse.checks.jobs import JobTrial
from mrcourse.engine import map_reduce
from workers.customers import Customer

from .records import pairs_from

GROUPS = list(product(("Ashford", "Clearwater"), ("nurse", "driver")))
RIDERS = [(*group, *use) for group, use in product(GROUPS, [(1, 30), (2, 25), (9, 90), (40, 410)])]
_NAN = Verbatim("nan")
NON_RIDERS = [(*group, 0, 0) for group in GROUPS]
# Keys from all over the alphabet, some alike but for a part, and totals that need many digits.
CITIES = ("Ashford", "Ashford Bay", "McAllen", "Zell")
JOBS = ("actor", "IT manager", "night nurse", "nurse", "teacher", "zookeeper")
FAR_AND_WIDE = [
    (*group, 1 + 7 * n % 11, 1009 + 53 * n) for n, group in enumerate(product(CITIES, JOBS))
]
REGULARS = [(*GROUPS[0], 50 + 3 * n, 20_011 - n) for n in range(300)]
CROWDS = [Split([RIDERS + FAR_AND_WIDE]), Split([REGULARS])]


def _drawn(seed: int) -> list[Split]:
    """Small numbers in any order make ties and near misses common."""
    rng = random.Random(seed)

    def customer() -> tuple[Any, ...]:
        rides = rng.randint(1, 6)
        return *rng.choice(GROUPS[:2]), rides, rng.randint(rides, 60)

    return [Split([[customer() for _ in range(size)]]) for size in [*range(2, 12)] * 3]


def _pairs(mapper: Answer, customer: Customer) -> list[tuple[Any, Any]]:
    return pairs_from(mapper, customer, "A key must be immutable. Use a tuple, not a list.")


def _cases(splits: Iterable[Split]) -> list[Split]:
    return [Split([[Customer("Ada", "Chen", 41, *row) for row in split]]) for split in splits]


def _by(key: Callable[[Customer], Any], result: Callable[[list[Customer]], Any]) -> Any:
    """Make a serial definition: gather the customers by `key`, and take `result` of each group."""

    def definition(rows: Sequence[Any]) -> dict[Any, Any]:
        groups = defaultdict(list)
        for customer in rows:
            groups[key(customer)].append(customer)
        return {name: result(members) for name, members in groups.items()}

    return definition


def _verify_keys(mapper: Answer, key: Function, rule: str, seed: int) -> None:
    def keys(of: Function) -> Function:
        return lambda rows: [of(customer) for customer in rows]

    compare(
        _cases([*varied_splits(RIDERS, 12, seed, most=1), Split([FAR_AND_WIDE])]),
        lambda rows: [key for customer in rows for key, _ in _pairs(mapper, customer)],
        keys(key),
        rule=f"{rule} Expected and Got list the keys emitted.",
        section=Section.KEYS,
        mistakes=[
            Mistake(
                "The key's parts are in the other order.", keys(lambda c: (c.occupation, c.city))
            ),
            Mistake(
                "This is the lesson's key. Here the question is another.",
                keys(lambda c: c.last_name),
            ),
        ],
    )


def _job(mapper: Answer, reducer: Answer) -> Function:
    mapper.role, reducer.role = "mapper", "reducer"
    return lambda rows: map_reduce(rows, lambda customer: _pairs(mapper, customer), reducer)


def _occupation(customer: Customer) -> str:
    return customer.occupation


def _city_and_occupation(customer: Customer) -> tuple[str, str]:
    return customer.city, customer.occupation


@check
def rides_keys(rides_map: Answer, seed: int) -> str:
    _verify_keys(rides_map, _occupation, "Emit one pair, whose key is the occupation.", seed)
    return "one pair for each customer, keyed by occupation."


@check
def rides_figures(rides_map: Answer, rides_reduce: Answer, seed: int) -> str:
    def figures(count: Function = len, most: Function = max, field: str = "rides") -> Any:
        def of_group(members: list[Customer]) -> tuple[int, int, int]:
            values = [getattr(member, field) for member in members]
            return count(values), sum(values), most(values)

        return _by(_occupation, of_group)

    job = _job(rides_map, rides_reduce)
    JobTrial(
        lambda partitions, _: job(partitions[0]),
        figures(),
        seed=None,
        rule="For each occupation: (number of customers, total rides, most rides by one customer).",
        section=Section.KEYS,
        mistakes=[
            Mistake(
                "Different values were counted, not customers.",
                figures(count=lambda v: len(set(v))),
            ),
            Mistake(
                "Customers with no rides were not counted.",
                figures(count=lambda v: sum(map(bool, v))),
            ),
            Mistake(
                "The last value is taken for the largest, but values come in any order.",
                figures(most=lambda values: values[-1]),
            ),
            Mistake("These are dollars, not rides.", figures(field="spent")),
            Mistake("These are ages, not rides.", figures(field="age")),
        ],
    ).verify(
        _cases([*varied_splits(RIDERS + NON_RIDERS, 60, seed, most=1), *_drawn(seed), *CROWDS])
    )
    return "customers, total rides and most rides, for each occupation."


@check
def price_keys(price_map: Answer, seed: int) -> str:
    rule = "Emit one pair, whose key is the tuple (city, occupation)."
    _verify_keys(price_map, _city_and_occupation, rule, seed)
    return "one pair for each customer, keyed by city and occupation."


@check
def price_per_ride(price_map: Answer, price_reduce: Answer, seed: int) -> str:
    _verify_price(
        price_map, price_reduce, [*varied_splits(RIDERS, 60, seed, 1), *_drawn(seed), *CROWDS]
    )
    return "each group's dollars divided by its rides."


@check
def price_without_rides(price_map: Answer, price_reduce: Answer, seed: int) -> str:
    varied = varied_splits(RIDERS[:8] + NON_RIDERS, 60, seed, most=1)
    _verify_price(
        price_map, price_reduce, [Split([NON_RIDERS]), Split([[(*GROUPS[0], 3, 0)]]), *varied]
    )
    return "a group that took no rides gets None."


def _verify_price(price_map: Answer, price_reduce: Answer, cases: list[Split]) -> None:
    def ratio(divide: Function, no_rides: Any = None) -> Any:
        def of_group(members: list[Customer]) -> Any:
            spent, rides = sum(m.spent for m in members), sum(m.rides for m in members)
            return divide(spent, rides) if rides else no_rides

        return _by(_city_and_occupation, of_group)

    def dollars_per_ride(spent: int, rides: int) -> float:
        return spent / rides

    job = _job(price_map, price_reduce)

    def prices(rows: Sequence[Any]) -> dict[Any, Any]:
        """Elsewhere NaN may stand for None. This task asks for None itself."""
        return {key: _NAN if p is math.nan else p for key, p in plain(job(rows)).items()}

    JobTrial(
        lambda partitions, _: prices(partitions[0]),
        ratio(dollars_per_ride),
        seed=None,
        rule="For each (city, occupation): total spent / total rides, or None for no rides.",
        section=Section.RATIOS,
        mistakes=[
            Mistake(
                "This is the mean of each customer's own price, in which one ride weighs as much "
                "as forty. Send both numbers to the reducer, and divide once.",
                _by(
                    _city_and_occupation,
                    lambda group: fmean(c.spent / c.rides for c in group if c.rides),
                ),
            ),
            Mistake(
                "The dollars were divided by the customers, not by their rides.",
                _by(_city_and_occupation, lambda group: fmean(c.spent for c in group)),
            ),
            Mistake(
                "Free rides have a price, 0. Look at the rides, not the dollars.",
                ratio(lambda spent, rides: spent / rides if spent else None),
            ),
            Mistake(
                "NaN is not None. Look at the rides before you divide.",
                ratio(dollars_per_ride, _NAN),
            ),
            Mistake(
                "The price is rounded down, as by `//`. Use `/`.",
                ratio(lambda spent, rides: spent // rides),
            ),
            Mistake(
                "The price was rounded. Keep every digit.", ratio(lambda s, r: round(s / r, 2))
            ),
            Mistake("The ratio is upside down.", ratio(lambda spent, rides: rides / spent)),
            Mistake(
                "0 would say that rides are free. With no rides there is no price: return None.",
                ratio(dollars_per_ride, no_rides=0),
            ),
            Mistake(
                "Customers with no rides are left out, so their group vanishes.",
                lambda rows: ratio(dollars_per_ride)([c for c in rows if c.rides]),
            ),
        ],
    ).verify(_cases(cases))
