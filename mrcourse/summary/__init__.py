"""The course's job on anyone's files: exact statistics of one column, grouped by another."""

from mrcourse.summary.job import summarize

__all__ = ["summarize"]
