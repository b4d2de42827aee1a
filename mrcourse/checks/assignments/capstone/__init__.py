"""Checks for capstone."""

from mrcourse.checks.assignments.capstone.airlines import (
    shares_on_any_schedule,
    shares_when_calm,
    shares_within_budget,
)
from mrcourse.checks.assignments.capstone.days import (
    days_of_clean_flights,
    days_on_any_schedule,
    days_with_gaps,
    days_within_budget,
)

__all__ = [
    "days_of_clean_flights",
    "days_on_any_schedule",
    "days_with_gaps",
    "days_within_budget",
    "shares_on_any_schedule",
    "shares_when_calm",
    "shares_within_budget",
]
