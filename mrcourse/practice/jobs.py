"""Problems in which the learner writes a job, or mends one."""

import functools
from dataclasses import replace

from mrcourse.checks import Answer, Mistake, Section, Split, budget, check
from mrcourse.checks.jobs import JobTrial, runner_of, trace_of
from mrcourse.engine import Job, split_into
from mrcourse.practice import cases, solutions, wording
from mrcourse.practice.flaws import Flaw
from mrcourse.practice.mistakes import likely_mistakes
from mrcourse.practice.problem import Problem, Test
from mrcourse.practice.question import Question

COMBINER_LESSON = 7
MAP_TASKS = 4
SPARE_BYTES = 200  # larger counts and sums take a few more digits
_PLAIN = (
    "The mapper takes one trip, and returns a list of `(key, value)` pairs, which may be empty. "
    "The reducer takes a key and the list of its values, and returns that key's result."
)
_COMBINING = (
    "The mapper and the combiner each return a list of `(key, value)` pairs, and the reducer "
    "returns one key's result. The job must be right under every schedule. When the combiner runs "
    "once, a map task may send only one pair for each key, and its value must not grow with the "
    "number of trips."
)


def job_problem(question: Question, seed: int, lesson: int) -> Problem:
    has_combiner = lesson >= COMBINER_LESSON
    combiner = ["combiner(key, values)"] if has_combiner else []
    opening = wording.wanted(question, "Write a job that finds")
    advice = question.fill(question.measure.hint)
    shape = "A combiner's output must look like its input, so the mapper emits a partial too."
    code = solutions.job_code(question, has_combiner)
    return Problem(
        title="Write a job",
        prompt=_prompt(question, seed, opening, has_combiner)
        + " What the values look like is for you to decide.",
        stub=solutions.stub(question, "mapper(trip)", *combiner, "reducer(key, values)"),
        tests=_tests(question, has_combiner),
        hints=[
            "For a trip that does not count, the mapper returns `[]`. For the others, what must "
            "the reducer know?",
            f"{advice} {shape}" if has_combiner else advice,
            f"The value that the mapper emits can be `{code.value}`.",
        ],
        solution=str(code),
        explanation=f"{advice} {shape}" if has_combiner else advice,
    )


def mend_problem(question: Question, seed: int, lesson: int, flaw: Flaw) -> Problem:
    has_combiner = lesson >= COMBINER_LESSON
    purpose = wording.wanted(question, "A colleague has written a job to find")
    opening = f"{purpose} Her job has one mistake. Find it and mend it."
    code = solutions.job_code(question, has_combiner)
    return Problem(
        title="Mend a job",
        prompt=_prompt(question, seed, opening, has_combiner)
        + " Read the code first, and try to see the mistake before you run it.",
        stub=str(flaw.plant(code, question)),
        tests=_tests(question, has_combiner),
        hints=["Run the tests, and follow the smallest case through the code by hand.", flaw.hint],
        solution=str(code),
        explanation=question.fill(flaw.explanation),
    )


@check
def equals_serial(question: Question, mapper: Answer, reducer: Answer, seed: int) -> str:
    _verify_calm(question, Job(mapper, reducer), seed)
    return "equal to serial on every input tried."


@check
def right_on_any_schedule(
    question: Question, mapper: Answer, combiner: Answer, reducer: Answer, seed: int
) -> str:
    job = Job(mapper, reducer, combiner, reducers=2)
    _verify_calm(question, job, seed)
    replace(_trial(question, job), seed=seed).verify(_unordered(question, 16, seed))
    return "equal to serial under every schedule tried."


@check
def within_budget(question: Question, mapper: Answer, combiner: Answer, reducer: Answer) -> str:
    job, traces = Job(mapper, reducer.elsewhere(), combiner), []
    for count in (100, 1000):
        rows = cases.many_trips(question, count)
        traces.append(trace_of(job, split_into(rows, MAP_TASKS)))
        budget.verify_large(question.serial(rows), traces[-1].result)
    small, large = traces
    budget.verify_budget(
        "pairs shuffled, one for each key from each map task",
        large.shuffled,
        MAP_TASKS * len(large.result),
        Mistake("The combiner returns more than one pair.", section=Section.SHUFFLE_COST),
    )
    budget.verify_bytes_do_not_grow(small, large, SPARE_BYTES, "trip", "trips")
    return "one small pair for each key from each map task."


def _verify_calm(question: Question, job: Job, seed: int) -> None:
    long = Split([cases.many_trips(question, 30)])
    splits = [*cases.single_trips(question), *_unordered(question, 60, seed), long]
    mistakes = likely_mistakes(
        question,
        lambda split: trace_of(job, split.partitions).result,
        has_combiner=bool(job.combiner),
    )
    replace(_trial(question, job), mistakes=mistakes).verify(splits)


def _trial(question: Question, job: Job) -> JobTrial:
    return JobTrial(
        runner_of(job),
        question.serial,
        rule="The job must give the serial result.",
        section=Section.COMBINER_RUNS if job.combiner else Section.WHOLE_JOB,
        legend=wording.legend(question),
        seed=None,
    )


def _unordered(question: Question, count: int, seed: int) -> list[Split]:
    """Make cases with no order of arrival. In a job it is the schedule that reorders things."""
    return [Split(split.partitions) for split in cases.mixed_trips(question, count, seed)]


def _tests(question: Question, has_combiner: bool) -> dict[str, Test]:
    if not has_combiner:
        return {
            "equals_serial": Test(functools.partial(equals_serial, question), "mapper, reducer")
        }
    functions = "mapper, combiner, reducer"
    return {
        "equals_serial": Test(functools.partial(right_on_any_schedule, question), functions),
        "within_budget": Test(functools.partial(within_budget, question), functions),
    }


def _prompt(question: Question, seed: int, opening: str, has_combiner: bool) -> str:
    rules, example = wording.bullets(wording.rules(question)), wording.example(question)
    task = _COMBINING if has_combiner else _PLAIN
    opening = f"{wording.story(question, seed)} {opening}"
    return "\n\n".join([opening, wording.record(question), rules, example, task])
