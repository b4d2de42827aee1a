"""The record-level engine: results, counters, schedules and refusals."""

import datetime
import itertools
import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from mrcourse.checks import CheckFailed, check_job
from mrcourse.datasets import practice_lines, read_lines
from mrcourse.engine import Job, JobFailed, Schedule, SpawnPool, run_job, split_into
from mrcourse.engine.records.attempts import Outcome, committed
from mrcourse.engine.records.log import Counters
from mrcourse.engine.records.schedule import Fault
from mrcourse.errors import BadInput
from tests.helpers.support import REAL, needs_real_files
from workers.hashing import stable_hash
from workers.words import combine_counts, map_words, reduce_counts, tokenize

WORD_COUNT = Job(map_words, reduce_counts, combine_counts, reducers=3)
LINES = practice_lines(60)
PARTITIONS = split_into(LINES, 4)
TURNS = itertools.count()
EACH_FAULT = [
    Schedule(faults={task: fault})
    for fault in Fault
    for task in ("map 1", "reduce 0")
    if (fault, task) != (Fault.LOSE_OUTPUT, "reduce 0")
]
EACH_LIBERTY = [
    *EACH_FAULT,
    *(Schedule(combines=passes) for passes in (0, 1, 3)),
    Schedule(faults={"map 0": "straggle"}, backups=False),
]


def word_counts(lines):
    return Counter(word for line in lines for word in tokenize(line))


def test_word_count_equals_counter_under_every_schedule():
    for schedule in [*EACH_LIBERTY, *map(Schedule, range(100))]:
        assert run_job(WORD_COUNT, PARTITIONS, schedule).result == word_counts(LINES), schedule


@needs_real_files
@pytest.mark.slow
@pytest.mark.parametrize(
    ("book", "encoding"), [("alice.txt", "utf-8-sig"), ("don_quijote_latin1.txt", "latin-1")]
)
def test_a_real_book_equals_counter_under_every_schedule(book, encoding):
    lines = read_lines(REAL / "books" / book, encoding)
    expected = word_counts(lines)
    with SpawnPool(2) as pool:
        for schedule in [*EACH_LIBERTY, *map(Schedule, range(8))]:
            trace = run_job(WORD_COUNT, split_into(lines, 4), schedule, engine=pool)
            assert trace.result == expected, schedule


def test_processes_give_the_very_same_trace():
    def everything(trace):
        return [(a.task, a.start, a.end, a.outcome, a.log) for a in trace.attempts], trace.outputs

    with SpawnPool(2) as pool:
        for seed in (None, 1, 2, 3):
            for partitions in (PARTITIONS, [["a b a"], ["b"]]):
                here = run_job(WORD_COUNT, partitions, Schedule(seed))
                there = run_job(WORD_COUNT, partitions, Schedule(seed), engine=pool)
                assert everything(here) == everything(there)


def test_counters_and_loads_by_hand():
    job = replace(WORD_COUNT, reducers=2, partitioner=lambda word, reducers: int(word != "a"))
    trace = run_job(job, [["a b a", "c"], ["a a"], []])
    assert trace.counters == Counters(
        map_input_records=3,
        map_output_records=6,
        combine_input_records=6,
        combine_output_records=4,
        reduce_input_groups=3,
        reduce_input_records=4,
        reduce_output_records=3,
    )
    assert (trace.loads, trace.outputs) == ([2, 2], [{"a": 4}, {"b": 1, "c": 1}])


@pytest.mark.parametrize("schedule", EACH_FAULT, ids=repr)
def test_a_fault_adds_an_attempt_that_is_not_counted(schedule):
    trace, calm = run_job(WORD_COUNT, PARTITIONS, schedule), run_job(WORD_COUNT, PARTITIONS)
    assert len(trace.attempts) == len(calm.attempts) + 1
    assert [a.task for a in committed(trace.attempts)] == [a.task for a in calm.attempts]
    assert trace.counters == calm.counters
    assert min(a.start for a in trace.reduces) == max(a.end for a in committed(trace.maps))


@pytest.mark.parametrize(
    ("fault", "calls"), [("crash before write", 6), ("crash after write", 8), ("run twice", 8)]
)
def test_a_failed_attempt_really_runs(fault, calls):
    seen = []
    job = Job(lambda record: seen.append(record) or [], reduce_counts)
    run_job(job, [[1, 2, 3, 4]], Schedule(faults={"map 0": fault}))
    assert len(seen) == calls


def test_seeds_take_every_liberty():
    orders, passes, outcomes = set(), set(), set()
    listing = Job(lambda n: [(0, n)], lambda key, values: tuple(values))
    counting = Job(lambda n: [(0, 0)], lambda _, v: max(v), lambda key, v: [(key, max(v) + 1)])
    for schedule in map(Schedule, range(40)):
        trace = run_job(listing, [[1, 2], [3]], schedule)
        orders.add(trace.result[0])
        outcomes |= {attempt.outcome for attempt in trace.attempts}
        passes.add(run_job(counting, [[1]], schedule).result[0])
    assert (len(orders), outcomes) == (6, set(Outcome))
    assert passes >= {0, 1, 2, 3}


def test_an_attempt_cannot_spoil_the_input_of_the_next():
    job = Job(lambda record: [(record.pop(), [1])], lambda key, values: values[0].pop())
    partitions = [[["x"]]]
    twice = Schedule(faults=dict.fromkeys(("map 0", "reduce 0"), "crash after write"))
    assert run_job(job, partitions, twice).result == {"x": 1}
    assert partitions == [[["x"]]]


def test_a_failure_names_the_seed_that_replays_it():
    job = Job(lambda n: [(0, n)], lambda key, values: 1 / (values[0] - 2))
    messages = {}
    for seed in [*range(8)] * 2:
        try:
            run_job(job, [[1, 2]], Schedule(seed))
        except JobFailed as failure:
            assert messages.setdefault(seed, str(failure)) == str(failure)
    assert 0 < len(messages) < 8
    for seed, message in messages.items():
        assert "reduce 0" in message
        assert "ZeroDivisionError" in message
        assert f"Schedule(seed={seed})" in message


def test_keys_come_sorted_and_may_be_of_any_mixture():
    keys = [None, "b", 2, ("a", None), 1.5, b"x", datetime.date(2024, 1, 1)]
    job = Job(lambda key: [(key, 1)], reduce_counts, reducers=2)
    assert run_job(job, [keys, keys]).result == dict.fromkeys(keys, 2)
    assert list(run_job(replace(job, reducers=1), [[3, 10], [2]]).result) == [2, 3, 10]
    assert run_job(job, []).result == run_job(job, [[]]).result == {}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mapper": lambda line: line.split()}, "A mapper returns a list"),
        ({"mapper": lambda line: (line, 1)}, "A mapper returns a list"),
        ({"mapper": lambda line: [(float("nan"), 1)]}, "Use None"),
        ({"mapper": lambda line: [(frozenset(line), 1)]}, "frozenset cannot be a key"),
        ({"combiner": reduce_counts}, "A combiner returns a list"),
        ({"combiner": lambda word, counts: [(word * 2, 1)]}, "changed the key"),
        ({"partitioner": lambda word, reducers: reducers}, "from 0 to 2"),
        ({"partitioner": lambda word, reducers: -1}, "from 0 to 2"),
        ({"partitioner": lambda word, reducers: next(TURNS) % 2}, "reducers 0 and 1"),
    ],
)
def test_a_broken_contract_is_named(change, words):
    with pytest.raises(JobFailed, match=words):
        run_job(replace(WORD_COUNT, **change), [["to"], ["to"]])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: run_job(WORD_COUNT, LINES), "split_into"),
        (lambda: run_job(WORD_COUNT, PARTITIONS, 3), r"Schedule\(seed=3\)"),
        (lambda: run_job(WORD_COUNT, [[]], Schedule(faults={"map 1": "straggle"})), "no task"),
        (lambda: run_job(WORD_COUNT, [], Schedule(faults={"reduce 0": "lose output"})), "only"),
        (lambda: Schedule(faults={"map 0": "stragle"}), "Did you mean 'straggle'"),
        (lambda: Job(map_words, reduce_counts, reducers=0), "from 1 up"),
        (lambda: Job(map_words, reduce_counts, 4), "reducers=4"),
        (lambda: split_into(LINES, 0), "least is 1"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(BadInput, match=words):
        call()


def test_equal_keys_have_one_stable_hash_in_every_process():
    for equals in ([1, 1.0, True, np.int8(1), np.True_], ["é", np.str_("é")], [(0,), (-0.0,)]):
        assert len(set(map(stable_hash, equals))) == 1
    assert len(set(map(stable_hash, [1, "1", b"1", (1,), ("1",), None, "None", "\ud800"]))) == 8
    code = "from workers.hashing import stable_hash; print(stable_hash(('taxi', 8, None)))"
    for seed in "12":
        settings = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", code], env=settings)
        assert int(printed) == stable_hash(("taxi", 8, None))


def test_the_checker_passes_a_right_job(capsys):
    check_job(WORD_COUNT, serial=word_counts, records=LINES[:5])
    assert "Passed" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (Job(map_words, lambda word, counts: len(counts), combine_counts), "nothing going wrong"),
        (Job(map_words, reduce_counts, lambda word, ones: [(word, len(ones))]), "run again"),
        (
            Job(lambda line: [(line, None)], reduce_counts, lambda w, v: [(w, v.count(None))]),
            "may not run at all",
        ),
    ],
)
def test_the_checker_names_the_liberty_that_breaks_a_job(job, words):
    with pytest.raises(CheckFailed) as failure:
        check_job(job, serial=word_counts, records=["a", "b"])
    assert words in " ".join(str(failure.value).split())


def test_the_schedule_that_the_checker_names_replays_its_finding():
    job = Job(lambda n: [(0, n)], lambda key, values: values[0])
    with pytest.raises(CheckFailed, match="any order") as failure:
        check_job(job, serial=lambda rows: {0: rows[0]}, records=[1, 2])
    lines = str(failure.value).splitlines()
    partitions = [eval(line.split(":")[1]) for line in lines if line.startswith("    partition")]
    (schedule,) = [eval(line.split("with:")[1]) for line in lines if "replay with:" in line]
    assert schedule.seed is not None
    assert run_job(job, partitions, schedule).result != run_job(job, partitions).result


def test_lost_output_shows_up_a_task_that_is_not_repeatable():
    rng, numbers = random.Random(0), [2**n for n in range(50)]
    job = Job(lambda n: [(rng.randrange(2), n)], reduce_counts, None, lambda key, _: key, 2)
    totals = {
        fault: sum(run_job(job, [numbers], Schedule(faults={"map 0": fault})).result.values())
        for fault in Fault
    }
    assert [fault for fault in Fault if totals[fault] != sum(numbers)] == [Fault.LOSE_OUTPUT]
