"""The jobs of lesson 16 and of the assignment `graphs`, held against NetworkX and NumPy."""

import itertools
import re
from collections import Counter
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from math import inf

import numpy as np
import pandas as pd
import pytest

from mrcourse import paths
from mrcourse.checks import CheckFailed
from mrcourse.checks.assignments import graphs as check
from mrcourse.datasets import practice_trips
from mrcourse.datasets.trips import real_trips
from mrcourse.engine import Job, Schedule, increment, run_rounds, split_into
from mrcourse.grading import bank
from mrcourse.notebook_files import read_notebook
from mrcourse.study.guides import source_of
from tests.helpers.assignments import graded
from tests.helpers.support import REAL
from workers.graphs import adjacency_lists, sample_trips

nx = pytest.importorskip("networkx")  # of the extra `dev`

SOURCE = source_of("graphs")
BANK = bank.read_bank(SOURCE)
ROUTE = ["PULocationID", "DOLocationID"]
REAL_FILES = [pytest.mark.real, pytest.mark.skipif(not REAL.is_dir(), reason="no ../shared/real")]
slow = pytest.mark.slow


@pytest.fixture(
    scope="module",
    params=["practice", *(pytest.param(n, marks=REAL_FILES) for n in ("green", "yellow"))],
)
def data(request, tmp_path_factory):
    if request.param == "practice":
        return practice_trips()
    if request.param == "green":
        return real_trips(REAL / "green")
    folder = tmp_path_factory.mktemp("yellow")
    sample = pd.read_csv(REAL / "yellow/yellow_2024-01_random30000.csv")
    sample.to_parquet(folder / "sample.parquet", row_group_size=5000)
    return real_trips(folder)


@pytest.fixture(scope="module")
def lesson(data):
    """Run the lesson's own cells on this data, and return the names that they define."""
    notebook = read_notebook(paths.NOTEBOOKS / "16_graphs_and_iteration.ipynb")
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    names = {"chosen": data}
    with redirect_stdout(StringIO()):
        exec(code.replace("%load_ext mrcourse", "").replace("taxi_data()", "chosen"), names)
    return names


@pytest.fixture(scope="module")
def trips_by_route(data):
    return Counter(sample_trips(data.tasks, ROUTE, 1500))


def defined_by(*cells):
    names = {"increment": increment}
    exec("\n".join(cells), names)
    return names


def designs(*tasks):
    """List the solution and the bank's right answers to the first of these tasks."""
    cells = {task: bank.solutions(SOURCE)[f"{task}-answer"] for task in tasks}
    others = [entry for entry in BANK["right"] if tasks[0] in entry["cells"]]
    return [
        pytest.param(defined_by(*(cells | entry["cells"]).values()), id=entry["name"])
        for entry in [{"name": "solution", "cells": {}}, *others]
    ]


def stationary_ranks(graph, **options):
    """Solve for the ranks from NetworkX's matrix, since its `pagerank` would need SciPy."""
    moves = nx.google_matrix(graph, **options)
    ranks = np.linalg.solve(moves.T - np.eye(len(graph)) + 1, np.ones(len(graph)))
    return dict(zip(graph, ranks, strict=True))


def first_items(traces):
    return {node: state[0] for node, state in traces[-1].result.items()}


def test_adjacency_lists_keep_a_dangling_zone_and_drop_repeats_and_round_trips():
    trips = [(3, 1), (3, 2), (3, 1), (2, 2), (9, 9), (2, 3)]
    assert list(adjacency_lists(trips).items()) == [(1, []), (2, [3]), (3, [1, 2])]


def test_a_sample_is_evenly_spaced_and_has_nothing_missing(tmp_path):
    pd.DataFrame({"n": [None, *range(10)]}).to_parquet(file := tmp_path / "t", row_group_size=6)
    tasks = [(str(file), 0), (str(file), 1)]
    assert sample_trips(tasks, ["n"], 3) == [(0,), (3,), (6,)]
    assert len(sample_trips(tasks, ["n"], 50)) == 10


@slow
def test_the_lessons_search_equals_networkx(lesson):
    graph = nx.DiGraph([(start, end) for start, end in lesson["trips"] if start != end])
    hops = nx.shortest_path_length(graph, lesson["hub"])
    assert lesson["hops_to"] == dict.fromkeys(graph, inf) | hops
    assert len(lesson["changes"]) == len(lesson["searched"]) == max(hops.values()) + 1


@slow
def test_the_lessons_ranks_equal_networkx_and_its_first_job_leaks(lesson):
    expected = stationary_ranks(nx.DiGraph(lesson["links"]))
    assert lesson["ranks"] == pytest.approx(expected, abs=6e-6)  # 1e-6 * 0.85 / 0.15
    assert lesson["totals"] == pytest.approx([1] * len(lesson["ranked"]))
    assert lesson["fleet"][16] < 20


@slow
def test_the_lessons_jobs_give_the_same_when_tasks_fail(lesson):
    unreached, unranked = split_into(lesson["unreached"], 3), lesson["unranked"]
    searched = run_rounds(lesson["search"], unreached, Schedule(1), until=lambda c: not c)
    ranked = run_rounds(
        lesson["rank_job"], unranked, Schedule(1), until=lambda c: c["change"] < 1e-6
    )
    assert len(ranked[0].attempts) > 4
    assert first_items(searched) == lesson["hops_to"]
    assert first_items(ranked) == pytest.approx(lesson["ranks"])


@slow
def test_every_round_of_the_lessons_k_means_equals_numpy(lesson):
    fares, guesses = np.array(lesson["fares"]), lesson["guesses"]
    for before, after in zip(guesses, [*guesses[1:], guesses[-1]], strict=True):
        nearest = np.abs(fares[:, None] - before).argmin(axis=1)
        assert after == pytest.approx([fares[nearest == n].mean() for n in range(3)])


def propagated(answer, records):
    job = Job(answer["map_labels"], answer["reduce_labels"], reducers=2)
    return run_rounds(job, split_into(records, 2), until=lambda c: not c["changed"])


def shortened(answer, records):
    numbers = itertools.count(1)

    def job(_):
        mapper, reducer, n = answer["map_fast"], answer["reduce_fast"], next(numbers)
        return Job(partial(mapper, round_number=n), partial(reducer, round_number=n), reducers=2)

    return run_rounds(job, split_into(records, 2), until=lambda c: not c["unfinished"])


def assert_components(run, answer, graph):
    traces = run(answer, [(node, (node, list(graph[node]))) for node in graph])
    expected = {node: min(nodes) for nodes in nx.connected_components(graph) for node in nodes}
    assert first_items(traces) == expected


each_design = pytest.mark.parametrize(
    ("run", "answer"),
    [
        pytest.param(run, *design.values, id=f"{task}, {design.id}")
        for run, task in [(propagated, "labels"), (shortened, "fast")]
        for design in designs(task)
    ],
)


@slow
@each_design
def test_components_of_random_graphs_equal_networkx(run, answer):
    for seed in range(60):
        assert_components(run, answer, nx.gnm_random_graph(2 + seed // 2, seed // 2, seed))


@slow
@each_design
def test_components_of_some_routes_equal_networkx(run, answer, trips_by_route):
    routes = [(start, end) for start, end in sorted(trips_by_route)[::20] if start != end]
    graph = nx.Graph(routes)
    assert nx.number_connected_components(graph) > 1
    assert_components(run, answer, graph)


@slow
@pytest.mark.parametrize("answer", designs("ranks", "close"))
def test_personalised_ranks_are_as_near_to_networkx_as_promised(answer, trips_by_route):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((*route, trips) for route, trips in trips_by_route.items())
    routes = {zone: {to: edge["weight"] for to, edge in graph[zone].items()} for zone in graph}
    homes = dict(zip([zone for zone in graph if routes[zone]], [0.75, 0.25], strict=False))

    def job(counters):
        reducer = partial(answer["reduce_ranks"], homes=homes, stranded=counters["stranded"])
        return Job(answer["map_ranks"], reducer, reducers=2)

    records = [(zone, (homes.get(zone, 0), routes[zone])) for zone in graph]
    traces = run_rounds(
        job, [records], until=lambda c: answer["close_enough"](c["change"], 0.85, 1e-7)
    )
    expected = stationary_ranks(graph, personalization=homes)
    assert traces[-1].own_counters["stranded"] > 0
    assert sum(abs(rank - expected[zone]) for zone, rank in first_items(traces).items()) <= 1e-7


def wrong(name):
    return next(entry["code"] for entry in BANK["wrong"] if entry["name"] == name)


@slow
def test_label_propagation_earns_the_points_for_being_right_and_no_more(grader):
    grade = graded(grader, "graphs", fast=wrong("plain label propagation"))
    assert set(grade.failures) == {"fast-test-rounds", "fast-test-shuffle"}


@pytest.mark.parametrize("container", [list, set, iter])
def test_a_key_that_is_no_node_is_found_in_any_container(container):
    with pytest.raises(CheckFailed, match="a key that is not a node"):
        check.rounds_are_few(lambda record, _: container([("all", record[0])]), lambda *_: (0,))


@pytest.mark.parametrize("test", [check.rounds_are_few, check.shuffle_is_small])
def test_a_graph_in_a_global_variable_meets_no_budget(test):
    answer = defined_by(wrong("the whole graph waits in a global"))
    with pytest.raises(CheckFailed, match="a node that it was not given"):
        test(answer["map_fast"], answer["reduce_fast"])


@pytest.mark.parametrize(
    ("right", "mistaken", "number", "says"),
    [
        ("other <= node", "other < node", 2, "no longer link 2 to 0"),
        ('"unfinished"', '"changed"', 1, 'adds to "changed", but the driver reads'),
        (" + [(smallest, other) for other in moved]", "", 1, "a wrong label"),
    ],
)
def test_a_wrong_label_comes_with_the_round_at_fault_alone(right, mistaken, number, says):
    answer = defined_by(bank.solutions(SOURCE)["fast-answer"].replace(right, mistaken))
    with pytest.raises(CheckFailed, match=says) as failure:
        check.components_are_right(answer["map_fast"], answer["reduce_fast"])
    assert set(re.findall(r"_fast\(.*, (\d+)\) →", str(failure.value))) == {str(number)}
