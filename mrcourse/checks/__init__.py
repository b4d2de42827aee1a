"""The checker: it runs a learner's own functions against a plain serial definition."""

from mrcourse.checks.aggregate import check_aggregate
from mrcourse.checks.evidence import Claim
from mrcourse.checks.jobs import check_job
from mrcourse.checks.verdict import CheckFailed

__all__ = ["CheckFailed", "Claim", "check_aggregate", "check_job"]
