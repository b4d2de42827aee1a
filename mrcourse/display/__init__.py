"""What lessons show: figures, traces, and numbers measured on the learner's machine."""

from mrcourse.display.measure import measured
from mrcourse.display.steps import trace

__all__ = ["measured", "trace"]
