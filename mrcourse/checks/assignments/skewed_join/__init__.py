"""Checks for skewed_join."""

from mrcourse.checks.assignments.skewed_join.full import (
    full_join_keeps_unmatched,
    full_join_matches,
    full_join_on_missing_keys,
)
from mrcourse.checks.assignments.skewed_join.planning import (
    reducers_are_balanced,
    salts_are_just_enough,
)
from mrcourse.checks.assignments.skewed_join.salting import salted_copies, salted_load, salted_rows

__all__ = [
    "full_join_keeps_unmatched",
    "full_join_matches",
    "full_join_on_missing_keys",
    "reducers_are_balanced",
    "salted_copies",
    "salted_load",
    "salted_rows",
    "salts_are_just_enough",
]
