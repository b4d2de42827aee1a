"""Run a round on the checker's side, and hold every call to the rules that all the jobs share."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, is_dataclass
from functools import partial
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check_case, plain, show
from mrcourse.checks.jobs import trace_of
from mrcourse.engine import Job, Schedule, Trace
from mrcourse.engine.phases import checked_pairs

LONG_NUMBERS = range(10**8, 10**9)  # nodes that no function could name by accident

Calls = list[tuple[Any, ...]]
Judge = Callable[[Any, "Trial"], None]

_ANY_ORDER = Mistake(
    "The job passes when the values come in the order in which they were emitted, and they may "
    "come in any order.",
    section=Section.SCHEDULES,
)
_NOT_GIVEN = Mistake(
    "It was kept in a variable outside the function, or disguised as something other than its "
    "number. On a cluster, only records and pairs travel.",
    section=Section.STRUCTURE,
)
_NEVER_A_KEY = Mistake(
    "It was never a key, so no reducer was called for it.", section=Section.STRUCTURE
)


@dataclass
class _Audited:
    """It stands for an answer in a job, and passes each batch of results through `audit`."""

    answer: Answer
    audit: Callable[[Answer, Calls, list[Any]], list[Any]]

    def __call__(self, *args: Any) -> Any:
        return self.each([args])[0]

    def each(self, calls: Calls) -> list[Any]:
        return self.audit(self.answer, calls, self.answer.each(calls))


@dataclass
class Trial:
    """One try at a case. It keeps its latest round, which is the one that a failure shows."""

    schedule: Schedule
    latest: Callable[[], Trace] | None = None

    def run(self, job: Job, states: dict[int, Any]) -> Trace:
        self.latest = partial(trace_of, job, [list(states.items())], self.schedule)
        return self.latest()

    def replay(self) -> None:
        if self.latest:
            self.latest()


@dataclass
class Rounds:
    """Run rounds on a graph with these nodes, each with at most `mentions` of them in its pairs."""

    nodes: Collection[int]
    trial: Trial
    mentions: float = math.inf

    def run(self, mapper: Answer, reducer: Answer, states: dict[int, Any]) -> Trace:
        job = Job(
            _Audited(mapper.counting(), self._audit_pairs),
            _Audited(reducer.counting(), self._audit_sources),
        )
        return self.trial.run(job, states)

    def _audit_pairs(self, mapper: Answer, calls: Calls, results: list[Any]) -> list[Any]:
        results = [checked_pairs(result, "mapper") for result in results]
        if (mentions := sum(1 for _ in self.nodes_in(results))) > self.mentions:
            raise CheckFailed(
                "A round is over its budget for the shuffle.",
                f"at most {self.mentions:,} mentions of nodes in one round's pairs",
                f"{mentions:,}",
                rule="The graph must not keep growing. Drop repeats, and let a new edge replace "
                "an old one.",
                section=Section.ROUND_COST,
            )
        for pairs in results:
            for key, _ in pairs:
                self._audit_key(mapper, plain(key))
        return self._audit_sources(mapper, calls, results)

    def _audit_key(self, mapper: Answer, key: Any) -> None:
        if not isinstance(key, int) or key not in self.nodes:
            raise CheckFailed(
                f"`{mapper.name}` emitted a key that is not a node.",
                "a node of the graph",
                show(key),
                rule="Every key is a node. No reducer has room for the whole graph.",
                section=Section.STRUCTURE,
            )

    def _audit_sources(self, answer: Answer, calls: Calls, results: list[Any]) -> list[Any]:
        if min(self.nodes) not in LONG_NUMBERS:
            return results
        for call, result in zip(calls, results, strict=True):
            if unheard := set(self.nodes_in(result)).difference(self.nodes_in(call)):
                raise CheckFailed(
                    f"`{answer.name}` returned a node that it was not given.",
                    f"only nodes that occur in {show(plain(call))}",
                    show(min(unheard)),
                    cause=_NOT_GIVEN,
                )
        return results

    def nodes_in(self, value: Any) -> Iterator[int]:
        waiting = [value]
        while waiting:
            item = waiting.pop()
            item = item if type(item) in (int, str, tuple, list) else plain(item)
            if isinstance(item, int | float):
                if item in self.nodes:
                    yield int(item)
            elif isinstance(item, tuple | list | frozenset):
                waiting += item
            elif isinstance(item, dict):
                waiting += item.items()
            elif is_dataclass(item):  # what is left of an object of the learner's own class
                waiting += vars(item).values()


def verify_each(judge: Judge, cases: Iterable[Any], seed: int) -> None:
    """Judge each case with its values shuffled. If that fails, see whether the order is why."""
    for number, case in enumerate(cases):
        try:
            _judge(judge, case, Trial(Schedule(seed + number, faults={})))
        except CheckFailed as failure:
            in_order = Trial(Schedule())
            check_case(partial(_judge, judge, case, in_order), example=in_order.replay)
            raise failure.revised(cause=_ANY_ORDER) from None


def _judge(judge: Judge, case: Any, trial: Trial) -> None:
    try:
        judge(case, trial)
    except CheckFailed as failure:
        raise failure.completed(input=[str(case)]) from None


def unread_counter(trace: Trace, name: str) -> str:
    """Point out the round's only counter, if it is not the one that the driver reads."""
    match list(trace.own_counters):
        case [other] if other != name:
            return f'Your job adds to "{other}", but the driver reads "{name}".'
    return ""


def states_of(trace: Trace, nodes: Iterable[int]) -> dict[int, Any]:
    states = plain(trace.result)
    if lost := [node for node in nodes if node not in states]:
        raise CheckFailed(f"Node {lost[0]} is missing from the output.", cause=_NEVER_A_KEY)
    return states
