import math

import pytest

from mrcourse.checks import mending


@pytest.fixture(autouse=True)
def search_without_a_clock(monkeypatch):
    """A line that these tests expect must be found on a slow machine too."""
    monkeypatch.setattr(mending, "MOST_SECONDS", math.inf)
