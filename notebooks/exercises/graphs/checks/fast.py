"""Checks for components in few rounds. They ask nothing of the design but its result and cost."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mrcourse.checks import (
    Answer,
    CheckFailed,
    InputIndependentFailure,
    Mistake,
    Section,
    Verbatim,
    check,
    contrast,
    plain,
    same,
    show,
)
from mrcourse.engine import Schedule, Trace

from .audit import Rounds, Trial, states_of, unread_counter, verify_each
from .planted import CHAIN, Graph, long_chains, small_graphs

MOST_ROUNDS = 40
MANY_MENTIONS, FEW_MENTIONS = 1000, 30  # in one round, for each node

_TOO_SLOW = (
    "News that crosses one old edge in each round is too slow. Nodes that are far apart must get "
    "to know each other, whatever the order of their numbers."
)
_TOO_EARLY = Mistake(
    'The counter "unfinished" was 0 too early. More rounds would have made the labels right.',
    section=Section.STOPPING,
)
_NEVER_ZERO = Mistake(
    'The labels are right by now, but something still adds to "unfinished".',
    section=Section.STOPPING,
)
_STALLED = Mistake("The job has stalled: its last two rounds left every state as it was.")


@check
def components_are_right(map_fast: Answer, reduce_fast: Answer, seed: int) -> str:
    verify_each(partial(_verify_small, map_fast, reduce_fast), small_graphs(seed), seed)
    return "the job stops by itself, and every label is the smallest node of its component."


@check
def rounds_are_few(map_fast: Answer, reduce_fast: Answer, seed: int) -> str:
    _verify_chains(map_fast, reduce_fast, seed, MANY_MENTIONS)
    return f"a chain of {CHAIN} nodes takes at most {MOST_ROUNDS} rounds, in either order."


@check
def shuffle_is_small(map_fast: Answer, reduce_fast: Answer, seed: int) -> str:
    _verify_chains(map_fast, reduce_fast, seed, FEW_MENTIONS)
    return f"in those rounds, the pairs hold at most {FEW_MENTIONS} mentions for each node."


def _traces(mapper: Answer, reducer: Answer, graph: Graph, rounds: Rounds) -> Iterator[Trace]:
    states = graph.first_states()
    for number in range(1, MOST_ROUNDS + 1):
        trace = rounds.run(mapper.given(number), reducer.given(number), states)
        yield trace
        states = trace.result


def _until_finished(traces: Iterator[Trace]) -> list[Trace]:
    run = []
    for trace in traces:
        run.append(trace)
        if not trace.own_counters["unfinished"]:
            break
    return run


def _verify_small(mapper: Answer, reducer: Answer, graph: Graph, trial: Trial) -> None:
    rounds = Rounds(graph.links, trial, MANY_MENTIONS * len(graph.links))
    traces = _traces(mapper, reducer, graph, rounds)
    run = _until_finished(traces)
    if left := run[-1].own_counters["unfinished"]:
        cause = _STALLED if run[-1].result == run[-2].result == run[-3].result else None
        raise CheckFailed(
            f"The job has not stopped after {MOST_ROUNDS} rounds.",
            'a round in which "unfinished" is 0',
            f"{show(left)} in the last round",
            cause=_NEVER_ZERO if _is_right(graph, run[-1]) else cause,
            section=Section.STOPPING,
        )
    try:
        _verify_labels(graph, run)
    except CheckFailed as failure:
        number, cause = _round_at_fault(graph, rounds, run, traces)
        states = [graph.first_states(), *(trace.result for trace in run)][number - 1]
        rounds.run(mapper.given(number), reducer.given(number), states)  # so that it is shown
        advice = unread_counter(run[-1], "unfinished")
        raise failure.completed(cause=cause, advice=advice) from None


def _round_at_fault(
    graph: Graph, rounds: Rounds, run: list[Trace], later: Iterator[Trace]
) -> tuple[int, Mistake | None]:
    """Find the round that split a component, or else take the one that ended the job."""
    if _comes_right(graph, later):
        return len(run), _TOO_EARLY
    for number, trace in enumerate(run, 1):
        links = {node: set(rounds.nodes_in(state)) for node, state in trace.result.items()}
        for node, label in graph.labels.items():
            if label not in _linked_to(node, links):
                return number, Mistake(
                    f"After round {number}, which is shown above, the states no longer link {node} "
                    f"to {label}, even through other nodes. An edge was lost.",
                    section=Section.STRUCTURE,
                )
    return len(run), None


def _linked_to(node: int, links: dict[int, set[int]]) -> set[int]:
    found = {node}
    for _ in links:
        found.update(*({n, *known} for n, known in links.items() if found & {n, *known}))
    return found


def _verify_chains(mapper: Answer, reducer: Answer, seed: int, mentions: int) -> None:
    """Try the long chains. They take thousands of calls, so no line is searched for."""
    for order, chain in long_chains(seed).items():
        rounds = Rounds(chain.links, Trial(Schedule(seed, faults={})), mentions * CHAIN)
        where = f"The graph is a chain of {CHAIN} nodes, numbered {order}."
        try:
            run = _until_finished(_traces(mapper, reducer, chain, rounds))
            _verify_finished(chain, run[-1])
            _verify_labels(chain, run)
        except InputIndependentFailure:
            raise
        except CheckFailed as failure:
            final = InputIndependentFailure("")
            final.finding = failure.completed(input=[where]).finding
            raise final from None


def _verify_finished(chain: Graph, last: Trace) -> None:
    if last.own_counters["unfinished"]:
        labels = _labels(last.result)
        right = sum(same(label, labels.get(node)) for node, label in chain.labels.items())
        raise CheckFailed(
            "The job is over its budget of rounds.",
            f"at most {MOST_ROUNDS} rounds",
            f"still unfinished after those, with {right} of {CHAIN} labels right",
            rule=_TOO_SLOW if right < CHAIN else "",
            cause=None if right < CHAIN else _NEVER_ZERO,
            section=Section.ROUND_COST,
        )


def _verify_labels(graph: Graph, run: list[Trace]) -> None:
    labels = _labels(states_of(run[-1], graph.links))
    if not same(graph.labels, labels):
        raise CheckFailed(
            f"The job stopped after round {len(run)}, with a wrong label.",
            *contrast(graph.labels, labels),
            rule="At the end, each state is a tuple whose first item is the smallest node of the "
            "component.",
        )


def _labels(states: dict[int, Any]) -> dict[int, Any]:
    return {node: _label(plain(state)) for node, state in states.items()}


def _label(state: Any) -> Any:
    return state[0] if isinstance(state, tuple | list) and state else Verbatim("no such tuple")


def _is_right(graph: Graph, trace: Trace) -> bool:
    return same(graph.labels, _labels(trace.result))


def _comes_right(graph: Graph, later: Iterator[Trace]) -> bool:
    try:
        return any(_is_right(graph, trace) for trace in later)
    except CheckFailed:
        return False
