"""Checks for the learner's two comparisons: the report and the verdict."""

from itertools import product
from typing import Any

import numpy as np

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    check,
    contrast,
    is_number,
    plain,
    show,
    wrong_kind,
)

from . import pairs
from .pairs import Change, Rows


@check
def report_same_zones(compare: Answer, seed: int) -> str:
    def definition(serial: Rows, parallel: Rows) -> bool:
        return {row.zone for row in serial} == {row.zone for row in parallel}

    rule = "`same_zones` is True when both results list the same zones, in whatever order."
    _verify_report(compare, "same_zones", definition, rule, seed)
    return "`same_zones` notices a lost or an extra zone, and ignores order."


@check
def report_same_counts(compare: Answer, seed: int) -> str:
    def definition(serial: Rows, parallel: Rows) -> bool:
        return all(one.trips == other.trips for one, other in _shared(serial, parallel))

    rule = "`same_counts` is True when every zone that is in both has equal counts."
    _verify_report(compare, "same_counts", definition, rule, seed)
    return "`same_counts` compares exactly, zone by zone."


@check
def report_largest_gap(compare: Answer, seed: int) -> str:
    def definition(serial: Rows, parallel: Rows) -> float:
        return max(abs(one.mean - other.mean) for one, other in _shared(serial, parallel))

    rule = "`largest_gap` is the largest absolute difference of means, over the zones in both."
    _verify_report(compare, "largest_gap", definition, rule, seed)
    return "`largest_gap` finds the worst zone, in either direction."


def _shared(serial: Rows, parallel: Rows) -> list[Any]:
    return [(one, other) for one, other in product(serial, parallel) if one.zone == other.zone]


def _verify_report(answer: Answer, entry: str, definition: Function, rule: str, seed: int) -> None:
    def judge(change: Change, serial: Rows, parallel: Rows) -> None:
        if not _shared(serial, parallel):
            return  # the task promises at least one zone in common
        report = answer(pairs.frame(serial), pairs.frame(parallel, change.parallel_width))
        if not isinstance(report, dict) or entry not in report:
            wanted = f"a dictionary with the key {entry!r}"
            raise CheckFailed(
                f"`{answer.name}` returned the wrong kind of thing.", wanted, show(plain(report))
            )
        expected, actual = definition(serial, parallel), plain(report[entry])
        if not is_number(actual):
            wanted = f"one value as {entry!r}. `.all()` and `.max()` make one of many"
            raise wrong_kind(answer.name, wanted, report[entry])
        if not (abs(actual - expected) <= 1e-9 * expected):
            raise CheckFailed(
                f"`{entry}` is wrong when {change.what}.", *contrast(expected, actual), rule=rule
            )

    pairs.verify_pairs(pairs.FOR_THE_REPORT, judge, seed)


@check
def accepts_rounding_and_order(equivalent: Answer, seed: int) -> str:
    _verify_verdicts(equivalent, pairs.HARMLESS, seed)
    return "another order and last-digit differences are accepted."


@check
def rejects_wrong_zones(equivalent: Answer, seed: int) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_ZONES, seed)
    return "a lost, extra, renamed or repeated zone is rejected."


@check
def rejects_wrong_counts(equivalent: Answer, seed: int) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_COUNTS, seed)
    return "a doubled partition is rejected, and so is one lost trip in millions."


@check
def handles_nan(equivalent: Answer, seed: int) -> str:
    _verify_verdicts(equivalent, pairs.WITH_NAN, seed)
    return "NaN is accepted on both sides together, and rejected on one alone."


@check
def rejects_wrong_means(equivalent: Answer, seed: int) -> str:
    _verify_verdicts(equivalent, pairs.WRONG_MEANS, seed)
    return "a mean of means is rejected, even when it is very nearly right."


def _verify_verdicts(answer: Answer, changes: list[Change], seed: int) -> None:
    def judge(change: Change, serial: Rows, parallel: Rows) -> None:
        verdict = answer(pairs.frame(serial), pairs.frame(parallel, change.parallel_width))
        if not isinstance(verdict, bool | np.bool_):
            raise wrong_kind(answer.name, "True or False", verdict)
        if verdict != change.harmless:
            raise CheckFailed(
                f"`{answer.name}` gave the wrong verdict when {change.what}.",
                *contrast(change.harmless, bool(verdict)),
                advice=change.advice,
                section=change.section,
            )

    # With one of each in every test, always answering True, or False, earns nothing.
    pairs.verify_pairs([pairs.IDENTICAL, pairs.FAR_OFF, *changes], judge, seed)
