"""Problems in which the learner says what class a statistic is in, and gives the evidence."""

import functools
from itertools import combinations, combinations_with_replacement, product
from typing import Any

from mrcourse.checks import Aggregate, Answer, check, evidence, show
from mrcourse.practice import cases, solutions, wording
from mrcourse.practice.aggregates import splits_for
from mrcourse.practice.mistakes import likely_mistakes
from mrcourse.practice.problem import Problem, Test
from mrcourse.practice.question import Question

_TASK = """\
Write `partial`, `merge` and `finish`. They must give the serial result on any split and in any \
order, and a value that repeats may raise a count, but take no more room than that. Then let \
`claim` return the class. The checker tests your evidence, so a guess earns nothing.

| You return | It means | Your evidence |
|:--|:--|:--|
| `Claim("A")` | finished results merge | a partial that holds nothing but its partition's result |
| `Claim("B", (first, second))` | they do not, but a bounded partial does | a witness, and a \
partial that stops growing |
| `Claim("C", (first, second))` | an exact partial grows with the different values | a witness; \
the checker then looks for a value that could be forgotten |

A witness is two data sets whose results agree partition by partition, and differ overall. Each \
is a list of partitions, such as `[[10, 10], [40]]`."""
_CLASSES = {
    "A": "Two finished results are all that the merge needs, so this is class A.",
    "B": "The witness rules out class A, and a few numbers are enough, so this is class B.",
    "C": "The witness rules out class A, and no value can be forgotten, so this is class C.",
}


def classify_problem(question: Question, seed: int) -> Problem:
    functions, advice = "partial, merge, finish", question.fill(question.measure.hint)
    opening = (
        f"{wording.story(question, seed)} {wording.wanted(question, 'You are to find')} "
        "How cheaply can that be computed in parallel?"
    )
    data = (
        "We follow one zone, so a partition is a plain list with one value for each trip, and may "
        f"be empty. The value is {wording.meaning(question, question.field)}. There is no upper "
        "limit to it."
    )
    rules, example = wording.bullets(wording.rules(question)), wording.example(question)
    signatures = ("partial(values)", "merge(left, right)", "finish(whole)", "claim()")
    claim = solutions.function("claim()", *_claim_lines(question))
    return Problem(
        title="Classify a statistic",
        prompt="\n\n".join([opening, data, rules, example, _TASK]),
        stub=solutions.stub(question, *signatures),
        tests={
            "equals_serial": Test(functools.partial(equals_serial, question), functions),
            "claim_holds": Test(functools.partial(claim_holds, question), f"{functions}, claim"),
        },
        hints=[
            "Suppose that you knew only the results of two partitions. Could you work out the "
            "result of both together?",
            advice,
            "If there is a witness, a small one will do. Find two partitions with the same result, "
            "and a third that has a different effect on each. Use values that count.",
        ],
        solution=solutions.cell(solutions.aggregate_code(question), claim),
        explanation=f"{advice} {_CLASSES[question.measure.carrier.kind]}",
    )


@check
def equals_serial(
    question: Question, partial: Answer, merge: Answer, finish: Answer, seed: int
) -> str:
    _verified(question, partial, merge, finish, seed)
    return "equal to serial on every split tried, and repeated values take no room."


@check
def claim_holds(
    question: Question, partial: Answer, merge: Answer, finish: Answer, claim: Answer, seed: int
) -> str:
    claimed, statistic = claim(), _statistic(question)
    kind = evidence.kind_of(claimed)
    aggregate = _verified(question, partial, merge, finish, seed)
    return evidence.verify_claim(kind, claimed.witness, aggregate, statistic)


def _verified(
    question: Question, partial: Answer, merge: Answer, finish: Answer, seed: int
) -> Aggregate:
    mistakes = likely_mistakes(question, lambda split: finish(partial(split.rows)))
    aggregate = Aggregate(partial, merge, finish, question.serial, mistakes)
    aggregate.verify(splits_for(question, seed))
    evidence.verify_repeats_are_free(aggregate, _statistic(question))
    return aggregate


def _statistic(question: Question) -> evidence.Statistic:
    is_signed, may_be_missing = question.amount.can_be_negative, question.missing != "never"

    def in_domain(value: Any) -> bool:
        if value is None:
            return may_be_missing
        return type(value) is int and abs(value) < 10**15 and (is_signed or value >= 0)

    domain = "whole numbers" if is_signed else "whole numbers from 0 up"
    return evidence.Statistic(
        serial=question.serial,
        values=cases.measured_values(question),
        nth_value=lambda n: question.filter.threshold + 1 + 3 * n,  # every one of them counts
        in_domain=in_domain,
        domain=f"{domain}, or None" if may_be_missing else domain,
    )


def _claim_lines(question: Question) -> list[str]:
    if (kind := question.measure.carrier.kind) == "A":
        return ['return Claim("A")']
    lines = []
    for name, data in zip(("first", "second"), _witness(question), strict=True):
        by_partition = " and ".join(show(question.serial(rows)) for rows in data)
        overall = show(question.serial([*data[0], *data[1]]))
        lines.append(f"{name} = {data}  # by partition {by_partition}, overall {overall}")
    return [*lines, f'return Claim("{kind}", (first, second))']


def _witness(question: Question) -> tuple[list[list[int]], list[list[int]]]:
    """Find two partitions with one result, and a third that tells them apart."""
    limit, serial = question.limit, question.serial
    values = (limit, limit + 2, limit + 4, 2 * limit + 2, limit - 2)
    small = [list(rows) for n in (1, 2) for rows in combinations_with_replacement(values, n)]
    return next(
        ([one, third], [other, third])
        for (one, other), third in product(combinations(small, 2), small)
        if serial(one) == serial(other) and serial(one + third) != serial(other + third)
    )
