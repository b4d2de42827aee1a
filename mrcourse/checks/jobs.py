"""Check a job of the record-level engine against serial, under many schedules."""

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake, first
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.mistakes import Serial
from mrcourse.checks.running import check
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.values import contrast, plain, same
from mrcourse.engine import Job, JobFailed, Schedule, Trace, run_job, stable_partitioner
from mrcourse.engine.records.schedule import CALM

Partitions = list[list[Any]]
SEEDS = 12  # for each case


@check
def check_job(job: Job, *, serial: Answer, records: Iterable[Any], seed: int = 0) -> str:
    """Try to make the job disagree with `serial`, and explain if it does.

    `serial` takes a list of records and returns {key: result}. The job is run on small
    partitions drawn from `records`, each time under a dozen seeded schedules.
    """
    if not (records := list(records)):
        raise InputIndependentFailure("`records` is empty, so there is nothing to run the job on.")
    functions = {role: getattr(job, role) for role in ("mapper", "reducer", "combiner")}
    if job.partitioner is not stable_partitioner:
        functions["partitioner"] = job.partitioner
    answers: Any = {r: Answer(f, own_work=False) for r, f in functions.items() if f is not None}
    job = Job(**answers, reducers=job.reducers)
    trial = JobTrial(lambda *how: trace_of(job, *how).result, Answer(serial, own_work=False))
    splits = replace(trial, seed=seed).verify(record_splits(records, 40, seed))
    return f"equal to serial on {splits} splits, each under {SEEDS} seeded schedules."


def record_splits(records: list[Any], count: int, seed: int) -> Iterator[Split]:
    """Yield cases for a job. Here it is the schedule that reorders things, and not the split."""
    return (Split(split.partitions) for split in varied_splits(records, count, seed))


def trace_of(job: Job, partitions: Partitions, schedule: Schedule = CALM) -> Trace:
    """Run a job of answers. The engine, and so every counter, is on the trusted side."""
    try:
        return run_job(job, partitions, schedule, keep_steps=False)
    except JobFailed as failure:
        if isinstance(failure.__cause__, CheckFailed):
            raise failure.__cause__ from None
        error = failure.__cause__  # the engine's own, about what an answer gave it
        got = f"{type(error).__name__}: {error}" if error else failure.reason
        raise CheckFailed("The job failed.", got=got) from None


@dataclass
class JobTrial:
    run: Callable[[Partitions, Schedule], Any]
    serial: Serial
    rule: str = "Even with nothing going wrong, the job must give the serial result."
    section: str = Section.COMBINER_RUNS
    legend: str = ""
    mistakes: list[Mistake] = field(default_factory=list)
    seed: int | None = 0  # None for the calm schedule alone

    def verify(self, cases: Iterable[Split]) -> int:
        return search(cases, self._examine, self._explain, self.mistakes)

    def _seeds(self) -> range:
        start = (self.seed or 0) % 1000  # a class's private seed must not be shown
        return range(start, start + SEEDS)

    def _schedules(self) -> list[Schedule]:
        if self.seed is None:
            return [CALM]
        # The last two are too important to leave to chance.
        return [CALM, *map(Schedule, self._seeds()), Schedule(combines=0), Schedule(combines=2)]

    def _examine(self, split: Split) -> None:
        if found := self._first_failing_schedule(split, self._schedules()):
            schedule, failure = found
            raise failure if schedule == CALM else failure.revised(steps=_replay(schedule))

    def _first_failing_schedule(
        self, split: Split, schedules: list[Schedule]
    ) -> tuple[Schedule, CheckFailed] | None:
        expected = plain(self.serial(copy.deepcopy(split.rows)))
        for schedule in schedules:
            try:
                actual = plain(self.run(split.partitions, schedule))
            except CheckFailed as failure:
                return schedule, failure
            if not same(expected, actual):
                headline = "The result differs from the serial one."
                return schedule, CheckFailed(headline, *contrast(expected, actual), result=actual)
        return None

    def _explain(self, split: Split, failure: CheckFailed, fitting: list[Mistake]) -> CheckFailed:
        if failure.finding.steps:
            failure, (rule, cause) = self._mildest_failure(split) or (failure, _RETRIES)
            failure = failure.revised(rule=rule, cause=first(fitting) or cause)
        else:
            is_combiners = not self._first_failing_schedule(split, [Schedule(combines=0)])
            cause_if_calm = first(fitting) or (_THE_COMBINER if is_combiners else None)
            failure = failure.completed(rule=self.rule, section=self.section, cause=cause_if_calm)
        return failure.completed(input=describe_split(split, self.legend))

    def _mildest_failure(self, split: Split) -> tuple[CheckFailed, tuple[str, Mistake]] | None:
        """Allow one liberty after another, and see which is the first to break the job."""
        any_order = [Schedule(seed, combines=1, faults={}) for seed in self._seeds()]
        any_combining = [Schedule(seed, faults={}) for seed in self._seeds()]
        for schedules, verdict in (
            (any_order, _ANY_ORDER),
            ([Schedule(combines=0)], _NO_COMBINER),
            ([*any_combining, Schedule(combines=2)], _MORE_COMBINING),
        ):
            if found := self._first_failing_schedule(split, schedules):
                return found[1].revised(steps=_replay(found[0])), verdict
        return None


def _replay(schedule: Schedule) -> list[str]:
    return [f"  replay with:  {schedule}"]


_THE_COMBINER = Mistake(
    "The job is right when the combiner is skipped. So the combiner drops something, or returns "
    "values of another shape than it was given.",
    section=Section.COMBINER_RUNS,
)
_ANY_ORDER = (
    "Values may arrive in any order, and here the order matters.",
    Mistake(
        "The job counts on which value comes first, or breaks a tie by it.",
        section=Section.SCHEDULES,
    ),
)
_NO_COMBINER = (
    "The combiner may not run at all, and this job needs it.",
    Mistake(
        "The reducer must be able to do it all from the mapper's own values. So give those the "
        "same shape and meaning as the combiner's, and leave no step to the combiner alone.",
        section=Section.COMBINER_RUNS,
    ),
)
_MORE_COMBINING = (
    "The combiner may run again on its own output, or on only some of a key's values.",
    Mistake(
        "The combiner or the reducer takes each value for one record, or the combiner finishes "
        "too early. A value may already stand for many records.",
        section=Section.COMBINER_RUNS,
    ),
)
_RETRIES = (
    "A task may run twice, and must give the same output both times.",
    Mistake(
        "Something uses `random`, the clock, or a variable that outlives the call.",
        section=Section.SCHEDULES,
    ),
)
