"""Checks for the second stage, which gives each airline its share."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from mrcourse.checks import Answer, Mistake, Section, Split, check
from mrcourse.checks.budget import verify_budget, verify_bytes_do_not_grow, verify_large
from mrcourse.checks.jobs import JobTrial, record_splits, runner_of, trace_of
from mrcourse.checks.mistakes import MEAN_OF_MEANS
from mrcourse.datasets import real_airlines
from mrcourse.engine import Job, shuffle, split_into

from .question import real_entries

NAMES = {"AA": "American", "UA": "United"}
ENTRIES = [
    [],
    [("UA", True)],
    [("UA", False)],
    [("UA", False), ("UA", False), ("UA", True)],
    [("AA", False)],
    [("AA", True), ("UA", True)],
    [("ZZ", True)],
    [("UA", True), ("UA", True), ("ZZ", False)],
]
RECORDS = [(f"key {number}", entries) for number, entries in enumerate(ENTRIES)]
PARTITIONS = 8
CROWD = 40_000  # entries of one airline, as in a few years
SPARE_BYTES = 2000


@check
def shares_when_calm(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    _verify(_job(mapper, combiner, reducer, NAMES), seed, schedules=None)
    return "each airline's share is right, and an airline with no name keeps its code."


@check
def shares_on_any_schedule(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    _verify(_job(mapper, combiner, reducer, NAMES), seed, schedules=seed)
    return "the shares are the same however often the combiner runs, and in any order."


@check
def shares_within_budget(mapper: Answer, combiner: Answer, reducer: Answer, seed: int) -> str:
    names, entries = dict(real_airlines()), real_entries(seed)
    job = _job(mapper, combiner, reducer.elsewhere(), names)
    records = [*enumerate([entry] for entry in entries)]
    once, tenfold = (
        trace_of(job, [records[start::PARTITIONS] * copies for start in range(PARTITIONS)])
        for copies in (1, 10)
    )
    verify_large(_serial(records, names), once.result)
    verify_budget(
        f"pairs shuffled, one for each airline in each of {PARTITIONS} partitions",
        once.shuffled,
        len(once.result) * PARTITIONS,
        "The combiner must make one value of an airline's many.",
    )
    crowd = [(0, [("UA", number % 7 > 0) for number in range(CROWD)])]
    verify_large(_serial(crowd, names), trace_of(job, [crowd]).result)
    verify_bytes_do_not_grow(once, tenfold, SPARE_BYTES, "entry", "entries")
    return "on a month of real flights, the stage is right and within its budget."


def _job(mapper: Answer, combiner: Answer, reducer: Answer, names: dict[str, str]) -> Job:
    return Job(mapper.given(names), reducer, combiner, reducers=2)


def _serial(records: list[Any], names: dict[str, str] = NAMES) -> dict[str, float]:
    pairs = ((names.get(code, code), late) for _, entries in records for code, late in entries)
    return {name: fmean(lates) for name, lates in shuffle(pairs).items()}


def _mean_of_shares(groups: list[list[Any]]) -> dict[str, float]:
    shares = shuffle(pair for records in groups for pair in _serial(records).items())
    return {name: fmean(values) for name, values in shares.items()}


def _drawn(seed: int) -> Iterator[Split]:
    rng = random.Random(seed)
    for size in (2, 2, 2, 3, 3, 3, 4, 4, 6, 9):
        entries = [
            (rng.choice(["UA", "UA", "ZZ", "AA", "9E"]), rng.random() < 0.6) for _ in range(size)
        ]
        yield Split([[(("N1", 1, 1), entries)], [(("N1", 1, 1), entries[::-1][1:])]])


def _verify(job: Job, seed: int, schedules: int | None) -> None:
    JobTrial(
        runner_of(job),
        _serial,
        rule=f"With names = {NAMES}, each airline gets the share of its entries that are True, "
        "under its name, or under its code if it has no name.",
        section=Section.COMBINER_RUNS,
        legend="each record as (key, entries)",
        seed=schedules,
        mistakes=[
            MEAN_OF_MEANS.giving(lambda split: _mean_of_shares(split.partitions)),
            MEAN_OF_MEANS.giving(lambda split: _mean_of_shares([[row] for row in split.rows])),
            Mistake(
                "The key is the code. Look the name up.",
                lambda s: _serial(s.rows, {}),
                Section.BROADCAST,
            ),
        ],
    ).verify([*record_splits(RECORDS, 30, seed), Split(split_into(RECORDS, 2)), *_drawn(seed)])
