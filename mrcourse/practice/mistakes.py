"""Ways to misread a question. Each is named only if it gives the learner's own results."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mrcourse.checks import CheckFailed, Mistake, Split, plain, same
from mrcourse.practice import cases
from mrcourse.practice.question import Filter, Question
from mrcourse.practice.trips import AMOUNTS


def misreadings(question: Question, result_of: Callable[[list[Any]], Any]) -> list[Mistake]:
    """List the mistakes that give the learner's result on every one of many inputs.

    Failures alone would not do: a wrong threshold fails just where a forgotten filter would.
    """
    splits = [*cases.single_trips(question), *cases.mixed_trips(question, 16, seed=0)]
    inputs = [Split([split.rows]) for split in splits]
    try:
        results = [plain(result_of(split.rows)) for split in inputs]
    except CheckFailed:  # the check itself will meet this error, and explain it
        return []
    known = [
        *_of_the_filter(question),
        *_of_missing_values(question),
        *_of_the_statistic(question),
        *_of_the_key(question),
    ]
    return [m for m in known if m.gives and all(map(same, map(m.gives, inputs), results))]


def _of_the_filter(question: Question) -> Iterator[Mistake]:
    wanted = question.filter
    exactly = f"exactly {wanted.threshold} {AMOUNTS[wanted.field].unit}"
    verdict = "count" if wanted.keeps(wanted.threshold) else "do not count"
    keep_all = Filter(wanted.field, "at least", min(AMOUNTS[wanted.field].edges))
    for cause, other in (
        (
            f"The filter is wrong at its boundary: trips "
            f"{AMOUNTS[wanted.field].clause.format(exactly)} {verdict}.",
            wanted.nearly(),
        ),
        (f"Every trip was counted, and only those {wanted.words} should be.", keep_all),
        ("The filter is the wrong way round: it drops the trips that count.", wanted.opposite()),
    ):
        yield Mistake(cause, replace(question, filter=other).serial)


def _of_missing_values(question: Question) -> Iterator[Mistake]:
    def without_zeros(split: Split) -> Any:
        return question.serial(row for row in split if question.trip(row)[question.field] != 0)

    def without_negatives(split: Split) -> Any:
        rows = (row for row in split if (question.trip(row)[question.field] or 0) >= 0)
        return question.serial(rows)

    yield Mistake(
        question.fill("A {noun} of 0 was left out. `if not {x}` is true of 0 as well as of None."),
        without_zeros,
    )
    yield Mistake(question.fill("Negative {noun}s were left out. They count."), without_negatives)
    if question.missing == "skip":
        cause = "A missing {noun} was taken as 0. Here such a trip is left out."
        yield Mistake(question.fill(cause), replace(question, missing="zero").serial)
    if question.missing == "zero":
        cause = "A trip with a missing {noun} was left out. Here its {noun} is taken as 0."
        yield Mistake(question.fill(cause), replace(question, missing="skip").serial)


def _of_the_statistic(question: Question) -> Iterator[Mistake]:
    def without_repeats(split: Split) -> Any:
        kept = (row for row in split if question.counted([row]))
        unique = {(question.key_of(row), *question.counted([row])): row for row in kept}
        return question.serial(unique.values())

    def rounded_down(split: Split) -> Any:
        result = question.serial(split)
        if question.key:
            return {key: value // 1 for key, value in result.items()}
        return result and result // 1

    yield Mistake("Repeats were dropped. Two trips with equal values both count.", without_repeats)
    yield Mistake("The result was rounded down, as `//` does. Divide with `/`.", rounded_down)
    if question.statistic in ("count over", "share over", "majority"):
        cause = "A {noun} of exactly {amount} is not above {amount}."
        yield Mistake(question.fill(cause), replace(question, limit=question.limit - 1).serial)


def _of_the_key(question: Question) -> Iterator[Mistake]:
    if question.key and (slip := question.key.slip):
        yield Mistake(slip.cause, replace(question, key=replace(question.key, of=slip.of)).serial)
