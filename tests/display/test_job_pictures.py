"""The three pictures of a job, and stepping through one."""

import warnings
from html import unescape

import pytest

from mrcourse.display import figures, step_through
from mrcourse.engine import Job, Schedule, run_job, split_into
from mrcourse.errors import BadInput
from workers.words import combine_counts, reduce_counts

COUNTING = Job(lambda key: [(key, 1)], reduce_counts, combine_counts, reducers=2)
AWKWARD = [
    "<script>alert(1)</script>",
    r"$\frac{$",
    "$5 or $6",
    "出租车 🚕",
    "a\nb\0",
    "x" * 500,
    None,
]
PICTURES = [figures.flow, figures.loads, figures.attempts]


def texts(picture):
    return [text.get_text() for axes in picture.figure.axes for text in axes.texts]


@pytest.mark.parametrize("draw", PICTURES)
def test_any_job_is_drawn_without_a_warning(draw):
    inputs = [[], [[]], split_into(range(500), 20), *([[key, key]] for key in AWKWARD)]
    for partitions in inputs:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            forms, _ = draw(run_job(COUNTING, partitions, Schedule(1)))._repr_mimebundle_()
        assert "<script>" not in forms["text/html"]


def test_the_flow_lists_a_small_job_and_counts_a_large_one():
    small = texts(figures.flow(run_job(COUNTING, [["taxi", "taxi"]])))
    assert {"('taxi', 1)\n('taxi', 1)", "to 1: ('taxi', 2)", "'taxi' → 2"} <= set(small)
    large = texts(figures.flow(run_job(COUNTING, [["taxi"] * 1000])))
    assert {"records: 1,000", "pairs: 1,000", "pairs: 1", "keys: 1"} <= set(large)


def test_the_bars_are_the_loads_and_the_attempts():
    trace = run_job(COUNTING, split_into(range(90), 3), Schedule(2))
    bars = figures.loads(trace).figure.axes[0].patches
    assert [bar.get_width() for bar in bars[:2]] == trace.loads
    bars = figures.attempts(trace).figure.axes[0].patches
    spans = [(attempt.start, attempt.end - attempt.start) for attempt in trace.attempts]
    assert sorted((bar.get_x(), bar.get_width()) for bar in bars) == sorted(spans)


def test_steps_show_values_as_they_were_at_the_time():
    job = Job(lambda n: [("k", n)], lambda key, values: values.pop())
    frames = step_through(run_job(job, [[1, 2]])).frames
    assert [(frame.action, frame.output) for frame in frames] == [
        ("mapper(1)", "[('k', 1)]"),
        ("mapper(2)", "[('k', 2)]"),
        ("shuffle: gather the pairs by key", "keys received: 1"),
        ("reducer('k', [1, 2])", "2"),
    ]
    assert frames[0].state == {"map 0": ["('k', 1)"], "reduce 0": []}


def test_keys_stay_text_in_the_stepper():
    page = step_through(run_job(COUNTING, [AWKWARD]))._repr_html_()
    assert "<script" not in page
    assert "<script>alert(1)</script>" in unescape(page)
    assert "出租车 🚕" in page


def test_a_job_beyond_the_limits_is_refused():
    with pytest.raises(BadInput, match="too large to step through"):
        step_through(run_job(COUNTING, [list(range(50))]))
    for draw in PICTURES:
        with pytest.raises(BadInput, match="at most 32"):
            draw(run_job(COUNTING, [[]] * 33))
