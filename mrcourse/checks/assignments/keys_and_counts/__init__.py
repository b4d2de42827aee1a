"""Checks for keys_and_counts."""

from mrcourse.checks.assignments.keys_and_counts.customers import (
    price_keys,
    price_per_ride,
    price_without_rides,
    rides_figures,
    rides_keys,
)
from mrcourse.checks.assignments.keys_and_counts.index import (
    index_has_no_repeats,
    index_is_sorted,
    index_pairs,
)

__all__ = [
    "index_has_no_repeats",
    "index_is_sorted",
    "index_pairs",
    "price_keys",
    "price_per_ride",
    "price_without_rides",
    "rides_figures",
    "rides_keys",
]
