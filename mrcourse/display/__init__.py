"""Show figures, steps, and numbers measured on the learner's machine."""

from mrcourse.display.measure import measured
from mrcourse.display.steps import step_through

__all__ = ["measured", "step_through"]
