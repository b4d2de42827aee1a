"""The topics: which problems go with which lesson."""

from dataclasses import dataclass

from mrcourse.errors import BadInput

SUMS = ("total", "count over", "excess", "capped total")
RATIOS = ("mean", "share over", "capped mean", "mean gap")
ANY_JOB = (
    "total",
    "mean",
    "lowest",
    "share over",
    "excess",
    "ties",
    "highest",
    "capped mean",
    "count over",
    "nearest",
    "mean gap",
    "capped total",
)
# An assignment asks for the aggregate of a maximum.
ANY_AGGREGATE = tuple(name for name in ANY_JOB if name != "highest")
OF_ALL_CLASSES = (
    "excess",
    "mean",
    "once only",
    "ties",
    "nearest",
    "sum of different",
    "largest group",
    "share over",
    "lowest",
    "majority",
    "count over",
    "lowest repeated",
    "capped total",
)
HARDER = (
    "variance",
    "once only",
    "nearest",
    "sum of different",
    "ties",
    "largest group",
    "mean gap",
    "lowest repeated",
)
# These two have an odd length, so that each statistic meets each form that takes turns.
IN_ORDER = (
    "new highs",
    "crossings",
    "after the last",
    "peaks",
    "changes",
    "before the first",
    "above the mean",
)
SPREADING = ("cheapest", "tallest", "spare taxis", "battery", "last bus", "quietest", "radio")
SIMPLE_KEYS = ("zone", "day", "payment", "hour", "shift")
COMPOSITE_KEYS = ("zone and payment", "day and quarter", "zone and weekend")
COUNTING_MAPPERS = ("pickups", "routes", "both ends", "with a total", "each rider")


@dataclass(frozen=True)
class Topic:
    name: str
    about: str
    lessons: tuple[int, ...]  # those that link to it; none for a kind of problem
    forms: tuple[str, ...]
    statistics: tuple[str, ...] = ANY_JOB
    keys: tuple[str | None, ...] = SIMPLE_KEYS + COMPOSITE_KEYS
    missing: tuple[str, ...] = ("never", "skip", "zero")
    mappers: tuple[str, ...] = COUNTING_MAPPERS  # for predictions
    flaws: tuple[int, ...] = ()  # those that suit it best
    forms_take_turns: bool = False  # or else each seed draws one
    needs: int = 7  # for a kind of problem, the last lesson that it draws on

    @property
    def lesson(self) -> int:
        """Return the last lesson whose ideas its problems may use."""
        return self.lessons[0] if self.lessons else self.needs


_ALL = [
    Topic("totals", "partials that add up", (0, 3), ("total",), SUMS, (None,), ("never",)),
    Topic(
        "mapping",
        "a mapper and a reducer",
        (1,),
        ("job", "job", "mend"),
        ("total", "lowest", "count over", "highest", "excess", "nearest", "capped total"),
        SIMPLE_KEYS,
        ("never",),
    ),
    Topic(
        "keys",
        "composite keys and ratios",
        (2,),
        ("job", "job", "mend"),
        (*RATIOS, "count over"),
        COMPOSITE_KEYS,
    ),
    Topic("partials", "merging by key, and dividing last", (4, 12), ("aggregate",), RATIOS),
    Topic(
        "laws",
        "aggregates, classes and witnesses",
        (5,),
        ("classify", "classify", "aggregate"),
        OF_ALL_CLASSES,
        (None,),
    ),
    Topic(
        "missing",
        "missing keys and values",
        (6,),
        ("aggregate", "job", "mend"),
        ANY_AGGREGATE,
        ("dropoff",),
        ("skip", "zero"),
        flaws=(2, 3, 4),
    ),
    Topic(
        "combiners",
        "jobs that are right under every schedule",
        (7,),
        ("job", "job", "mend", "mend", "predict"),
        flaws=(9, 11, 12, 13, 14, 15),
    ),
    Topic("counters", "what a shuffle costs", (8, 13, 18), ("predict",)),
    Topic(
        "joins",
        "broadcast joins and salted keys",
        (9,),
        ("job", "mend", "predict", "predict"),
        keys=("borough",),
        mappers=("salted join", "salted join", "broadcast join"),
    ),
    Topic("statistics", "harder statistics and their classes", (10,), ("classify",), HARDER),
    Topic("retries", "tasks that run twice", (11, 17), ("mend", "predict"), flaws=(10, 16, 17)),
    Topic(
        "order",
        "merges that carry more",
        (14,),
        ("aggregate",),
        ("rises", "repeats", "crossings", "changes", "falls"),
        (None,),
    ),
    Topic(
        "patterns",
        "pairs, stripes and secondary sort",
        (15,),
        ("sort", "stripes", "sort", "bands"),
        IN_ORDER,
        ("zone", "payment", "dropoff", "zone and payment"),
        forms_take_turns=True,
    ),
    Topic(
        "rounds",
        "jobs that run in rounds",
        (16,),
        ("round", "settling", "round", "leak"),
        SPREADING,
        forms_take_turns=True,
    ),
    Topic("write", "write an aggregate or a job", (), ("aggregate", "job"), ANY_AGGREGATE),
    Topic("aggregate", "write an aggregate", (), ("aggregate",), ANY_AGGREGATE, (None,), needs=5),
    Topic("job", "write a job", (), ("job",)),
    Topic("classify", "classify a statistic", (), ("classify",), OF_ALL_CLASSES, needs=5),
    Topic("mend", "mend a broken job", (), ("mend",)),
    Topic("predict", "predict the counters", (), ("predict",)),
]
TOPICS = {topic.name: topic for topic in _ALL}
BY_LESSON = {lesson: topic for topic in _ALL for lesson in topic.lessons}


def topic_called(name: str) -> Topic:
    """Find a topic by its name, or by a lesson's number."""
    numbers = {form: topic for n, topic in BY_LESSON.items() for form in (f"{n}", f"{n:02}")}
    if topic := (TOPICS | numbers).get(name.strip().lower()):
        return topic
    lines = (
        f"  {topic.name:<11} {' '.join(f'{n:02}' for n in topic.lessons):<9} {topic.about}"
        for topic in _ALL
    )
    heading = f"There is no topic {name!r}. Give one of these names, or a lesson's number:"
    raise BadInput("\n".join([heading, *lines]))
