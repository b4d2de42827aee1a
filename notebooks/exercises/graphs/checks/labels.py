"""Checks for label propagation, which are made after every round."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check, contrast, same, show
from mrcourse.engine import Trace

from .audit import Rounds, Trial, states_of, unread_counter, verify_each
from .planted import Graph, small_graphs

Labels = dict[int, int]
_EVERY_NODE = Mistake("Every node is counted, even one whose label stays. It would never stop.")
_OWN_NUMBER = Mistake(
    "A new label does not travel on, as if each node offered only its own number."
)


@check
def labels_spread(map_labels: Answer, reduce_labels: Answer, seed: int) -> str:
    def judge(graph: Graph, trial: Trial) -> None:
        list(_rounds(map_labels, reduce_labels, graph, trial))

    verify_each(judge, small_graphs(seed), seed)
    return "every node keeps its neighbours, and ends with the smallest node of its component."


@check
def changes_are_counted(map_labels: Answer, reduce_labels: Answer, seed: int) -> str:
    verify_each(partial(_verify_counts, map_labels, reduce_labels), small_graphs(seed), seed)
    return "the counter says how many labels changed, and so when to stop."


def _verify_counts(mapper: Answer, reducer: Answer, graph: Graph, trial: Trial) -> None:
    for number, (changed, trace) in enumerate(_rounds(mapper, reducer, graph, trial), 1):
        if (counted := trace.own_counters["changed"]) != changed:
            raise CheckFailed(
                f'After round {number}, the counter "changed" is wrong.',
                f"{changed}, the number of labels that changed",
                show(counted),
                cause=_EVERY_NODE if counted == len(graph.links) else None,
                advice=unread_counter(trace, "changed"),
                section=Section.STOPPING,
            )


def _rounds(
    mapper: Answer, reducer: Answer, graph: Graph, trial: Trial
) -> Iterator[tuple[int, Trace]]:
    """Yield how many labels each round changed, and its trace."""
    rounds, states = Rounds(graph.links, trial), graph.first_states()
    labels = {node: node for node in graph.links}
    while True:
        trace = rounds.run(mapper, reducer, states)
        before, labels = labels, _checked_labels(graph, labels, states_of(trace, graph.links))
        yield sum(before[node] != labels[node] for node in labels), trace
        if before == graph.labels:
            return
        states = trace.result


def _checked_labels(graph: Graph, before: Labels, states: dict[int, Any]) -> Labels:
    for node, state in states.items():
        if not _has_neighbours(state, graph.links[node]):
            raise CheckFailed(
                f"Node {node} does not come out with its neighbours.",
                f"(its label, {graph.links[node]})",
                show(state),
                rule="The reducer's result is all that the next round knows of a node.",
                section=Section.STRUCTURE,
            )
    labels = {node: state[0] for node, state in states.items()}
    expected = {node: min(before[n] for n in (node, *graph.links[node])) for node in before}
    if not same(expected, labels):
        by_number = {node: min([before[node], *graph.links[node]]) for node in before}
        raise CheckFailed(
            f"One round from the labels {show(before)} gives a wrong label.",
            *contrast(expected, labels),
            rule="A node takes the smallest of its own label and its neighbours' labels.",
            cause=_OWN_NUMBER if same(by_number, labels) else None,
            section=Section.STRUCTURE,
        )
    return expected


def _has_neighbours(state: Any, neighbours: list[int]) -> bool:
    match state:
        case (_, list() | tuple() | frozenset() as kept):
            return len(kept) == len(neighbours) and all(node in kept for node in neighbours)
    return False
