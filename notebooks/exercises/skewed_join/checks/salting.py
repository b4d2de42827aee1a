"""Checks for the left join that salts its hot keys."""

import random
from collections import Counter
from functools import partial
from itertools import islice, permutations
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
from mrcourse.checks.budget import verify_budget
from mrcourse.checks.jobs import JobTrial, Partitions, record_splits, trace_of
from mrcourse.checks.repeatable import verify_same_everywhere
from mrcourse.engine import Job, Schedule, Trace, split_into

from .rows import (
    LEGEND,
    Record,
    checked_rows,
    in_any_order,
    matches,
    unmatched,
)

SMALL_SALTS, LARGE_SALTS = {"UA": 8, "B": 12}, {"UA": 128}
RECORDS = [
    *(("left", "UA", f"UA{number}") for number in range(1, 5)),
    *(("left", "HA", "HA1"), ("left", "ZZ", "ZZ1")),
    *(("right", "UA", "United"), ("right", "UA", "Ted")),
    *(("left", "B1", "B1-1"), ("right", "B", "Bee")),
    *(("right", "HA", "Hawaiian"), ("right", "OO", "SkyWest")),
]
REDUCERS = 4
MOST_OVER_FAIR = 1.5
_SPREAD = "A hot key's left records must be spread evenly, by their items, over all its salts."
_COPIED = "Only a hot key's right records are copied, once for each salt."
# Items that look alike: by their digits, their letters, their beginning or their end.
FAMILIES = [
    [f"flight {10 * number}" for number in range(1000, 4000)],
    ["".join(letters) for letters in islice(permutations("abcdefg"), 3000)],
    [f"United Air Lines {number} from Newark Liberty" for number in range(3000)],
]


@check
def salted_rows(salted_map: Answer, salted_reduce: Answer, seed: int) -> str:
    job = _job(salted_map, salted_reduce, SMALL_SALTS, reducers=2)

    def run(partitions: Partitions, schedule: Schedule) -> list[str]:
        return _rows(trace_of(job, partitions, schedule), salted_reduce)

    inner = Mistake(
        "Left items with no partner are lost. This is a left join.",
        section=Section.UNMATCHED,
        gives=lambda split: in_any_order(matches(split.rows)),
    )
    full = Mistake(
        "Right items with no partner come out. This is a left join.",
        section=Section.UNMATCHED,
        gives=lambda split: sorted(
            _left_join(split.rows) + in_any_order(unmatched(split.rows, "right"))
        ),
    )
    rule = (
        f"With salts = {SMALL_SALTS}, the rows must be those of a plain left join. A left record "
        "goes to one salted key, and a right record to all of them."
    )
    every_salt = [("left", "UA", f"UA{number}") for number in range(1, 40)]
    cases = [
        *(Split([[*dict.fromkeys(s.rows)]]) for s in record_splits(RECORDS, 24, seed)),
        Split(split_into(RECORDS, 3)),
        Split([every_salt, [("right", "UA", "United")]]),
        Split([[("left", "UA", ""), ("right", "UA", ""), ("left", "B", "right")]]),
        Split([[("left", "HA", "HA1"), *[("right", "HA", "Hawaiian")] * 2]]),
        Split([[("left", "UA", "UA1"), *[("right", "UA", "United")] * 2]]),
    ]
    JobTrial(run, _left_join, rule, Section.SALTING, LEGEND, [inner, full], seed).verify(cases)
    return "the rows are those of a left join, under every schedule."


@check
def salted_load(salted_map: Answer, salted_reduce: Answer, seed: int) -> str:
    records = _skewed(seed)
    trace = _large_run(salted_map, salted_reduce, records)
    verify_budget(
        f"pairs for the busiest of {REDUCERS} reducers, with salts = {LARGE_SALTS}",
        max(trace.loads),
        MOST_OVER_FAIR * len(records) / REDUCERS,
        _COPIED if trace.shuffled > 1.2 * len(records) else _SPREAD,
        Section.SALTING,
    )
    for items, salts in zip(FAMILIES, (128, 128, 300), strict=True):
        example = partial(salted_map, ("left", "UA", items[0]), {"UA": salts})
        check_case(partial(_verify_even, salted_map, items, salts), example)
    return "a key with most of the flights is spread over the reducers."


@check
def salted_copies(salted_map: Answer, salted_reduce: Answer, seed: int) -> str:
    records = _skewed(seed)
    trace = _large_run(salted_map, salted_reduce, records)
    verify_budget(
        f"pairs shuffled for {len(records):,} records, with salts = {LARGE_SALTS}",
        trace.shuffled,
        len(records) + LARGE_SALTS["UA"] - 1,
        _COPIED,
        Section.SALTING,
    )
    _verify_plan_is_followed(salted_map)
    calls = [(record, LARGE_SALTS) for record in records[:40]]
    verify_same_everywhere(salted_map, calls, Section.SALTING)
    return "nothing is copied needlessly, and a record gets the same salt in every process."


def _verify_even(mapper: Answer, items: list[str], salts: int) -> None:
    """Chance leaves a salt or two unused, and gives none of them 4.5 times its share."""
    emitted = mapper.given({"UA": salts}).map(("left", "UA", item) for item in items)
    sizes = Counter(show(plain(key)) for pairs in emitted for key, _ in pairs)
    if len(sizes) < 0.95 * salts or max(sizes.values()) > 4.5 * len(items) / salts:
        raise CheckFailed(
            f"With {salts} salts, {len(items):,} items of one key are spread unevenly.",
            f"about {len(items) // salts} under each salt",
            f"{len(sizes)} salts in use, and {max(sizes.values(), default=0)} under the busiest",
            input=[f"The items are {show(items[:3])}, and so on."],
            rule=f"{_SPREAD} Items that look alike must still get unrelated salts.",
            section=Section.SALTING,
        )


def _verify_plan_is_followed(mapper: Answer) -> None:
    salts = {"AA": 3, "DL": 5}
    for key in ("AA", "DL", "HA"):
        lefts = mapper.given(salts).map(("left", key, f"{key}-{number}") for number in range(200))
        used = len({salted for pairs in lefts for salted, _ in pairs})
        copies = len(mapper(("right", key, "its name"), dict(salts)))
        if {used, copies} != {wanted := salts.get(key, 1)}:
            raise CheckFailed(
                f"With salts = {salts}, the key {key!r} does not follow the plan.",
                f"200 left records under {wanted} key(s), and a right record sent as many times",
                f"left records under {used}, and a right record sent {copies} time(s)",
                rule="Each key's number of salts comes from `salts`, or else is 1.",
                section=Section.SALTING,
            )


def _job(salted_map: Answer, salted_reduce: Answer, salts: dict[str, int], reducers: int) -> Job:
    return Job(salted_map.given(salts), salted_reduce, reducers=reducers)


def _left_join(records: list[Record]) -> list[str]:
    return in_any_order(matches(records) + unmatched(records, "left"))


def _rows(trace: Trace, reducer: Answer) -> list[str]:
    results = (checked_rows(reducer.name, rows) for rows in trace.result.values())
    return in_any_order([row for rows in results for row in rows])


def _skewed(seed: int) -> list[Record]:
    """Three flights in five are United's, and 100 other airlines share the rest."""
    rng, others = random.Random(seed), [f"C{number}" for number in range(100)]
    keys = ["UA"] * 2400 + others * 16
    flights: list[Any] = [("left", key, f"{key}-{rng.getrandbits(32)}") for key in keys]
    names = [("right", key, f"airline {key}") for key in ("UA", *others)]
    return rng.sample(flights + names, len(flights + names))


def _large_run(salted_map: Answer, salted_reduce: Answer, records: list[Record]) -> Trace:
    job = _job(salted_map, salted_reduce.elsewhere(), LARGE_SALTS, REDUCERS)
    trace = trace_of(job, split_into(records, 4))
    expected, actual = _left_join(records), _rows(trace, salted_reduce)
    if expected != actual:
        raise CheckFailed(
            f"With salts = {LARGE_SALTS}, the rows are not those of a left join.",
            f"{len(expected):,} rows",
            f"{len(actual):,} rows, of which {len(set(actual) & set(expected)):,} are right",
            rule="Cost is judged only for a right result. Take the number of salts from `salts`.",
            section=Section.SALTING,
        )
    return trace
