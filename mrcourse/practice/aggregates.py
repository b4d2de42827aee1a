"""Problems in which the learner writes an aggregate."""

import functools
from dataclasses import replace

from mrcourse.checks import (
    Aggregate,
    Answer,
    Mistake,
    Section,
    Split,
    budget,
    check,
    compare,
    mistakes,
)
from mrcourse.practice import cases, solutions, wording
from mrcourse.practice.measures import SUM
from mrcourse.practice.mistakes import likely_mistakes
from mrcourse.practice.problem import Problem, Test
from mrcourse.practice.question import Question

LAWS_LESSON = 5
SPARE_BYTES = 100  # larger counts and sums take a few more digits
FIRST_HINT = "Start with `partial`. Loop over the trips, and pass over those that do not count."


def total_problem(question: Question, seed: int) -> Problem:
    """Ask for a partial and a merge, which is all that the first lessons know of."""
    task = (
        "The trips are stored in partitions, and each is a list of trips, which may be empty. "
        "Write `partial`, which returns the result for one partition, and `merge`, which makes "
        "one partial out of two."
    )
    return Problem(
        title="Add up the partitions",
        prompt=_prompt(question, seed, task),
        stub=solutions.stub(question, "partial(trips)", "merge(left, right)"),
        tests={"equals_serial": Test(functools.partial(adds_up, question), "partial, merge")},
        hints=[FIRST_HINT, question.fill(question.measure.hint)],
        solution=solutions.total_code(question),
        explanation="Each trip adds its own part to the result, whichever partition it lies in. "
        "So partials merge by adding, and an empty partition gives 0.",
    )


def aggregate_problem(question: Question, seed: int, lesson: int) -> Problem:
    functions = "partial, merge, finish"
    write = solutions.keyed_aggregate_code if question.key else solutions.aggregate_code
    return Problem(
        title="Write an aggregate" if lesson >= LAWS_LESSON else "Merge by key",
        prompt=_prompt(question, seed, _task(question)),
        stub=solutions.stub(question, "partial(trips)", "merge(left, right)", "finish(whole)"),
        tests={
            "equals_serial": Test(functools.partial(equals_serial, question, lesson), functions),
            "stays_small": Test(functools.partial(stays_small, question), functions),
        },
        hints=[FIRST_HINT, question.fill(question.measure.hint), _hint_on_nothing(question)],
        solution=write(question),
        explanation=f"{question.fill(question.measure.hint)} {_hint_on_nothing(question)}",
    )


@check
def adds_up(question: Question, partial: Answer, merge: Answer, seed: int) -> str:
    def result_of_partition(place: int, split: Split) -> int:
        return question.serial(split.partitions[place])

    compare(
        [Split(split.partitions) for split in splits_for(question, seed)],
        answer=lambda split: functools.reduce(merge, partial.map(split.partitions)),
        definition=question.serial,
        rule="A partial is the result of its partition. Merging two gives the result of both.",
        legend=wording.legend(question),
        mistakes=[
            *likely_mistakes(question, lambda split: partial(split.rows)),
            mistakes.FIRST_ONLY.giving(functools.partial(result_of_partition, 0)),
            mistakes.LAST_ONLY.giving(functools.partial(result_of_partition, -1)),
        ],
    )
    return "the same result however the trips are split."


@check
def equals_serial(
    question: Question, lesson: int, partial: Answer, merge: Answer, finish: Answer, seed: int
) -> str:
    Aggregate(
        partial,
        merge,
        finish,
        question.serial,
        likely_mistakes(question, lambda split: finish(partial(split.rows))),
        legend=wording.legend(question),
        laws_taught=lesson >= LAWS_LESSON,
    ).verify(splits_for(question, seed))
    return "equal to serial on every split tried."


@check
def stays_small(question: Question, partial: Answer, merge: Answer, finish: Answer) -> str:
    aggregate, sizes = Aggregate(partial, merge, finish, question.serial), []
    for count in (200, 2000):
        rows = cases.many_trips(question, count)
        partitions = [rows[start : start + 50] for start in range(0, count, 50)]
        whole = functools.reduce(merge, partial.map(partitions))
        sizes.append(budget.pickled_size(whole, "partial"))
        budget.verify_large(question.serial(rows), aggregate.result_elsewhere(whole, rows[0]))
    budget.verify_budget(
        "bytes in the partial of 2,000 trips, much as for 200",
        sizes[1],
        sizes[0] + SPARE_BYTES,
        Mistake("The partial grows with the number of trips.", section=Section.PARTIALS),
    )
    return "ten times the trips make the partial no larger."


def splits_for(question: Question, seed: int) -> list[Split]:
    splits = [*cases.single_trips(question), *cases.mixed_trips(question, 160, seed)]
    if question.measure.needs_order:
        return [replace(split, arrival=()) for split in splits]
    return splits


def _prompt(question: Question, seed: int, task: str) -> str:
    opening = f"{wording.story(question, seed)} {wording.wanted(question, 'Find')}"
    rules = wording.bullets(wording.rules(question))
    return "\n\n".join([opening, wording.record(question), rules, wording.example(question), task])


def _task(question: Question) -> str:
    result = "a dictionary from each key to its result" if question.key else "the result"
    order = (
        "These are one taxi's trips in order of time, and a trip that does not count is passed "
        "over as if it were not there. Partials may be merged in any grouping, but `left` always "
        "comes just before `right`."
        if question.measure.needs_order
        else "Partials may be merged in any order."
    )
    return (
        "Write three functions. `partial` takes one partition, a list of trips that may be empty. "
        "`merge` makes one partial of two, and leaves both as they were. `finish` turns the last "
        f"partial into {result}.\n\n{order} What a partial holds is for you to decide, but it "
        "must not grow with the number of trips."
    )


def _hint_on_nothing(question: Question) -> str:
    if question.key:
        return (
            "A partial can be a dictionary with an entry for each key. A key may be absent from "
            "either side of a merge."
        )
    if question.measure.carrier is SUM:
        return "A partition may have no trip that counts. Its partial is then 0."
    return (
        "A partition may have no trip that counts. Its partial can be `None`, if `merge` then "
        "returns the other side."
    )
