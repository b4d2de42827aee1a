"""Here, and not in tests/, so that a run on notebooks/ alone gets the same settings."""

from pathlib import Path

import pytest

from mrcourse.engine import usable_cores

pytest_plugins = ["mrcourse.authoring.strict_nbval"]
MOST_PROCESSES = 8  # each starts kernels and pools of its own, and may need a gigabyte or two


def pytest_xdist_auto_num_workers(config: pytest.Config) -> int:
    """Use the cores, unless one file is named, or `-s` or `--trace` needs the terminal."""
    places = {Path(argument.partition("::")[0]) for argument in config.args}
    is_one_file = len(places) == 1 and places.pop().is_file()
    if is_one_file or config.getoption("capture") == "no" or config.getoption("trace"):
        return 0
    return min(usable_cores(), MOST_PROCESSES)
