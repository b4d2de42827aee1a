"""All that an assignment's checks need. docs/authoring.md says how to use it."""

from typing import Any, NamedTuple

from mrcourse.boundary.link import Lent
from mrcourse.checks.aggregate import Aggregate, check_aggregate
from mrcourse.checks.answer import Answer
from mrcourse.checks.calling import Function
from mrcourse.checks.comparing import compare
from mrcourse.checks.current import verdict_alone
from mrcourse.checks.diagnosis import check_case
from mrcourse.checks.disk import Disk
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake, wrong_kind
from mrcourse.checks.jobs import check_job
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.running import check, private_seed, shared_folder
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.values import Verbatim, contrast, is_number, plain, same, show

__all__ = [
    "Aggregate",
    "Answer",
    "CheckFailed",
    "Claim",
    "Disk",
    "Function",
    "InputIndependentFailure",
    "Lent",
    "Mistake",
    "Section",
    "Split",
    "Verbatim",
    "check",
    "check_aggregate",
    "check_case",
    "check_job",
    "compare",
    "contrast",
    "is_number",
    "plain",
    "private_seed",
    "same",
    "shared_folder",
    "show",
    "varied_splits",
    "verdict_alone",
    "wrong_kind",
]


class Claim(NamedTuple):
    """A learner's claim about the class of a statistic.

    `kind` is "A", "B" or "C". A witness is two data sets, each a list of partitions.
    """

    kind: str
    witness: Any = None
