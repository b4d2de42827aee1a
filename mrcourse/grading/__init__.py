"""Score a learner's notebook: the source's tests, run on the learner's own cells."""

from mrcourse.grading.scoring import Grade, TestResult, grade

__all__ = ["Grade", "TestResult", "grade"]
