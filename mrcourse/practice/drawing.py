"""Turn a topic and a seed into a problem's parameters.

Most parts are drawn at random. The statistic is not: seeds take the topic's statistics in turn, so
the answer to one seed never solves the next. For a prediction, the number of trips does the same.
"""

import math
import random
from typing import Any

from mrcourse.errors import BadInput
from mrcourse.practice.counted_jobs import SALTED
from mrcourse.practice.flaws import FLAWS
from mrcourse.practice.measures import MEASURES
from mrcourse.practice.parameters import FORMAT, LAST_SEED, Parameters, question_of
from mrcourse.practice.predicting import FAULTS
from mrcourse.practice.topics import Topic
from mrcourse.practice.trips import AMOUNTS, COMPARISONS, MEASURED, ZONES

FAILURES_LESSON = 11


def draw(topic: Topic, seed: int) -> Parameters:
    if not 0 <= seed <= LAST_SEED:
        raise BadInput(f"A seed is a whole number from 0 to {LAST_SEED}, and {seed} is not.")
    rng = random.Random(f"{topic.name} {seed}")
    form, statistic = rng.choice(topic.forms), topic.statistics[seed % len(topic.statistics)]
    if form == "aggregate" and MEASURES[statistic].carrier.kind == "C":
        form = "classify"  # no partial of it stays small
    parameters = {"format": FORMAT, "topic": topic.name, "seed": seed, "lesson": topic.lesson}
    parameters["form"] = form
    if form == "predict":
        return parameters | _counted_job(topic, seed, rng)
    parameters |= _question(topic, statistic, rng)
    if form == "classify":
        parameters |= _one_field_only(str(parameters["field"]), rng)
    if form == "mend":
        parameters["flaw"] = _flaw(topic, parameters, rng)
    return parameters


def _question(topic: Topic, statistic: str, rng: random.Random) -> Parameters:
    field = rng.choice(MEASURED)
    filtered = rng.choice([name for name in AMOUNTS if name != field])
    return {
        "statistic": statistic,
        "field": field,
        "limit": rng.choice(AMOUNTS[field].limits),
        "key": rng.choice(topic.keys),
        "filter": filtered,
        "comparison": rng.choice(list(COMPARISONS)),
        "threshold": rng.choice(AMOUNTS[filtered].limits),
        "missing": rng.choice(topic.missing),
    }


def _one_field_only(field: str, rng: random.Random) -> Parameters:
    """Filter out low values alone. An upper limit would bound the domain, and change the class."""
    return {
        "key": None,
        "filter": field,
        "comparison": rng.choice(["at least", "more than"]),
        "threshold": AMOUNTS[field].limits.step * rng.choice([2, 3]),
        "missing": rng.choice(["never", "skip"]),
    }


def _flaw(topic: Topic, parameters: Parameters, rng: random.Random) -> int:
    question = question_of(parameters)
    possible = [
        n for n, flaw in FLAWS.items() if flaw.lesson <= topic.lesson and flaw.fits(question)
    ]
    if (seed := parameters["seed"]) % 2:  # an even seed draws freely, and an odd one gives way
        taken = [draw(topic, neighbour).get("flaw") for neighbour in (seed - 1, seed + 1)]
        possible = [number for number in possible if number not in taken] or possible
    return rng.choice([number for number in possible if number in topic.flaws] or possible)


def _counted_job(topic: Topic, seed: int, rng: random.Random) -> Parameters:
    mapper, threshold = rng.choice(topic.mappers), rng.choice([2, 3])
    comparison = rng.choice(list(COMPARISONS))
    kept = [riders for riders in range(1, 6) if COMPARISONS[comparison].holds(riders, threshold)]
    # Every problem has trips on both sides of the boundary, and most of its trips count.
    riders = [threshold - 1, threshold, threshold + 1, *rng.choices(kept, k=5 + seed % 5)]
    rng.shuffle(riders)
    zones = ZONES[: rng.choice([3, 4])]
    trips: list[Any] = [[rng.choice(zones), rng.choice(zones), number] for number in riders]
    tasks = math.ceil(len(trips) / 3)  # so that a partition fits on one line
    has_fault = topic.lesson == FAILURES_LESSON
    return {
        "mapper": mapper,
        "comparison": comparison,
        "threshold": threshold,
        "reducers": rng.randint(1, 4),
        "passes": None if mapper == SALTED else rng.choice([None, 0, 1, 1, 1, 1, 2, 2]),
        "salts": rng.randint(2, 3) if mapper == SALTED else 1,
        "faults": {f"map {rng.randrange(tasks)}": rng.choice(FAULTS)} if has_fault else {},
        "trips": [trips[start::tasks] for start in range(tasks)],
    }
