"""What a failed check can point to: a likely cause, and a lesson section to reread."""

from enum import Enum
from typing import NamedTuple


class Section(Enum):
    MAP = ("01", "Map: one line at a time")
    REDUCE = ("01", "Reduce: one key at a time")
    NO_SHARED_STATE = ("01", "No shared state")
    KEYS = ("02", "The key is the question")
    RATIOS = ("02", "Composite keys and ratios")
    ROW_GROUPS = ("03", "Row groups are partitions")
    POOL = ("03", "The same loop in a pool")
    WORKER_CELLS = ("03", "Your own worker")
    PARTIALS = ("04", "Send the sum and the count")
    MERGING = ("04", "Merge by key")
    DIVIDE_LAST = ("04", "Divide last")
    MEAN_OF_MEANS = ("04", "Why the mean of means fails")
    AGGREGATES = ("05", "Three small functions")
    IDENTITY = ("05", "Identity: the empty partition")
    ASSOCIATIVITY = ("05", "Associativity: any grouping")
    COMMUTATIVITY = ("05", "Commutativity: any order")
    PURITY = ("05", "Leave the inputs alone")
    WITNESS = ("05", "A witness")
    KINDS = ("05", "Three kinds of statistic")
    COMPARING = ("06", "Three questions for two results")
    TOLERANCE = ("06", "How close is close enough")
    CENTS = ("06", "Whole cents")
    MISSING = ("06", "Agreeing and both wrong")
    PARTITIONER = ("07", "A stable partitioner")
    SHUFFLE_COST = ("07", "The shuffle is the cost")
    COMBINER_RUNS = ("07", "Zero, one or many times")
    SCHEDULES = ("07", "Schedules")
    REDUCE_SIDE_JOIN = ("09", "A reduce-side join")
    UNMATCHED = ("09", "Unmatched and repeated keys")
    BROADCAST = ("09", "A broadcast join")
    SALTING = ("09", "Salting a hot key")
    VALUE_COUNTS = ("10", "An exact median from counts")
    DISTINCT = ("10", "Distinct counts")
    SKETCHES = ("10", "HyperLogLog")
    ONE_ATTEMPT = ("11", "One committed attempt")
    ATOMIC = ("11", "Atomic output")
    REPEATABLE = ("11", "Repeatable tasks")
    TWO_STAGES = ("12", "A job in two stages")

    def __str__(self) -> str:
        lesson, title = self.value
        return f'lesson {lesson}, "{title}"'


class Cause(NamedTuple):
    """A mistake that people really make."""

    text: str
    reread: Section | None = None
