"""Checks for the two tasks that take each carrier's flights together."""

from collections import defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any

from mrcourse.checks import Answer, Mistake, Section, check, private_seed

from .judging import Budget, Question, Table, verify_cost, verify_result
from .tables import Row, Sample, sample_for


@check
def punctuality_rows(punctuality: Answer, seed: int) -> str:
    verify_result(punctuality, _about_punctuality(seed))
    return "each carrier has its flights, its late flights and its mean delay."


@check
def punctuality_cost(punctuality: Answer) -> str:
    too_much = Mistake(
        "Each task must boil its flights down below the exchange.", section=Section.EXCHANGES
    )
    budget = Budget(["carrier", "dep_delay"], 1, too_much)
    verify_cost(punctuality, _about_punctuality(private_seed()), budget)
    return "two columns are read once, and only partials are shuffled."


@check
def worst_rows(worst_delays: Answer, seed: int) -> str:
    verify_result(worst_delays, _about_the_worst(seed))
    return "each carrier's three worst delays are there, with all their ties."


@check
def worst_cost(worst_delays: Answer) -> str:
    too_much = Mistake(
        "Each task must drop most of its flights below the exchange. Spark arranges that when a "
        "ranking itself is compared with a fixed number, by `<` or `<=`, and nothing else needs "
        "the whole window.",
        section=Section.EXCHANGES,
    )
    budget = Budget(["id", "carrier", "dep_delay"], 1, too_much)
    verify_cost(worst_delays, _about_the_worst(private_seed()), budget)
    return "the flights are read once, and each task sends only its own worst."


def _delays(sample: Sample) -> dict[str, list[Any]]:
    delays = defaultdict(list)
    for flight in sample.flights:
        delays[flight["carrier"]].append(flight["dep_delay"])
    return delays


def _known(delays: list[Any]) -> list[int]:
    return [delay for delay in delays if delay is not None]


def _figures(delays: list[Any], limit: int = 15) -> tuple[Any, ...]:
    known = _known(delays)
    return len(delays), sum(delay > limit for delay in known), fmean(known) if known else None


def _each_carrier(figures: Callable[[list[Any]], Any]) -> Callable[[Sample], Table]:
    return lambda sample: {c: row for c, d in _delays(sample).items() if (row := figures(d))}


def _about_punctuality(seed: int) -> Question:
    mistakes = {
        "A delay of exactly 15 minutes was counted as late.": lambda d: _figures(d, 14),
        "Counting a column skips its nulls, so cancelled flights were not counted.": (
            lambda d: _figures(_known(d))
        ),
        "Cancelled flights were filtered out, and with them a whole carrier.": (
            lambda d: _known(d) and _figures(_known(d))
        ),
        "A cancelled flight was given a delay of 0, which pulls the mean down.": (
            lambda d: _figures([delay or 0 for delay in d])
        ),
        "`count` counts every value that is not null, and that includes False.": (
            lambda d: (len(d), len(_known(d)), _figures(d)[2])
        ),
        "A sum of nothing but nulls is null, and not 0.": (
            lambda d: _figures(d) if _known(d) else (len(d), None, None)
        ),
    }
    return Question(
        sample := sample_for(seed),
        ["flights"],
        ["carrier", "flights", "late", "mean_delay"],
        _each_carrier(_figures)(sample),
        "A cancelled flight counts as a flight, is not late, and plays no part in the mean. "
        "Nothing is rounded.",
        [Mistake(cause, _each_carrier(figures)) for cause, figures in mistakes.items()],
    )


def _from_limit(limit_of: Callable[[list[int]], int]) -> Callable[[Sample], Table]:
    """Keep the flights whose delay reaches a limit, which depends on their carrier's delays."""

    def kept(sample: Sample) -> Table:
        limits = {c: limit_of(known) for c, d in _delays(sample).items() if (known := _known(d))}
        return {
            f["id"]: (f["carrier"], f["dep_delay"])
            for f in sample.flights
            if f["dep_delay"] is not None and f["dep_delay"] >= limits[f["carrier"]]
        }

    return kept


def _about_the_worst(seed: int) -> Question:
    right = _from_limit(lambda delays: sorted(delays)[-3:][0])

    def with_cancelled(sample: Sample) -> Table:
        few = {carrier for carrier, d in _delays(sample).items() if len(_known(d)) < 3}
        theirs = (flight for flight in sample.flights if flight["carrier"] in few)
        return right(sample) | {f["id"]: (f["carrier"], f["dep_delay"]) for f in theirs}

    def among(is_kept: Callable[[Row], bool]) -> Callable[[Sample], Table]:
        return lambda sample: right(sample._replace(flights=[*filter(is_kept, sample.flights)]))

    return Question(
        sample := sample_for(seed),
        ["flights"],
        ["id", "carrier", "dep_delay"],
        right(sample),
        "Keep a flight that left if fewer than three of its carrier's were delayed for longer. "
        "Flights that tie are all kept or all dropped, so they need the same rank.",
        [
            Mistake("Cancelled flights were ranked too, after all the others.", with_cancelled),
            Mistake(
                "A null in any column dropped the flight, as `dropna()` does. A diverted flight "
                "has no `arr_delay`, but it did leave.",
                among(lambda flight: None not in flight.values()),
            ),
            Mistake(
                "Flights that left early were dropped. They too can be among a carrier's worst.",
                among(lambda flight: (flight["dep_delay"] or 0) > 0),
            ),
            Mistake(
                "These are the three longest different delays. A tie must use up places.",
                _from_limit(lambda delays: sorted(set(delays))[-3:][0]),
            ),
            Mistake(
                "Only two places are kept. Ranks count from 1.",
                _from_limit(lambda delays: sorted(delays)[-2:][0]),
            ),
        ],
    )
