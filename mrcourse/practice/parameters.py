"""Build a problem from the parameters that its notebook keeps.

They come from a learner's file. So each must be a name in one of our tables or a small whole
number, and nothing else of them reaches any code.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from mrcourse.engine import split_into
from mrcourse.errors import BadInput
from mrcourse.practice import aggregates, classifying, jobs, predicting, rounds, sorting
from mrcourse.practice.counted_jobs import EMITTING, SALTED, CountedJob
from mrcourse.practice.flaws import FLAWS
from mrcourse.practice.measures import MEASURES, SUM
from mrcourse.practice.orders import ORDERS, OrderedQuestion
from mrcourse.practice.predicting_patterns import (
    Cooccurrence,
    Product,
    bands_problem,
    stripes_problem,
)
from mrcourse.practice.predicting_rounds import (
    MOST_NEIGHBOURS,
    NODES,
    leak_problem,
    settling_problem,
)
from mrcourse.practice.problem import Problem
from mrcourse.practice.question import MISSING_RULES, Filter, Question
from mrcourse.practice.spreads import SPREADS, Round
from mrcourse.practice.trips import AMOUNTS, COMPARISONS, KEYS, MEASURED, ZONES

Parameters = dict[str, Any]
FORMAT = 1
LAST_SEED = 10**15  # JupyterLab would round a larger number when it saves the notebook
PREDICTIONS = ("predict", "stripes", "bands", "settling", "leak")
_COMMON = ("format", "topic", "seed", "lesson", "form")
_OF_QUESTION = (
    "statistic",
    "field",
    "limit",
    "key",
    "filter",
    "comparison",
    "threshold",
    "missing",
)
_OF_PREDICTION = (
    "mapper",
    "comparison",
    "threshold",
    "reducers",
    "passes",
    "salts",
    "faults",
    "trips",
)
_OF_FORM = {
    **dict.fromkeys(("total", "aggregate", "job", "classify"), _OF_QUESTION),
    "mend": (*_OF_QUESTION, "flaw"),
    "sort": (*_OF_QUESTION, "order"),
    "round": ("statistic", "limit"),
    "predict": _OF_PREDICTION,
    "stripes": ("window", "lines"),
    "bands": ("row_bands", "height", "column_bands", "width", "length"),
    "settling": ("statistic", "limit", "roads"),
    "leak": ("edges",),
}


class BadParameters(BadInput):
    def __init__(self, problem: str) -> None:
        super().__init__(f"The parameters of this practice problem cannot be used: {problem}.")


def name_of(parameters: Parameters) -> str:
    return f"{parameters['topic']}_{parameters['seed']}"


def problem_of(parameters: Any) -> Problem:
    form = _form(parameters)
    seed = _number(parameters, "seed", 0, LAST_SEED)
    lesson = _number(parameters, "lesson", 0, 99)
    if form in PREDICTIONS:
        return _prediction(parameters, form, seed)
    if form == "round":
        return rounds.round_problem(round_of(parameters))
    question = question_of(parameters)
    if not _suits(question, form):
        raise BadParameters(f"its parts do not make a problem of the form {form!r}")
    if form == "total":
        return aggregates.total_problem(question, seed)
    if form == "aggregate":
        return aggregates.aggregate_problem(question, seed, lesson)
    if form == "classify":
        return classifying.classify_problem(question, seed)
    if form == "job":
        return jobs.job_problem(question, seed, lesson)
    if form == "sort":
        order = ORDERS[_one_of(parameters, "order", ORDERS)]
        return sorting.sort_problem(OrderedQuestion(question, order), seed)
    flaws = (n for n, flaw in FLAWS.items() if flaw.lesson <= lesson and flaw.fits(question))
    return jobs.mend_problem(question, seed, lesson, FLAWS[_one_of(parameters, "flaw", flaws)])


def question_of(parameters: Parameters) -> Question:
    return Question(
        statistic=_one_of(parameters, "statistic", MEASURES),
        field=_one_of(parameters, "field", MEASURED),
        limit=_number(parameters, "limit", 1, 100_000),
        filter=_filter(parameters, _one_of(parameters, "filter", AMOUNTS)),
        missing=_one_of(parameters, "missing", MISSING_RULES),
        key=KEYS.get(_one_of(parameters, "key", [None, *KEYS])),
    )


def round_of(parameters: Parameters) -> Round:
    spread = SPREADS[_one_of(parameters, "statistic", SPREADS)]
    return Round(spread, _one_of(parameters, "limit", spread.limits))


def _prediction(parameters: Parameters, form: str, seed: int) -> Problem:
    if form == "predict":
        return predicting.predict_problem(_counted_job(parameters), seed)
    if form == "bands":
        return bands_problem(Product(*(_number(parameters, n, 1, 20) for n in _OF_FORM[form])))
    if form == "stripes":
        lines = _rows(
            parameters, "lines", lambda line: len(line) > 1 and all(z in ZONES for z in line)
        )
        return stripes_problem(
            Cooccurrence(split_into(lines, 2), _number(parameters, "window", 1, 5))
        )
    if form == "leak":
        edges = _rows(parameters, "edges", lambda edge: len(edge) == 2 and _is_edge(edge))
        if any([start for start, _ in edges].count(zone) > MOST_NEIGHBOURS for zone in NODES):
            raise BadParameters("`edges` would not give whole ranks")
        return leak_problem(edges)
    one = round_of(parameters)
    if not one.spread.best:  # it might never settle
        raise BadParameters(f"its parts do not make a problem of the form {form!r}")

    def is_road(road: list[Any]) -> bool:
        return (
            len(road) == 3
            and _is_edge(road)
            and type(road[2]) is int
            and road[2] in one.spread.usual
        )

    return settling_problem(one, _rows(parameters, "roads", is_road))


def _form(parameters: Any) -> str:
    """Check what all problems have in common, and that there is nothing else."""
    if not isinstance(parameters, dict):
        raise BadParameters("they are not a table of names and values")
    if _number(parameters, "format", 1, 10**6) > FORMAT:
        raise BadInput("This practice problem was made by a newer course. Update this one.")
    topic = parameters.get("topic")
    if not (isinstance(topic, str) and re.fullmatch("[a-z]{1,20}", topic)):
        raise BadParameters("`topic` is not a topic's name")
    form = _one_of(parameters, "form", _OF_FORM)
    if odd := set(parameters) ^ {*_COMMON, *_OF_FORM[form]}:
        name = min(odd)
        raise BadParameters(f"{name!r:.40} is {'unknown' if name in parameters else 'missing'}")
    return form


def _suits(question: Question, form: str) -> bool:
    measure, is_one_field = question.measure, question.filter.field == question.field
    if form == "classify":
        keeps_high_values = question.filter.keeps(question.limit - 2) and question.filter.keeps(
            10**9
        )
        is_plain = not question.key and not measure.needs_order and question.missing != "zero"
        return is_one_field and keeps_high_values and is_plain
    if is_one_field:
        return False
    if form == "total":
        return measure.carrier is SUM and not question.key
    if form == "aggregate":
        return measure.carrier.kind != "C"
    if form == "sort":
        has_day = "day" in question.fields  # which an order may add as well
        return bool(question.key and measure.streamed) and not has_day
    return bool(question.key and measure.one)


def _filter(parameters: Parameters, field: str) -> Filter:
    comparison = _one_of(parameters, "comparison", COMPARISONS)
    return Filter(field, comparison, _number(parameters, "threshold", 1, 100_000))


def _counted_job(parameters: Parameters) -> CountedJob:
    mapper, trips = _one_of(parameters, "mapper", [*EMITTING, SALTED]), _trips(parameters["trips"])
    faults = [{f"map {n}": fault} for n in range(len(trips)) for fault in predicting.FAULTS]
    return CountedJob(
        mapper=mapper,
        filter=_filter(parameters, "riders"),
        trips=trips,
        reducers=_number(parameters, "reducers", 1, 10),
        passes=_one_of(parameters, "passes", [None] if mapper == SALTED else [None, 0, 1, 2]),
        salts=_number(parameters, "salts", 1, 10),
        faults=_one_of(parameters, "faults", [{}, *faults]),
    )


def _trips(partitions: Any) -> list[list[Any]]:
    def is_trip(trip: Any) -> bool:
        match trip:
            case [pickup, dropoff, int(riders)]:
                return pickup in ZONES and dropoff in ZONES and 0 <= riders <= 6
        return False

    is_shaped = _is_short_list(partitions) and all(map(_is_short_list, partitions))
    if not (is_shaped and all(is_trip(trip) for trips in partitions for trip in trips)):
        raise BadParameters("`trips` is not a few partitions of trips")
    return [list(map(tuple, trips)) for trips in partitions]


def _rows(parameters: Parameters, name: str, fits: Callable[[list[Any]], bool]) -> list[Any]:
    rows = parameters[name]
    if not (_is_short_list(rows) and all(_is_short_list(row) and fits(row) for row in rows)):
        raise BadParameters(f"`{name}` is not a few {name}")
    return list(map(list, rows))


def _is_short_list(value: Any) -> bool:
    return isinstance(value, list) and 1 <= len(value) <= 20


def _is_edge(row: list[Any]) -> bool:
    return row[0] in NODES and row[1] in NODES


def _one_of(parameters: Parameters, name: str, allowed: Iterable[Any]) -> Any:
    value = parameters.get(name)
    if isinstance(value, bool | float) or value not in list(allowed):  # both can equal an int
        raise BadParameters(f"`{name}` cannot be {value!r:.40}")
    return value


def _number(parameters: Parameters, name: str, least: int, most: int) -> int:
    value = parameters.get(name)
    if type(value) is not int or not least <= value <= most:
        raise BadParameters(f"`{name}` is not a whole number from {least} to {most}")
    return value
