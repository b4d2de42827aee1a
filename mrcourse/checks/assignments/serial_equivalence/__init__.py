"""Checks for serial_equivalence."""

from mrcourse.checks.assignments.serial_equivalence.comparisons import (
    accepts_rounding_and_order,
    handles_nan,
    rejects_wrong_counts,
    rejects_wrong_means,
    rejects_wrong_zones,
    report_largest_gap,
    report_same_counts,
    report_same_zones,
)
from mrcourse.checks.assignments.serial_equivalence.serial import (
    serial_means_are_right,
    serial_means_keep_gaps,
)

__all__ = [
    "accepts_rounding_and_order",
    "handles_nan",
    "rejects_wrong_counts",
    "rejects_wrong_means",
    "rejects_wrong_zones",
    "report_largest_gap",
    "report_same_counts",
    "report_same_zones",
    "serial_means_are_right",
    "serial_means_keep_gaps",
]
