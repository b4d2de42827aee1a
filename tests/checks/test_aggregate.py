import operator
from collections import Counter
from statistics import fmean, median, pvariance

import pandas as pd
import pytest

from mrcourse.checks import CheckFailed, check_aggregate
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split
from mrcourse.checks.verdict import Wrong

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
    assert len(message.splitlines()) <= 15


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


def test_hypothesis_finds_a_smaller_case_where_dropping_rows_cannot():
    def examine(case):
        if case.rows in ([1, 2, 3], [3, 3]):
            raise Wrong("wrong")

    shown = []
    with pytest.raises(Wrong):
        search([Split([[1, 2, 3]])], examine, lambda case, wrong: shown.append(case))
    assert shown == [Split([[3, 3]])]
