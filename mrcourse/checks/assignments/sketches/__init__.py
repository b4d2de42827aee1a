"""Checks for sketches."""

from mrcourse.checks.assignments.sketches.buckets import (
    buckets_are_accurate,
    buckets_are_small,
    buckets_merge,
)
from mrcourse.checks.assignments.sketches.exact import (
    quantile_of_few,
    quantile_of_many,
    quantile_on_the_boundary,
)
from mrcourse.checks.assignments.sketches.smallest import (
    smallest_estimates_many,
    smallest_is_exact_for_few,
    smallest_is_small,
)

__all__ = [
    "buckets_are_accurate",
    "buckets_are_small",
    "buckets_merge",
    "quantile_of_few",
    "quantile_of_many",
    "quantile_on_the_boundary",
    "smallest_estimates_many",
    "smallest_is_exact_for_few",
    "smallest_is_small",
]
