"""No two pairs share a value, so a job gives the same on the engine as in a check."""

from collections import Counter

import pytest

from mrcourse.checks import check_job
from mrcourse.engine import Job, Schedule, increment, run_job

LINES = ["ab", "bc", "ac", "abc"]
SCRATCH = Counter()


def one_stripe_for_all(line):
    stripe = Counter(line)
    return [(letter, stripe) for letter in line]


def into_the_first(_, stripes):
    for stripe in stripes[1:]:
        stripes[0].update(stripe)
    return stripes[0]


def in_scratch(*stripes):
    total = sum(stripes, Counter())
    SCRATCH.clear()
    SCRATCH.update(total)
    return SCRATCH


def serial(lines):
    return {x: Counter("".join(line for line in lines if x in line)) for x in "".join(lines)}


JOBS = {
    "the reducer adds in place": Job(one_stripe_for_all, into_the_first),
    "the combiner adds in place": Job(
        one_stripe_for_all, into_the_first, lambda key, s: [(key, into_the_first(key, s))]
    ),
    "the value is inside a tuple": Job(
        lambda line: [(key, (stripe,)) for key, stripe in one_stripe_for_all(line)],
        lambda key, values: into_the_first(key, [stripe for (stripe,) in values]),
    ),
    "every function reuses one object": Job(
        lambda line: [(letter, in_scratch(Counter(line))) for letter in line],
        lambda _, stripes: in_scratch(*stripes),
        lambda key, stripes: [(key, in_scratch(*stripes))],
    ),
}


@pytest.mark.parametrize("design", JOBS)
def test_a_job_that_shares_a_value_is_right(design):
    for schedule in (Schedule(), Schedule(combines=0), Schedule(combines=2), Schedule(3)):
        assert run_job(JOBS[design], [LINES[:3], LINES[3:]], schedule).result == serial(LINES)


@pytest.mark.slow
@pytest.mark.parametrize("design", JOBS)
def test_and_the_check_says_so(design, capsys):
    check_job(JOBS[design], serial=serial, records=LINES)
    assert capsys.readouterr().out.startswith("Passed")


def test_a_reducer_that_yields_runs_within_its_task():
    def letters(_, stripes):
        increment("calls")
        yield from stripes[0]

    trace = run_job(Job(one_stripe_for_all, letters), [["ab"]])
    assert (trace.result, trace.own_counters) == ({"a": ["a", "b"], "b": ["a", "b"]}, {"calls": 2})


def test_a_result_that_cannot_be_copied_is_kept():
    job = Job(one_stripe_for_all, lambda _, stripes: stripes[0].keys())
    assert run_job(job, [["a"]]).result == {"a": {"a"}}
