"""Problems in which the learner writes a secondary sort, for a statistic that depends on order."""

import builtins
import functools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Function, Mistake, Section, Split, budget, check
from mrcourse.checks.jobs import JobTrial, runner_of, trace_of
from mrcourse.engine import Job, split_into
from mrcourse.practice import cases, solutions, wording
from mrcourse.practice.mistakes import likely_mistakes
from mrcourse.practice.orders import PLACES, OrderedQuestion
from mrcourse.practice.problem import Problem, Test

REDUCERS = 3
_FUNCTIONS = "mapper, partitioner, group_by, reducer"
_JOB = "Job(mapper, reducer, partitioner=partitioner, reducers=3, group_by=group_by, streams=True)"
_TASK = (
    "The mapper returns a list of `(key, value)` pairs, and you decide what they look like. "
    "`group_by` returns a key's group. The partitioner returns a number below `reducers`, the same "
    "in every process, and must not send everything to one reducer. The reducer returns a group's "
    "result. It gets the values as a stream, and may hold only a few of them at a time."
)
_ONE_LOOP = (
    "A group may not fit in memory. Let the shuffle sort it, and read it in one loop that keeps a "
    "few numbers and builds no list."
)
_PLAN = (
    "The shuffle sorts keys, and never values. So the key begins with the group, and goes on with "
    "what decides the order. The partitioner and `group_by` look at the group alone."
)


def sort_problem(ordered: OrderedQuestion, seed: int) -> Problem:
    question, order = ordered.question, ordered.order
    given = "\n\n".join(filter(None, ["from workers.hashing import stable_hash", order.given]))
    functions = _solution(ordered)
    advice = f"{_PLAN} {order.hint}".strip(), question.fill(question.measure.stream_hint)
    return Problem(
        title="Write a secondary sort",
        prompt=_prompt(ordered, seed),
        stub=solutions.cell(
            given, *(solutions.function(f, solutions.UNWRITTEN) for f in functions)
        ),
        tests={
            "equals_serial": Test(functools.partial(equals_serial, ordered), _FUNCTIONS),
            "within_budget": Test(functools.partial(within_budget, ordered), _FUNCTIONS),
        },
        hints=[*advice, f"The mapper can emit `{_pair(ordered)}`, and the group is then `key[0]`."],
        solution=solutions.cell(given, *(solutions.function(f, *functions[f]) for f in functions)),
        explanation=" ".join(advice),
        trial=f"{wording.assignment('example', _example(ordered))}\njob = {_JOB}\n"
        "run_job(job, [example[:3], example[3:]]).result",
    )


@check
def equals_serial(
    ordered: OrderedQuestion,
    mapper: Answer,
    partitioner: Answer,
    group_by: Answer,
    reducer: Answer,
    seed: int,
) -> str:
    job = _job(mapper, partitioner, group_by, reducer)
    question, rng = ordered.question, random.Random(seed)
    mixed = [*cases.mixed_trips(question, 30, seed), *cases.long_groups(question, 12, rng)]
    splits = [ordered.shuffled(split, rng) for split in [*cases.single_trips(question), *mixed]]
    trial = JobTrial(
        runner_of(job),
        ordered.serial,
        rule="The job must give the serial result.",
        section=Section.SECONDARY_SORT,
        legend=f"each trip as ({', '.join(ordered.fields)})",
        seed=None,
        regroups=True,
    )
    replace(trial, mistakes=list(_mistakes(ordered, job))).verify(splits)
    replace(trial, seed=seed).verify(splits[-2:])
    _verify_partitioner(ordered, job)
    return "equal to serial on every input tried, in whatever order it arrived."


@check
def within_budget(
    ordered: OrderedQuestion, mapper: Answer, partitioner: Answer, group_by: Answer, reducer: Answer
) -> str:
    job, rng = _job(mapper, partitioner, group_by, reducer), random.Random(0)
    few = [_edge_trips(ordered), *cases.long_groups(ordered.question, 6, rng)]
    many = ordered.shuffled(Split(split_into(cases.many_trips(ordered.question, 3000), 4)), rng)
    for trips in [*(ordered.shuffled(split, rng) for split in few), many]:
        results = trace_of(job, trips.partitions).result
        budget.verify_large(ordered.serial(trips), results)
    listing = replace(job, reducer=lambda _, values: list(values))
    streams = trace_of(listing, many.partitions).result
    group, values = max(streams.items(), key=lambda stream: len(stream[1]))
    budget.verify_little_is_held(reducer.elsewhere(), group, values, results[group], _ONE_LOOP)
    return "the reducer holds only a few items, however long its stream."


def with_other_hashes(partitioner: Function, calls: list[tuple[Any, int]]) -> list[Any]:
    """Change `hash` as a new process would, which could not import a notebook's function."""
    usual = builtins.hash
    builtins.hash = lambda value: usual(value) + (0 if isinstance(value, int) else 1)
    try:
        return [partitioner(*call) for call in calls]
    finally:
        builtins.hash = usual


def _job(mapper: Answer, partitioner: Answer, group_by: Answer, reducer: Answer) -> Job:
    partitioner = Answer(partitioner, own_work=False)  # it may build on `stable_partitioner`
    return Job(mapper, reducer, None, partitioner, REDUCERS, group_by, streams=True)


def _edge_trips(ordered: OrderedQuestion) -> Split:
    """Put every group, and both sides of every boundary, into one partition."""
    return Split([[trip for [trip] in cases.single_trips(ordered.question)]])


def _verify_partitioner(ordered: OrderedQuestion, job: Job) -> None:
    """Try it on every group, also with other numbers of reducers."""
    trips = ordered.placed(_edge_trips(ordered), PLACES).rows
    traces = [trace_of(replace(job, reducers=count), [trips]) for count in (2, 3, 5, 7)]
    if all(max(trace.loads) == trace.shuffled for trace in traces):
        raise CheckFailed(
            "The result is right, but one reducer does all the work.",
            rule="The partitioner must spread the groups over the reducers.",
            section=Section.PARTITIONER,
        )
    partitioner = Answer(job.partitioner, own_work=False)
    calls = [(key, REDUCERS) for trip in trips for key, _ in job.mapper(trip)]
    if partitioner.each(calls) != partitioner.through(with_other_hashes, calls):
        raise CheckFailed(
            "The result is right in one process, but would not be in several.",
            rule="The partitioner must give a group the same reducer every time, in every process.",
            advice="Python's `hash` of text changes from process to process. Use `stable_hash`.",
            section=Section.PARTITIONER,
        )


def _mistakes(ordered: OrderedQuestion, job: Job) -> Iterator[Mistake]:
    question = ordered.question

    def by(key: Callable[..., Any]) -> Callable[[Split], Any]:
        return lambda split: question.serial(ordered.sorted_by(key, split))

    def in_order(gives: Callable[[Any], Any]) -> Callable[[Split], Any]:
        return lambda split: gives(Split([ordered.in_order(split)]))

    def result_in_order(split: Split) -> Any:
        return trace_of(job, ordered.placed(split, PLACES).partitions).result

    yield Mistake(
        "The trips were taken as they arrived. Only what is in the key is sorted.", by(lambda *_: 0)
    )
    yield Mistake(
        f"The order is backwards. {ordered.order.hint}".strip(),
        lambda split: question.serial(ordered.in_order(split)[::-1]),
    )
    if "day" in ordered.order.fields:
        yield Mistake(
            'The days were sorted by the alphabet, from "Fri" to "Wed".', by(lambda *f: f)
        )
        yield Mistake("The trips were sorted by the minute alone.", by(lambda _, minute: minute))
    for mistake in likely_mistakes(question, result_in_order):
        yield mistake.giving(in_order(mistake.gives)) if mistake.gives else mistake


def _pair(ordered: OrderedQuestion) -> str:
    return f"((group, {ordered.order.code}), {ordered.question.field})"


def _solution(ordered: OrderedQuestion) -> dict[str, list[str]]:
    """Map each function's signature to its lines."""
    question = ordered.question
    assert question.key
    return {
        "mapper(trip)": [
            f"{', '.join(ordered.fields)} = trip",
            solutions.missing_guard(question, "return []"),
            solutions.filter_guard(question, "return []"),
            f"group = {question.key.code}",
            f"return [{_pair(ordered)}]",
        ],
        "partitioner(key, reducers)": ["return stable_hash(key[0]) % reducers"],
        "group_by(key)": ["return key[0]"],
        "reducer(group, values)": [question.fill(question.measure.streamed)],
    }


def _example(ordered: OrderedQuestion) -> list[Any]:
    """Add two trips to the usual example, so that one group is long enough to have an order."""
    question, rows = ordered.question, wording.example_rows(ordered.question)
    values = (question.limit + steps * question.amount.limits.step for steps in (2, 0))
    more = [question.row(question.trip(rows[0]) | {question.field: value}) for value in values]
    places = [6100, 3300, 450, 1900, 7000, 9200, 4800, 8500, 5500]
    return ordered.placed(Split([rows + more]), places).rows


def _prompt(ordered: OrderedQuestion, seed: int) -> str:
    question, order, rows = ordered.question, ordered.order, _example(ordered)
    ties = " and ".join(f"`{field}`" for field in order.fields)
    rules = [
        *wording.rules(question, key="group"),
        f"Within a group, take the trips {order.words}. No two have the same {ties}.",
    ]
    groups = wording.literal(question.groups(ordered.in_order(rows)))
    listing = wording.listing(rows, lambda row: question.counted(ordered.in_order([row])))
    return "\n\n".join(
        [
            f"{wording.story(question, seed)} {wording.wanted(question, 'Write a job that finds')}",
            wording.record(question, order.fields),
            wording.bullets(rules),
            f"For example, these trips\n\n{listing}\n\nput their {question.amount.noun}s in the "
            f"order `{groups}`, and give "
            f"`{wording.literal(ordered.serial(rows))}`.",
            f"Write the four functions of\n\n{wording.python(_JOB)}",
            _TASK,
        ]
    )
