"""Problems in which the learner writes one round of a job on a graph."""

import functools
import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mrcourse.checks import Answer, Mistake, Section, Split, check, compare
from mrcourse.checks.jobs import JobTrial, runner_of, trace_of
from mrcourse.engine import Job, split_into
from mrcourse.practice import solutions, wording
from mrcourse.practice.problem import Problem, Test
from mrcourse.practice.spreads import COUNTER, Record, Round
from mrcourse.practice.trips import ZONES

_PLAN = (
    "A reducer knows only what it is sent. So beside its offers, the mapper sends the zone's own "
    "{x} and roads under the zone's own key, with a tag that tells the two kinds of value apart."
)
_COUNTING = (
    "Only the reducer has both the old {x} and the new, so it does the counting, once for a zone."
)
_TASK = (
    "The mapper takes one record, and returns a list of `(key, value)` pairs, whose values are for "
    "you to decide. The reducer takes a zone and the list of its values, in any order. It returns "
    "`({x}, roads)`, which the next round will read."
)


class Graph(Split):
    """A case whose simpler ones keep the promise that every road leads to a zone with a record."""

    def simpler(self) -> Iterator[Split]:
        for case in super().simpler():
            zones = {zone for zone, _ in case}
            yield Graph([[_within(zones, record) for record in rows] for rows in case.partitions])
        for closed in [(zone, to) for zone, (_, roads) in self for to in roads]:
            yield Graph([[_without(closed, record) for record in rows] for rows in self.partitions])


def round_problem(one: Round) -> Problem:
    example = wording.assignment("example", _example(one))
    stubs = (
        solutions.function(f, solutions.UNWRITTEN)
        for f in ("mapper(record)", "reducer(zone, values)")
    )
    return Problem(
        title="Write one round",
        prompt=_prompt(one),
        stub=solutions.cell(one.spread.imports, *stubs),
        tests={
            "equals_serial": Test(functools.partial(equals_serial, one), "mapper, reducer"),
            "counts_changes": Test(functools.partial(counts_changes, one), "mapper, reducer"),
        },
        hints=[
            one.fill(_PLAN),
            one.fill(_COUNTING),
            one.fill(
                'The mapper can emit `(zone, ("node", ({x}, roads)))` once, and '
                f'`(to, ("offer", {one.spread.offer}))` for each road that it can use.'
            ),
        ],
        solution=solutions.cell(one.spread.imports, one.code()),
        explanation=one.fill(f"{_PLAN} {_COUNTING}"),
        trial=f"{example}\ntrace = run_job(Job(mapper, reducer), [example[:2], example[2:]])\n"
        "trace.result, trace.own_counters",
    )


@check
def equals_serial(one: Round, mapper: Answer, reducer: Answer, seed: int) -> str:
    trial, graphs = _trial(one, Job(mapper, reducer, reducers=2)), _graphs(one, seed)
    trial.verify(graphs)
    replace(trial, seed=seed).verify(graphs[-4:])
    return "equal to serial on every graph tried."


@check
def counts_changes(one: Round, mapper: Answer, reducer: Answer, seed: int) -> str:
    job, graphs = Job(mapper.counting(), reducer.counting(), reducers=2), _graphs(one, seed)
    _trial(one, job).verify(graphs)  # a count is judged only for a right result
    compare(
        graphs,
        lambda graph: {COUNTER: trace_of(job, graph.partitions).own_counters[COUNTER]},
        lambda graph: {COUNTER: one.changes(graph)},
        rule=one.fill(f'The counter "{COUNTER}" must be the number of zones whose {{x}} changed.'),
        section=Section.STOPPING,
        mistakes=list(_miscounts(one)),
        legend=_legend(one),
    )
    return "the counter is the number of zones that changed."


def _trial(one: Round, job: Job) -> JobTrial:
    return JobTrial(
        runner_of(job),
        one.serial,
        rule=one.fill("A round must give every zone its new {x}, and its roads as they were."),
        section=Section.STRUCTURE,
        legend=_legend(one),
        mistakes=list(_mistakes(one)),
        seed=None,
    )


def _legend(one: Round) -> str:
    return one.fill("each record as (zone, ({x}, roads))")


def _graphs(one: Round, seed: int) -> list[Split]:
    """Try each amount on a single road, and then larger graphs of them."""
    rng, spread, n = random.Random(seed), one.spread, one.limit
    label = spread.usual[len(spread.usual) // 2]
    # These fall on both sides of every condition, and 139 shows how a share is rounded.
    amounts = [0, n - 1, n, label, label + 1, label + n - 1, label + n, 99, 100, 139, spread.start]
    labels = [label, n, n + 1] if spread.best else list(spread.usual)

    def node(zone: str, zones: list[str]) -> Record:
        others = [to for to in zones if to != zone]
        ends = rng.sample(others, rng.randint(0, min(3, len(others))))
        held = rng.choice([*amounts, *[spread.unreached] * 3])
        return zone, (held, {to: rng.choice([*labels, rng.choice(spread.usual)]) for to in ends})

    graphs: list[list[Record]] = [
        [("park", (amount, {"pier": road})), ("pier", (spread.unreached, {}))]
        for amount, road in itertools.product(dict.fromkeys(amounts), labels)
    ]
    graphs.append([(a, (spread.start, {b: label})) for a, b in itertools.permutations(ZONES[:2])])
    for one_road, other in itertools.permutations(spread.usual[:3], 2):
        senders = [
            ("park", (spread.start, {"zoo": one_road})),
            ("pier", (spread.start, {"zoo": other})),
        ]
        graphs.append([*senders, ("zoo", (spread.unreached, {}))])
    for zones in (rng.sample(ZONES, size) for size in [2, 3, 4, 5, 6] * 6):
        graphs.append([node(zone, zones) for zone in zones])
    # In a later round, an offer often just equals what the zone has.
    graphs += [list(one.serial(records).items()) for records in graphs[::3]]
    return [Graph(split_into(records, 1 + at % 2)) for at, records in enumerate(graphs)]


def _within(zones: set[str], record: Record) -> Record:
    zone, (held, roads) = record
    return zone, (held, {to: label for to, label in roads.items() if to in zones})


def _without(closed: tuple[str, str], record: Record) -> Record:
    return _within({to for to in ZONES if (record[0], to) != closed}, record)


def _mistakes(one: Round) -> Iterator[Mistake]:
    spread = one.spread

    def settling(cause: str, settle: Callable[[Any, list[int]], Any]) -> Mistake:
        def gives(graph: Split) -> dict[str, Any]:
            received = one.received(graph)
            return {zone: (settle(held, received[zone]), roads) for zone, (held, roads) in graph}

        return Mistake(one.fill(cause), gives)

    def sending(cause: str, sends: Callable[[int, int, int], bool]) -> Mistake:
        return Mistake(one.fill(cause), replace(one, spread=replace(spread, sends=sends)).serial)

    yield Mistake(
        "The roads were lost, so the next round would have no graph. The mapper must emit them.",
        lambda graph: {zone: (held, {}) for zone, (held, _) in one.serial(graph).items()},
    )
    if spread.condition:
        yield sending(f"A zone may send only if `{spread.condition}`.", lambda *_: True)
        yield sending(
            f"The condition is wrong at its boundary. It is `{spread.condition}`.",
            lambda held, label, n: all(
                spread.sends(held + step, label + other, n)
                for step, other in ((-1, 0), (1, 0), (0, -1), (0, 1))
            ),
        )
    if not (best := spread.best):
        yield settling(
            "What a zone sent was not taken from its {x}.", lambda held, got: held + sum(got)
        )
        return
    yield settling(
        "A zone took the best offer, even if its own {x} was better.",
        lambda held, offers: best(offers, default=held),
    )
    yield settling(
        "A zone's own {x} was forgotten.", lambda _, offers: best([spread.unreached, *offers])
    )
    yield settling(
        "A zone that had its {x} kept it, although a better one was offered.",
        lambda held, offers: best([held, *offers]) if held == spread.unreached else held,
    )


def _miscounts(one: Round) -> Iterator[Mistake]:
    def counting(cause: str, count: Callable[[Any, Any, list[int]], int]) -> Mistake:
        def gives(graph: Split) -> dict[str, int]:
            new, received = one.serial(graph), one.received(graph)
            return {COUNTER: sum(count(old, new[z][0], received[z]) for z, (old, _) in graph)}

        return Mistake(one.fill(cause), gives)

    yield counting(f'Nothing was counted. Call `increment("{COUNTER}")`.', lambda *_: 0)
    yield counting("Every zone was counted, so the job would never stop.", lambda *_: 1)
    yield counting(
        "A zone was counted if anything reached it, even if that changed nothing.",
        lambda _, __, offers: bool(offers),
    )
    yield counting(
        "Only newly reached zones were counted. A better {x} is a change too.",
        lambda old, new, _: old == one.spread.unreached != new,
    )


def _example(one: Round) -> list[Record]:
    """Make a graph in mid-run: a zone gets two offers, and one is not reached yet."""
    spread = one.spread
    low, middle, high = (spread.usual[len(spread.usual) * k // 4] for k in (1, 2, 3))
    nothing = spread.unreached
    records: list[Record] = [
        ("park", (spread.start, {"pier": middle, "mall": high})),
        ("pier", (nothing, {"park": low, "mall": middle})),
        ("mall", (nothing, {"zoo": high})),
        ("zoo", (nothing, {})),
    ]
    return list(one.serial(records).items())


def describe_records(one: Round) -> str:
    spread = one.spread
    unknown = (
        f", or `{spread.unreached}` if the zone has not been reached yet" if spread.best else ""
    )
    return one.fill(
        f"A record is `(zone, ({{x}}, roads))`. `{{x}}` is {spread.holds}: an `int`{unknown}. "
        f"`roads` is a dictionary of the one-way roads that leave the zone. For each, it has the "
        f"zone where the road ends, and {spread.labels}."
    )


def _prompt(one: Round) -> str:
    spread, before = one.spread, _example(one)
    settles = "A zone's new {x} is what it kept, plus what it was sent."
    if spread.best:
        settles = (
            f"A zone's new {{x}} is the {'lowest' if spread.best is min else 'highest'} among its "
            "own and those that it is offered. A zone that has not been reached offers nothing."
        )
    rules = [
        spread.rule,
        settles,
        f'Call `increment("{COUNTER}")` once for each zone in which the round changes `{{x}}`.',
        "Every zone has exactly one record, also if no road leaves it.",
    ]
    return "\n\n".join(
        [
            f"{spread.story} Write **one round** of the job.",
            describe_records(one),
            one.fill(wording.bullets(rules)),
            f"For example, one round turns\n\n{wording.listing(before)}\n\ninto these records, "
            f"and counts {one.changes(before)}.",
            wording.listing(list(one.serial(before).items())),
            one.fill(_TASK),
        ]
    )
