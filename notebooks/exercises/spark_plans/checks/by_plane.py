"""Checks for the two tasks that join the flights and the planes."""

from collections.abc import Iterable

from mrcourse.checks import Answer, Mistake, Section, check, private_seed

from .judging import Budget, Question, Table, verify_cost, verify_result
from .tables import Row, Sample, sample_for

TABLES = ["flights", "planes"]


@check
def old_rows(on_old_planes: Answer, seed: int) -> str:
    verify_result(on_old_planes, _about_old_planes(seed))
    return "each flight on an old plane is there, with the plane's age."


@check
def old_cost(on_old_planes: Answer) -> str:
    too_much = Mistake(
        "Leave the flights where they are, and send the planes.", section=Section.JOIN_PLANS
    )
    budget = Budget(["id", "tailnum", "year"], 0, too_much)
    verify_cost(on_old_planes, _about_old_planes(private_seed()), budget)
    return "the planes are broadcast, and nothing is shuffled."


@check
def idle_rows(idle_planes: Answer, seed: int) -> str:
    verify_result(idle_planes, _about_idle_planes(seed))
    return "these are the planes that have no flight."


@check
def idle_cost(idle_planes: Answer) -> str:
    too_much = Mistake(
        "Spark cannot broadcast the side whose unmatched rows you keep. So the flights must "
        "move, and need to be made small first.",
        section=Section.JOIN_PLANS,
    )
    verify_cost(
        idle_planes, _about_idle_planes(private_seed()), Budget(["tailnum"], None, too_much)
    )
    return "the flights are made small before they move."


def _aged(sample: Sample, years: int, null_as_zero: bool = False) -> Table:
    planes = (plane for plane in sample.planes if plane["year"] or null_as_zero)
    ages = {plane["tailnum"]: 2013 - (plane["year"] or 0) for plane in planes}
    old = {tailnum: age for tailnum, age in ages.items() if age >= years}
    return {
        f["id"]: (f["tailnum"], old[f["tailnum"]]) for f in sample.flights if f["tailnum"] in old
    }


def _about_old_planes(seed: int) -> Question:
    return Question(
        sample := sample_for(seed),
        TABLES,
        ["id", "tailnum", "age"],
        _aged(sample, sample.years),
        "Keep each flight whose plane is known to be at least that many years old.",
        [
            Mistake("A plane of exactly that age was left out.", lambda s: _aged(s, s.years + 1)),
            Mistake(
                "A null year was taken for the year 0. Such a plane's age is not known.",
                lambda s: _aged(s, s.years, null_as_zero=True),
            ),
        ],
        (sample.years,),
    )


def _without(planes: list[Row], flights: Iterable[Row]) -> Table:
    flown = {flight["tailnum"] for flight in flights}
    return {
        plane["tailnum"]: (plane["seats"],) for plane in planes if plane["tailnum"] not in flown
    }


def _about_idle_planes(seed: int) -> Question:
    sample = sample_for(seed)
    idle = _without(sample.planes, sample.flights)
    return Question(
        sample,
        TABLES,
        ["tailnum", "seats"],
        idle,
        "Keep each plane that no flight names, be it cancelled or not.",
        [
            Mistake(
                "No plane is left. With `NOT IN` or `~isin`, one null among the flights' tail "
                "numbers does that: Spark cannot say that a plane differs from an unknown one.",
                lambda _: {},
            ),
            Mistake(
                "These are the planes that do have a flight.",
                lambda s: {t: row for t, row in _without(s.planes, []).items() if t not in idle},
            ),
            Mistake(
                "A plane whose flights were all cancelled was taken for idle.",
                lambda s: _without(s.planes, (f for f in s.flights if f["dep_delay"] is not None)),
            ),
        ],
    )
