"""Check a job of the record-level engine against serial, under many schedules."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from mrcourse.checks import wrong_steps
from mrcourse.checks.answer import Answer
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake, first
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.mistakes import Serial
from mrcourse.checks.running import check
from mrcourse.checks.runs import Run, calls_of
from mrcourse.checks.search import rows_of, search
from mrcourse.checks.splits import Split, describe_split, varied_splits
from mrcourse.checks.values import contrast, plain, same
from mrcourse.engine import Job, JobFailed, Schedule, Trace, run_job, stable_partitioner
from mrcourse.engine.records.schedule import CALM

Partitions = list[list[Any]]
Runner = Callable[[Partitions, Schedule], Any]
ROLES = ("mapper", "reducer", "combiner")
SEEDS = 12  # for each case


@check
def check_job(job: Job, *, serial: Answer, records: Iterable[Any], seed: int = 0) -> str:
    """Try to make the job disagree with `serial`, and explain if it does.

    `serial` takes a list of records and returns {key: result}. The job is run on small
    partitions drawn from `records`, each time under a dozen seeded schedules.
    """
    if not (records := list(records)):
        raise InputIndependentFailure("`records` is empty, so there is nothing to run the job on.")
    functions = {role: getattr(job, role) for role in ROLES}
    if job.partitioner is not stable_partitioner:
        functions["partitioner"] = job.partitioner
    functions["group_by"] = job.group_by
    answers: Any = {r: Answer.in_role(r, f) for r, f in functions.items() if f is not None}
    job = replace(job, **answers)
    serial = Answer(serial, own_work=False)
    serial.is_reference = True
    trial = JobTrial(runner_of(job), serial, seed=seed, regroups=bool(job.group_by))
    splits = trial.verify(record_splits(records, 40, seed))
    return f"equal to serial on {splits} splits, each under {SEEDS} seeded schedules."


def record_splits(records: list[Any], count: int, seed: int) -> Iterator[Split]:
    """Yield cases for a job. Here it is the schedule that reorders things, and not the split."""
    return (Split(split.partitions) for split in varied_splits(records, count, seed))


def trace_of(job: Job, partitions: Partitions, schedule: Schedule = CALM) -> Trace:
    """Run a job of answers. The engine, and so every counter, is on the trusted side."""
    for role in ROLES:
        if isinstance(answer := getattr(job, role), Answer):
            answer.role = role
    try:
        return run_job(job, partitions, schedule, keep_steps=False)
    except JobFailed as failure:
        if isinstance(failure.__cause__, CheckFailed):
            raise failure.__cause__ from None
        error = failure.__cause__  # the engine's own, about what an answer gave it
        got = f"{type(error).__name__}: {error}" if error else failure.reason
        raise CheckFailed("The job failed.", got=got) from None


def runner_of(job: Job) -> Runner:
    """Return the `run` of a `JobTrial` that judges the job's result as it is."""
    return lambda partitions, schedule: trace_of(job, partitions, schedule).result


@dataclass
class JobTrial:
    """Hold a job against its serial definition, on each case and under many schedules."""

    run: Runner
    serial: Serial
    rule: str = "Even with nothing going wrong, the job must give the serial result."
    section: str = Section.COMBINER_RUNS
    legend: str = ""
    mistakes: list[Mistake] = field(default_factory=list)
    seed: int | None = 0  # None for the calm schedule alone
    regroups: bool = False  # the job has a `group_by`

    def verify(self, cases: Iterable[Split]) -> int:
        cases = list(cases)
        return search(cases, self._examine, functools.partial(self._explain, cases), self.mistakes)

    def _seeds(self) -> range:
        start = (self.seed or 0) % 1000  # a class's private seed must not be shown
        return range(start, start + SEEDS)

    def _schedules(self) -> list[Schedule]:
        if self.seed is None:
            return [CALM]
        # The last two are too important to leave to chance.
        return [CALM, *map(Schedule, self._seeds()), Schedule(combines=0), Schedule(combines=2)]

    def _examine(self, split: Split) -> Any:
        if found := self._first_failing_schedule(split, self._schedules()):
            raise found[1]
        return plain(self.serial(copy.deepcopy(split.rows)))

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

    def _explain(
        self, cases: list[Split], split: Split, failure: CheckFailed, confirmed: list[Mistake]
    ) -> CheckFailed:
        schedule, failure = self._mildest_failure(split) or (CALM, failure)
        calls = calls_of(lambda: self.run(split.partitions, schedule))
        uncombined = [Schedule(seed, combines=0, faults={}) for seed in (None, *self._seeds())]
        has_combiner = any(call.answer.role == "combiner" for call in calls)
        is_combiners = has_combiner and not self._first_failing_schedule(split, uncombined)
        fault = wrong_steps.in_job(
            self.serial,
            split.rows,
            calls,
            failure.result,
            rows_of(cases),
            blame_combiner=is_combiners,
            regroups=self.regroups,
        )
        lines = describe_split(split, self.legend)
        lines += [] if schedule == CALM else [f"  replay with:  {schedule}"]
        failure.run = Run(calls, fault)
        # The known mistakes are all made on the calm schedule, and say nothing of any other.
        cause = first(confirmed) if schedule == CALM else None
        return failure.completed(input=lines, rule=self.rule, section=self.section, cause=cause)

    def _mildest_failure(self, split: Split) -> tuple[Schedule, CheckFailed] | None:
        """Let the schedule vary more and more, and return the first that breaks the job."""
        any_order = [Schedule(seed, combines=1, faults={}) for seed in self._seeds()]
        any_combining = [Schedule(seed, faults={}) for seed in self._seeds()]
        for schedules, rule, section in (
            ([CALM], "", ""),
            (any_order, _ANY_ORDER, Section.SCHEDULES),
            ([Schedule(combines=0)], _NO_COMBINER, Section.COMBINER_RUNS),
            ([Schedule(combines=2), *any_combining], _MORE_COMBINING, Section.COMBINER_RUNS),
            (self._schedules(), _ANY_SCHEDULE, Section.SCHEDULES),
        ):
            if found := self._first_failing_schedule(split, schedules):
                return found[0], found[1].completed(rule=rule, section=section)
        return None


_ANY_ORDER = "Values may arrive in any order, and here the order matters."
_NO_COMBINER = (
    "The combiner may not run at all, and this job needs it. The reducer must be able to do it "
    "all from the mapper's own values."
)
_MORE_COMBINING = (
    "The combiner may run again on its own output, or on only some of a key's values. So a value "
    "may already stand for many records."
)
_ANY_SCHEDULE = "The result must be the same in any order, and when a task runs twice."
