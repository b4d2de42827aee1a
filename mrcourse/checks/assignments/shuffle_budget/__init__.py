"""Checks for shuffle_budget."""

from mrcourse.checks.assignments.shuffle_budget.dearest import (
    dearest_on_any_schedule,
    dearest_when_calm,
    dearest_within_budget,
)
from mrcourse.checks.assignments.shuffle_budget.ranges import (
    cuts_share_the_load,
    ranges_follow_the_cuts,
)
from mrcourse.checks.assignments.shuffle_budget.zones import (
    zones_in_other_processes,
    zones_stay_together,
)

__all__ = [
    "cuts_share_the_load",
    "dearest_on_any_schedule",
    "dearest_when_calm",
    "dearest_within_budget",
    "ranges_follow_the_cuts",
    "zones_in_other_processes",
    "zones_stay_together",
]
