"""Check a job of the record-level engine against serial, under many schedules."""

import copy
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.suspects import Serial, Suspect, matching
from mrcourse.checks.values import contrast, plain, same
from mrcourse.checks.verdict import NoCaseNeeded, Wrong, check
from mrcourse.engine import Job, JobFailed, Schedule, Trace, run_job
from mrcourse.engine.records.schedule import CALM

Partitions = list[list[Any]]
SEEDS = 12  # for each case


@check
def check_job(job: Job, *, serial: Serial, records: Iterable[Any]) -> str:
    """Try to make the job disagree with `serial`, and explain if it does.

    `serial` takes a list of records and returns {key: result}. The job is run on small
    partitions drawn from `records`, each time under a dozen seeded schedules.
    """
    if not (records := list(records)):
        raise NoCaseNeeded("`records` is empty, so there is nothing to run the job on.")
    trial = Trial(lambda *how: trace_of(job, *how).result, Answer(serial, own_work=False))
    splits = trial.verify(record_splits(records, 40, seed=0))
    return f"equal to serial on {splits} splits, each under {SEEDS} seeded schedules."


def record_splits(records: list[Any], count: int, seed: int) -> Iterator[Split]:
    """Here it is the schedule that reorders things, and not the split."""
    return (Split(split.partitions) for split in varied_splits(records, count, seed))


def trace_of(job: Job, partitions: Partitions, schedule: Schedule = CALM) -> Trace:
    try:
        return run_job(job, partitions, schedule, keep_steps=False)
    except JobFailed as failure:
        if isinstance(failure.__cause__, Wrong | MemoryError):
            raise failure.__cause__ from None
        raise Wrong("The job failed.", got=failure.reason.split("failed.\n", 1)[-1]) from None


@dataclass
class Trial:
    run: Callable[[Partitions, Schedule], Any]
    serial: Serial
    rule: str = "Even with nothing going wrong, the job must give the serial result."
    reread: Section = Section.COMBINER_RUNS
    legend: str = ""
    suspects: list[Suspect] = field(default_factory=list)
    seed: int | None = 0  # None for the calm schedule alone
    repeats: bool = True  # whether a record may occur twice, as it can after shrinking

    def verify(self, cases: Iterable[Split]) -> int:
        return search(cases, self._examine, self._explain, effort=60)

    def _seeds(self) -> range:
        first = (self.seed or 0) % 1000  # a class's private seed must not be shown
        return range(first, first + SEEDS)

    def _examine(self, split: Split) -> None:
        if not self.repeats and len(set(split.rows)) < len(split.rows):
            return
        self._try(split, [CALM])
        if self.seed is not None:  # the last two are too important to leave to chance
            self._try(
                split, [*map(Schedule, self._seeds()), *(Schedule(combines=n) for n in (0, 2))]
            )

    def _try(self, split: Split, schedules: list[Schedule]) -> None:
        expected = plain(self.serial(copy.deepcopy(split.rows)))
        for schedule in schedules:
            try:
                self._compare(split, schedule, expected)
            except Wrong as wrong:
                wrong.schedule = schedule
                raise

    def _compare(self, split: Split, schedule: Schedule, expected: Any) -> None:
        actual = plain(self.run(split.partitions, schedule))
        if not same(expected, actual):
            raise Wrong(
                "The result differs from the serial one.",
                *contrast(expected, actual),
                causes=matching(self.suspects, split, actual),
            )

    def _explain(self, split: Split, wrong: Wrong) -> None:
        wrong.case = describe_split(split, self.legend)
        if wrong.schedule == CALM:
            wrong.rule, wrong.reread = wrong.rule or self.rule, wrong.reread or self.reread
            with suppress(Wrong):
                self._try(split, [Schedule(combines=0)])
                wrong.causes.append(_THE_COMBINER)
            return
        mildest, (wrong.rule, cause) = self._liberty_to_blame(split) or (wrong, _RETRIES)
        wrong.headline, wrong.expected, wrong.got = mildest.headline, mildest.expected, mildest.got
        wrong.case.append(f"  replay with:  {mildest.schedule}")
        wrong.causes = [*(c for c in wrong.causes if c in self._suspected()), cause]

    def _suspected(self) -> list[Cause]:
        return [suspect.cause for suspect in self.suspects]

    def _liberty_to_blame(self, split: Split) -> tuple[Wrong, tuple[str, Cause]] | None:
        """Allow one liberty after another, and see which is the first to break the job."""
        seeds = self._seeds()
        suspicions = [
            ([Schedule(seed, combines=1, faults={}) for seed in seeds], _ANY_ORDER),
            ([Schedule(combines=0)], _NO_COMBINER),
            (
                [*(Schedule(seed, faults={}) for seed in seeds), Schedule(combines=2)],
                _MORE_COMBINING,
            ),
        ]
        for schedules, verdict in suspicions:
            try:
                self._try(split, schedules)
            except Wrong as wrong:
                return wrong, verdict
        return None


_THE_COMBINER = Cause(
    "The job is right when the combiner is skipped. So the combiner drops something, or returns "
    "values of another shape than it was given.",
    Section.COMBINER_RUNS,
)
_ANY_ORDER = (
    "Values may arrive in any order, and here the order matters.",
    Cause("The job counts on which value comes first, or breaks a tie by it.", Section.SCHEDULES),
)
_NO_COMBINER = (
    "The combiner may not run at all, and this job needs it.",
    Cause(
        "The reducer must be able to do it all from the mapper's own values. So give those the "
        "same shape and meaning as the combiner's, and leave no step to the combiner alone.",
        Section.COMBINER_RUNS,
    ),
)
_MORE_COMBINING = (
    "The combiner may run again on its own output, or on only some of a key's values.",
    Cause(
        "The combiner or the reducer takes each value for one record, or the combiner finishes "
        "too early. A value may already stand for many records.",
        Section.COMBINER_RUNS,
    ),
)
_RETRIES = (
    "A task may run twice, and must give the same output both times.",
    Cause(
        "Something uses `random`, the clock, or a variable that outlives the call.",
        Section.SCHEDULES,
    ),
)
