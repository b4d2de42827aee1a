"""Checks for safe_retries."""

from mrcourse.checks.assignments.safe_retries.disk import Disk
from mrcourse.checks.assignments.safe_retries.ledger import (
    ledger_ignores_duplicates,
    ledger_stays_tidy,
    ledger_survives_crashes,
)
from mrcourse.checks.assignments.safe_retries.publishing import (
    publish_survives_crashes,
    publish_survives_overlaps,
)
from mrcourse.checks.assignments.safe_retries.reports import (
    total_counts_tasks_once,
    total_waits_for_every_task,
)
from mrcourse.checks.assignments.safe_retries.sampling import sample_is_fair_and_repeatable

__all__ = [
    "Disk",
    "ledger_ignores_duplicates",
    "ledger_stays_tidy",
    "ledger_survives_crashes",
    "publish_survives_crashes",
    "publish_survives_overlaps",
    "sample_is_fair_and_repeatable",
    "total_counts_tasks_once",
    "total_waits_for_every_task",
]
