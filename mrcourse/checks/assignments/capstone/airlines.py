"""Checks for the second stage, which gives each airline its share."""

from statistics import fmean
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.capstone.question import Reading, real_month
from mrcourse.checks.budget import verify_budget, verify_bytes_do_not_grow, verify_large
from mrcourse.checks.jobs import Trial, record_splits, trace_of
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import Split
from mrcourse.checks.suspects import MEAN_OF_MEANS, Suspect
from mrcourse.checks.verdict import check
from mrcourse.datasets import real_airlines
from mrcourse.engine import Job, shuffle, split_into

NAMES = {"AA": "American", "UA": "United"}
ENTRIES = [
    [],
    [("UA", True)],
    [("UA", False)],
    [("UA", False), ("UA", False), ("UA", True)],
    [("AA", False)],
    [("AA", True), ("UA", True)],
    [("ZZ", True)],
]
RECORDS = [(f"key {number}", entries) for number, entries in enumerate(ENTRIES)]
PARTITIONS = 8
SPARE_BYTES = 2000


@check
def shares_when_calm(mapper: Function, combiner: Function, reducer: Function, seed: int = 0) -> str:
    _verify(_job(mapper, combiner, reducer, NAMES), seed, schedules=None)
    return "each airline's share is right, and an airline with no name keeps its code."


@check
def shares_on_any_schedule(
    mapper: Function, combiner: Function, reducer: Function, seed: int = 0
) -> str:
    _verify(_job(mapper, combiner, reducer, NAMES), seed, schedules=seed)
    return "the shares are the same however often the combiner runs, and in any order."


@check
def shares_within_budget(
    mapper: Function, combiner: Function, reducer: Function, seed: int = 0
) -> str:
    names, entries = dict(real_airlines()), Reading().entries(real_month(seed))
    job, records = _job(mapper, combiner, reducer, names), [*enumerate([e] for e in entries)]
    once, tenfold = (
        trace_of(job, [records[start::PARTITIONS] * copies for start in range(PARTITIONS)])
        for copies in (1, 10)
    )
    verify_large(_serial(records, names), once.result)
    verify_budget(
        f"pairs shuffled, one for each airline in each of {PARTITIONS} partitions",
        once.shuffled,
        len(once.result) * PARTITIONS,
        Cause("The combiner must make one value of an airline's many.", Section.SHUFFLE_COST),
    )
    verify_bytes_do_not_grow(once, tenfold, SPARE_BYTES, "entry", "entries")
    return "on a month of real flights, the stage is right and within its budget."


def _job(mapper: Function, combiner: Function, reducer: Function, names: dict[str, str]) -> Job:
    answer = Answer(mapper)
    return Job(lambda record: answer(record, names), Answer(reducer), Answer(combiner), reducers=2)


def _serial(records: list[Any], names: dict[str, str] = NAMES) -> dict[str, float]:
    pairs = ((names.get(code, code), late) for _, entries in records for code, late in entries)
    return {name: fmean(lates) for name, lates in shuffle(pairs).items()}


def _mean_of_shares(groups: list[list[Any]]) -> dict[str, float]:
    shares = shuffle(pair for records in groups for pair in _serial(records).items())
    return {name: fmean(values) for name, values in shares.items()}


def _verify(job: Job, seed: int, schedules: int | None) -> None:
    Trial(
        lambda *how: trace_of(job, *how).result,
        _serial,
        rule=f"With names = {NAMES}, each airline gets the share of its entries that are True, "
        "under its name, or under its code if it has no name.",
        reread=Section.BROADCAST,
        legend="each record as (key, entries)",
        seed=schedules,
        suspects=[
            Suspect(MEAN_OF_MEANS, lambda split: _mean_of_shares(split.partitions)),
            Suspect(MEAN_OF_MEANS, lambda split: _mean_of_shares([[row] for row in split.rows])),
            Suspect(Cause("The key is the code. Look the name up."), lambda s: _serial(s.rows, {})),
        ],
    ).verify([*record_splits(RECORDS, 30, seed), Split(split_into(RECORDS, 2))])
