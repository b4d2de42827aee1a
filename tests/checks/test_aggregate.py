import operator
from collections import Counter
from dataclasses import dataclass
from datetime import date
from statistics import fmean, median, pvariance
from unittest.mock import ANY

import pandas as pd
import pytest

from mrcourse.checks import CheckFailed, Section, check_aggregate
from mrcourse.checks.mistakes import MEAN_OF_MEANS

add = operator.add


def itself(value):
    return value


def add_items(left, right):
    return tuple(map(add, left, right))


def diagnosis(*functions, **options):
    with pytest.raises(CheckFailed) as failure:
        check_aggregate(*functions, **options)
    return str(failure.value)


def totals(rows):
    result = Counter()
    for key, amount in rows:
        result[key] += amount
    return result


def test_a_mean_of_means_in_full_and_the_same_every_time():
    messages = {diagnosis(fmean, lambda a, b: (a + b) / 2, itself, serial=fmean) for _ in range(3)}
    (message,) = messages
    partitions = [
        eval(line.split(":")[1]) for line in message.splitlines() if "  partition" in line
    ]
    assert sorted(map(len, partitions)) == [1, 2]  # no smaller case exists
    assert f"Expected:     {fmean(partitions[0] + partitions[1]):.12g}" in message
    assert "This is a mean of means" in message
    assert 'lesson 04, "Why the mean of means fails"' in message
    assert len(message.splitlines()) <= 20


def test_an_averaged_median_is_not_called_a_mean_of_means():
    message = diagnosis(median, lambda a, b: (a + b) / 2, itself, serial=median)
    assert "mean of means:" not in message


@pytest.mark.parametrize(
    ("law", "functions", "serial", "options"),
    [
        ("Identity", (lambda v: max(v, default=0), max, itself), max, {}),
        ("Commutativity", (list, add, itself), list, {}),
        # Right as long as the right-hand side is never itself the result of a merge.
        ("Associativity", (lambda v: [sum(v)], lambda a, b: a + b[:1], sum), sum, {}),
        ("The split rule", (lambda v: max(v, default=-99), add, itself), max, {}),
    ],
)
def test_the_broken_law_is_named(law, functions, serial, options):
    assert f"Broken rule:  {law}." in diagnosis(*functions, serial=serial, **options)


def test_order_may_be_promised(capsys):
    check_aggregate(list, add, itself, serial=list, keep_order=True)
    assert capsys.readouterr().out.startswith("Passed")


def test_counter_addition_with_refunds():
    rows = [("a", 5), ("b", 2), ("a", -7)]
    assert "Counter + Counter" in diagnosis(totals, add, dict, serial=totals, values=rows)


def test_series_addition_with_an_absent_key():
    def partial(rows):
        return pd.Series(totals(rows), dtype=float)

    message = diagnosis(partial, add, itself, serial=totals, values=[("a", 5), ("b", 2)])
    assert "absent from one partial" in message


def test_variance_from_sums_of_squares_fails_on_large_values():
    def partial(values):
        return len(values), sum(values), sum(value * value for value in values)

    def finish(whole):
        return whole[2] / whole[0] - (whole[1] / whole[0]) ** 2

    check_aggregate(partial, add_items, finish, serial=pvariance, values=[1.0, 2.0, 4.0])
    large = [1e9 + 1, 1e9 + 2, 1e9 + 4]
    assert "differs" in diagnosis(partial, add_items, finish, serial=pvariance, values=large)


def test_an_error_shows_the_learners_line_and_no_library_frame():
    def partial(values):
        return fmean(values) * len(values)

    message = diagnosis(partial, add, itself, serial=sum)
    assert "return fmean(values) * len(values)" in message
    assert "statistics.py" not in message
    assert "partition 0:  []" in message or "partition 1:  []" in message


def test_prints_are_shown_once_and_nothing_reaches_stderr(capsys):
    def partial(values):
        print("hello")
        return sum(values)

    check_aggregate(partial, add, itself, serial=sum)
    out, err = capsys.readouterr()
    assert (out.count("hello"), err) == (1, "")


def test_a_result_that_equals_everything_fails():
    assert "differs" in diagnosis(sum, add, lambda whole: ANY, serial=sum)


def test_rows_and_partials_may_be_of_any_class():
    @dataclass(frozen=True)
    class Trip:
        day: date
        miles: float

    def longest(trips):
        return max(trips, key=lambda trip: trip.miles, default=None)

    trips = (Trip(date(2024, 1, day), day / 2) for day in (1, 2, 3))
    check_aggregate(
        longest, lambda *two: longest(filter(None, two)), itself, serial=longest, values=trips
    )


def test_a_finding_is_in_parts_until_it_is_shown():
    with pytest.raises(CheckFailed) as failure:
        check_aggregate(fmean, lambda a, b: (a + b) / 2, itself, serial=fmean)
    finding = failure.value.finding
    assert finding.diagnosis == finding.cause == MEAN_OF_MEANS.cause
    assert Section(finding.section) is Section.MEAN_OF_MEANS
    assert float(finding.expected) != float(finding.got)
    assert str(failure.value) == str(finding)
