"""Checks for distance_means."""

from mrcourse.checks.assignments.distance_means.pool import pool_is_spawned
from mrcourse.checks.assignments.distance_means.ranking import (
    ranking_by_mean,
    ranking_needs_min_trips,
)
from mrcourse.checks.assignments.distance_means.speeds import (
    speed_leaves_out_dirt,
    speed_of_clean_trips,
    speed_on_any_split,
    speed_partial_is_small,
)
from mrcourse.checks.assignments.distance_means.totals import (
    map_in_a_new_process,
    map_sums_and_counts,
    map_with_gaps,
    reduce_absent_zones,
    reduce_shared_zones,
)

__all__ = [
    "map_in_a_new_process",
    "map_sums_and_counts",
    "map_with_gaps",
    "pool_is_spawned",
    "ranking_by_mean",
    "ranking_needs_min_trips",
    "reduce_absent_zones",
    "reduce_shared_zones",
    "speed_leaves_out_dirt",
    "speed_of_clean_trips",
    "speed_on_any_split",
    "speed_partial_is_small",
]
