"""Predict how a job on a small graph goes from round to round. The truth is a run of the engine."""

from itertools import pairwise
from typing import Any

from mrcourse.checks import Mistake, Section
from mrcourse.engine import Job, Trace, run_job, run_rounds
from mrcourse.practice import wording
from mrcourse.practice.by_hand import BY_HAND, Fact, Prediction, values_of
from mrcourse.practice.problem import Problem
from mrcourse.practice.rounds import describe_records
from mrcourse.practice.spreads import COUNTER, Record, Round
from mrcourse.practice.trips import ZONES

NODES = ZONES[:5]
FIRST_RANK = 36  # it can be halved or cut in three, twice over
MOST_NEIGHBOURS = 3
_STRUCTURE_COUNTS = "Each zone also sends its own record to itself, and that is shuffled too."
_DRIVER = f"""\
job = Job(mapper, reducer)
traces = run_rounds(job, [graph], until=lambda counters: counters["{COUNTER}"] == 0)"""
_RANK_CODE = """\
def mapper(record):
    zone, (rank, neighbours) = record
    shares = [(to, ("share", rank / len(neighbours))) for to in neighbours]
    return [(zone, ("node", neighbours)), *shares]


def reducer(zone, values):
    [neighbours] = [item for tag, item in values if tag == "node"]
    return sum(item for tag, item in values if tag == "share"), neighbours


first = run_job(Job(mapper, reducer), [graph])
second = run_job(Job(mapper, reducer), first.as_partitions())"""


def first_records(one: Round, roads: list[list[Any]]) -> list[Record]:
    """Make the first round's input from roads, each [from, to, label]. One zone is reached."""
    held = dict.fromkeys(NODES, one.spread.unreached) | {NODES[0]: one.spread.start}
    return [(z, (held[z], {to: label for at, to, label in roads if at == z})) for z in NODES]


def until_settled(one: Round, graph: list[Record]) -> list[Trace]:
    return run_rounds(one.job(), [graph], until=lambda counters: counters[COUNTER] == 0)


def settling_problem(one: Round, roads: list[list[Any]]) -> Problem:
    graph = first_records(one, roads)
    traces = until_settled(one, graph)
    counts = [trace.own_counters[COUNTER] for trace in traces]
    states = [dict(graph), *(trace.result for trace in traces)]
    changes = [
        ", ".join(f"{zone} to {new[zone][0]}" for zone in NODES if new[zone] != old[zone])
        for old, new in pairwise(states)
    ]
    history = [f"round {n} changes {c or 'nothing'}" for n, c in enumerate(changes, start=1)]
    courses = {z: list(dict.fromkeys(state[z][0] for state in states)) for z in NODES}
    busiest = max(NODES, key=lambda zone: len(courses[zone]))
    *earlier, final = courses[busiest]
    shuffled = traces[-1].shuffled
    facts = {
        "changed_first": Fact(
            counts[0], "the counter of round 1", f"{counts[0]}, since {history[0]}"
        ),
        "changed_in_all": Fact(
            sum(counts),
            "the sum of all the rounds' counters",
            f"{sum(counts)}, since {'; '.join(history)}",
        ),
        f"at_the_{busiest}": Fact(
            final,
            f"the {busiest}'s {one.spread.name} in the end",
            f"{final}, having been {' and then '.join(map(str, earlier))}",
        ),
        "rounds": Fact(len(traces), "`len(traces)`", f"{len(traces)}, with the counters {counts}"),
        "shuffled_last": Fact(
            shuffled,
            "how many pairs the last round shuffles",
            f"{shuffled}, which is {len(NODES)} nodes + {shuffled - len(NODES)} offers",
        ),
    }
    right = values_of(facts)
    mistakes = [
        Mistake(
            "It takes one more round, which changes nothing, to learn that the job is done.",
            lambda _: right | {"rounds": len(traces) - 1},
        ),
        Mistake(_STRUCTURE_COUNTS, lambda _: right | {"shuffled_last": shuffled - len(NODES)}),
        Mistake(
            "A zone that has been reached makes its offers in every round, changed or not.",
            lambda _: right | {"shuffled_last": len(NODES)},
        ),
    ]
    truth = Prediction(one, facts, mistakes, Section.STOPPING)
    code = f"{wording.assignment('graph', graph)}\n\n\n{one.code()}\n\n\n{_DRIVER}"
    prompt = [
        f"{one.spread.story} {describe_records(one)}",
        one.fill(one.spread.rule),
        wording.python(code),
        f"**How many rounds will run, and what will they count?** {BY_HAND}",
        truth.table(),
    ]
    hints = [
        one.fill(
            "Make a table with a column for each zone and a row for each round. A zone's offers "
            "come from its {x} in the row above, so news crosses one road in a round."
        ),
        "A zone may change more than once, since a route of more roads may be better. The last "
        "round is the first that changes nothing.",
    ]
    return truth.problem("Predict the rounds", "\n\n".join(prompt), hints)


def leak_problem(edges: list[list[str]]) -> Problem:
    graph = [(zone, (FIRST_RANK, [to for at, to in edges if at == zone])) for zone in NODES]
    job = Job(_map_rank, _reduce_rank)
    first = run_job(job, [graph])
    second = run_job(job, first.as_partitions())
    top = max(NODES, key=lambda zone: second.result[zone][0])
    highest = round(second.result[top][0])
    facts = {
        "total_first": _total(first, "first"),
        "total_second": _total(second, "second"),
        "highest_second": Fact(
            highest, "the highest rank after the second round", f"{highest}, at the {top}"
        ),
        "shuffled_second": Fact(
            second.shuffled,
            "how many pairs the second round shuffles",
            f"{second.shuffled}, which is {len(NODES)} nodes + {len(edges)} edges",
        ),
    }
    right, whole = values_of(facts), FIRST_RANK * len(NODES)
    mistakes = [
        Mistake(
            "A dangling node sends its rank nowhere, and does not keep it either.",
            lambda _: right | {"total_first": whole, "total_second": whole},
        ),
        Mistake(_STRUCTURE_COUNTS, lambda _: right | {"shuffled_second": len(edges)}),
    ]
    truth = Prediction(job, facts, mistakes, Section.RANK_LEAK)
    prompt = [
        f"Each of {len(NODES)} zones starts with a rank of {FIRST_RANK}, which is its number of "
        "cabs. In a round, every cab takes one ride. A record is `(zone, (rank, neighbours))`.",
        wording.python(f"{wording.assignment('graph', graph)}\n\n\n{_RANK_CODE}"),
        f"**How much rank is left after each round?** {BY_HAND}",
        truth.table(),
    ]
    hints = [
        "Write each share beside the zone that it goes to, and add up. What does a zone with no "
        "neighbours send?",
        "A round loses just the rank that the dangling nodes held when it began. A share of 0 is "
        "still a pair.",
    ]
    return truth.problem("Predict the leak", "\n\n".join(prompt), hints)


def _map_rank(record: tuple[str, tuple[float, list[str]]]) -> list[tuple[str, Any]]:
    zone, (rank, neighbours) = record
    shares = [(to, ("share", rank / len(neighbours))) for to in neighbours]
    return [(zone, ("node", neighbours)), *shares]


def _reduce_rank(_: str, values: list[Any]) -> tuple[float, list[str]]:
    [neighbours] = [item for tag, item in values if tag == "node"]
    return sum(item for tag, item in values if tag == "share"), neighbours


def _total(trace: Trace, which: str) -> Fact:
    ranks = {zone: round(trace.result[zone][0]) for zone in NODES}
    total, parts = sum(ranks.values()), " + ".join(f"{r} ({zone})" for zone, r in ranks.items())
    return Fact(
        total, f"the sum of the ranks after the {which} round", f"{total}, which is {parts}"
    )
