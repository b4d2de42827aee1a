"""Compute exact statistics of one column, grouped by another, from anyone's files."""

from mrcourse.summary.job import summarize

__all__ = ["summarize"]
