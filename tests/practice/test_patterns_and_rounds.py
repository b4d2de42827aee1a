"""Secondary sorts, rounds on a graph, and the predictions that go with them."""

import importlib
import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from mrcourse.checks import CheckFailed, verdict_alone
from mrcourse.engine import Job, increment, run_job, run_rounds
from mrcourse.errors import BadInput
from mrcourse.practice.drawing import draw
from mrcourse.practice.parameters import problem_of, round_of
from mrcourse.practice.predicting_rounds import NODES, first_records, until_settled
from mrcourse.practice.topics import IN_ORDER, SPREADING, TOPICS
from tests.helpers.practice import QUESTION, findings, first_finding, solution_of

SORT = QUESTION | {"form": "sort", "statistic": "new highs", "order": "through the week"}
ROUND = draw(TOPICS["rounds"], 0) | {"statistic": "battery", "limit": 20}
A_REDUCER_THAT_SORTS = """
def mapper(trip):
    zone, minutes, tip, day, minute = trip
    return [((zone,), (DAYS.index(day), minute, tip))] if minutes >= 10 and tip is not None else []
streaming = reducer
def reducer(zone, values): return streaming(zone, (tip for *_, tip in sorted(values)))"""


def drawn(topic, form, count=25):
    problems = [p for seed in range(4 * count) if (p := draw(TOPICS[topic], seed))["form"] == form]
    assert len(problems) >= count
    return problems


def predicted(parameters):
    exec(solution_of(parameters), names := {})
    return names["prediction"]()


def shown(parameters):
    """Run the code in the problem's text, and return its names."""
    [code] = re.findall(r"```python\n(.*?)```", problem_of(parameters).prompt, re.DOTALL)
    engine = {"Job": Job, "increment": increment, "run_job": run_job, "run_rounds": run_rounds}
    exec(code, names := engine | {"Counter": Counter, "inf": math.inf})
    return names


def edited(parameters, old, new):
    code = solution_of(parameters)
    assert old in code
    return code.replace(old, new)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(len(IN_ORDER)), ids=IN_ORDER)
def test_a_sort_is_solved_by_its_solution_and_not_unsorted_or_by_the_next_statistic(number):
    problem = drawn("patterns", "sort", 4)[number]
    assert not list(findings(problem, solution_of(problem)))
    other = solution_of(problem | {"statistic": IN_ORDER[IN_ORDER.index(problem["statistic"]) - 1]})
    unsorted = re.sub(r"\(group, .*?\), (\w+)\)\]", r"(group,), \1)]", solution_of(problem))
    with verdict_alone():
        assert len(list(findings(problem, other))) == len(list(findings(problem, unsorted))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("DAYS.index(day), minute", "day, minute", "alphabet"),
        ("DAYS.index(day), minute", "-DAYS.index(day), -minute", "backwards"),
        ("minutes < 10", "minutes <= 10", "boundary"),
        ("stable_hash(key[0])", "hash(key[0])", "stable_hash"),
        ("stable_hash(key[0])", "0", "one reducer"),
    ],
)
def test_a_mistake_in_a_sort_is_named(old, new, words):
    assert words in str(first_finding(SORT, edited(SORT, old, new)))


@pytest.mark.slow
def test_a_reducer_is_not_blamed_for_a_stream_that_the_diagnosis_has_used_up():
    problem = SORT | {"statistic": "before the first"}
    finding = str(first_finding(problem, edited(problem, "tip > 200", "tip > 201")))
    assert "reducer('" in finding and "made again" not in finding


@pytest.mark.slow
def test_a_reducer_that_does_the_sorting_is_right_and_over_budget():
    [finding] = findings(SORT, solution_of(SORT) + A_REDUCER_THAT_SORTS)
    assert "over its budget" in finding.headline


@pytest.mark.slow
@pytest.mark.parametrize("statistic", SPREADING)
def test_a_round_is_solved_by_its_solution_and_not_with_another_limit(statistic):
    problem = next(p for p in drawn("rounds", "round", 4) if p["statistic"] == statistic)
    assert not list(findings(problem, solution_of(problem)))
    limits = round_of(problem).spread.limits
    other = solution_of(problem | {"limit": limits[limits.index(problem["limit"]) - 1]})
    with verdict_alone():
        assert len(list(findings(problem, other))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("return new, roads", "return new, {}", "roads were lost"),
        ("max([old, *offers])", "max(offers, default=old)", "its own charge was better"),
        (">= 20", "> 20", "boundary"),
        ("new != old", "offers", "even if that changed nothing"),
        ("new != old", "old == -inf and offers", "Only newly reached"),
        ("new != old", "max(offers, default=-inf) >= old", None),
    ],
)
def test_a_mistake_in_a_round_gets_its_true_cause_or_none(old, new, cause):
    finding = first_finding(ROUND, edited(ROUND, old, new))
    assert cause in finding.cause if cause else not finding.cause


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "form", "assignment", "test", "functions"),
    [
        ("patterns", "sort", "patterns", "events_arrive_in_order", ["mapper", "group_by"]),
        ("patterns", "sort", "patterns", "riders_stay_together", ["mapper", "partitioner"]),
        ("patterns", "sort", "patterns", "sessions_are_found", ["reducer"]),
        ("rounds", "round", "graphs", "labels_spread", ["mapper", "reducer"]),
        ("rounds", "round", "graphs", "changes_are_counted", ["mapper", "reducer"]),
    ],
)
def test_no_solution_passes_the_nearest_test_of_an_assignment(
    topic, form, assignment, test, functions
):
    check = getattr(importlib.import_module(f"mrcourse.checks.assignments.{assignment}"), test)
    for problem in drawn(topic, form, 4):
        exec(solution_of(problem), names := {"__name__": "__main__"})
        with verdict_alone(), pytest.raises(CheckFailed):
            check(*(names[function] for function in functions))


def test_pairs_and_stripes_equal_a_count_of_places():
    for problem in drawn("patterns", "stripes"):
        names = shown(problem)
        tasks = [
            [
                (line[i], line[j])
                for line in lines
                for j in range(len(line))
                for i in range(max(0, j - names["WINDOW"]), j)
            ]
            for lines in names["partitions"]
        ]
        lines, cells = problem["lines"], {cell for task in tasks for cell in task}
        assert predicted(problem) == {
            "pairs_emitted": sum(map(len, tasks)),
            "pairs_shuffled": sum(len(set(task)) for task in tasks),
            "stripes_emitted": sum(len(line) - 1 for line in lines),
            "stripes_shuffled": sum(len(dict(task)) for task in tasks),
            "widest_stripe": max(Counter(zone for zone, _ in cells).values()),
        }
        emitted = Counter(key for line in lines for key, _ in names["map_pairs"](line))
        stripes = [stripe for line in lines for stripe in names["map_stripes"](line)]
        in_stripes = Counter((zone, other) for zone, row in stripes for other in row.elements())
        assert emitted == in_stripes == Counter(cell for task in tasks for cell in task)


def test_the_bands_that_are_shown_multiply_matrices_at_the_expected_cost():
    def block(_, records):
        rows, columns = ([r[1:] for r in records if r[0] == kind] for kind in ("row", "column"))
        return {(i, k): row @ column for i, row in rows for k, column in columns}

    for p in drawn("patterns", "bands", 10):
        sizes = re.search(r"(\d+) rows and B has (\d+) columns.* (\d+) ent", problem_of(p).prompt)
        rows, columns, length = map(int, sizes.groups())
        a, b = (np.random.default_rng(n).integers(9, size=(n, length)) for n in (rows, columns))
        records = [("row", *r) for r in enumerate(a)] + [("column", *c) for c in enumerate(b)]
        trace = run_job(Job(shown(p)["mapper"], block), [records], keep_steps=False)
        product = {place: n for entries in trace.result.values() for place, n in entries.items()}
        assert product == dict(np.ndenumerate(a @ b.T))
        assert predicted(p) == {
            "row_replication": p["column_bands"],
            "column_replication": p["row_bands"],
            "numbers_shuffled": a.size * p["column_bands"] + b.size * p["row_bands"],
            "reducer_size": trace.shuffled * length // len(trace.result),
        }


def test_the_rounds_that_are_shown_equal_a_serial_loop():
    for problem in drawn("rounds", "settling"):
        names, one, counts = shown(problem), round_of(problem), []
        graph, traces = names["graph"], names["traces"]
        while not counts or counts[-1]:
            counts.append(one.changes(graph))
            graph = list(one.serial(graph).items())
        assert counts == [trace.own_counters["changed"] for trace in traces]
        [zone] = re.findall(r"at_the_(\w+)", problem_of(problem).stub)
        assert predicted(problem) == {
            f"at_the_{zone}": dict(graph)[zone][0],
            "changed_first": counts[0],
            "changed_in_all": sum(counts),
            "rounds": len(counts),
            "shuffled_last": traces[-1].shuffled,
        }


def test_the_cheapest_ways_and_their_rounds_equal_those_of_networkx():
    nx = pytest.importorskip("networkx")
    cheapest = [p for p in drawn("rounds", "settling") if p["statistic"] == "cheapest"]
    assert cheapest
    for problem in cheapest:
        graph, one = nx.DiGraph(), round_of(problem)
        graph.add_weighted_edges_from((a, b, toll + one.limit) for a, b, toll in problem["roads"])
        costs = nx.single_source_dijkstra_path_length(graph, "park")
        last = until_settled(one, first_records(one, problem["roads"]))[-1].result
        assert {zone: cost for zone, (cost, _) in last.items() if cost < math.inf} == costs
        stops = (min(map(len, nx.all_shortest_paths(graph, "park", to, "weight"))) for to in costs)
        assert predicted(problem)["rounds"] == max(stops)


def test_the_leak_equals_a_matrix_times_the_ranks():
    for problem in drawn("rounds", "leak"):
        links = np.array([[[a, b] in problem["edges"] for b in NODES] for a in NODES])
        moves = links / np.maximum(links.sum(axis=1, keepdims=True), 1)
        second = (first := np.full(len(NODES), 36) @ moves) @ moves
        assert 36 * len(NODES) > round(first.sum()) > round(second.sum())
        numbers = [first.sum(), second.sum(), second.max(), links.sum() + len(NODES)]
        assert list(predicted(problem).values()) == pytest.approx(numbers)
        ranks = shown(problem)["second"].result
        assert [ranks[zone][0] for zone in NODES] == pytest.approx(second)


@pytest.mark.parametrize(
    ("topic", "seed", "name", "error", "cause"),
    [
        ("rounds", 1, "rounds", -1, "one more round"),
        ("rounds", 3, "shuffled_second", -5, "its own record"),
        ("rounds", 3, "highest_second", 1, None),
        ("patterns", 1, "pairs_emitted", 1, None),
    ],
)
def test_a_wrong_prediction_is_explained(topic, seed, name, error, cause):
    right = predicted(problem := draw(TOPICS[topic], seed))
    finding = first_finding(problem, f"prediction = lambda: {right | {name: right[name] + error}}")
    assert name in finding.headline and finding.expected.startswith(f"{right[name]}, ")
    assert cause in finding.cause if cause else not finding.cause


@pytest.mark.parametrize("topic", ["patterns", "rounds"])
def test_forms_take_turns_and_one_answer_seldom_fits_the_next_of_its_form(topic):
    problems = [draw(TOPICS[topic], seed) for seed in range(56)]
    assert all(one["form"] != other["form"] for one, other in pairwise(problems))
    assert {p["statistic"] for p in problems[::2]} == set(TOPICS[topic].statistics)
    assert len(set(map(solution_of, problems))) > 50


def test_a_round_that_might_never_settle_cannot_be_predicted():
    with pytest.raises(BadInput, match="do not make a problem"):
        problem_of(draw(TOPICS["rounds"], 1) | {"statistic": "spare taxis", "limit": 20})
