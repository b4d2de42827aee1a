"""A learner runs cells again: twice in a row, or after the lesson has ended."""

import math
import os
from contextlib import contextmanager

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from mrcourse import paths
from mrcourse.authoring.strict_nbval import search_limited_to
from mrcourse.display.measure import MEASURED_NUMBERS
from mrcourse.engine.java import needs_spark
from mrcourse.notebook_files import read_notebook
from tests.helpers.support import PATIENCE, for_each, with_short_audits

pytestmark = pytest.mark.slow
# These lessons say to run again from above, since they replace a function or stop a cluster.
# In the others, a learner may go straight back to any cell.
RUN_FROM_THE_TOP = {"03", "12", "13"}
TOO_SLOW = {  # for a third run
    "08": {"slower", "start", "practice", "threads"},
    "09": {"all-flights", "salting", "unmatched", "ratio-job"},
}


class Kernel:
    def __init__(self, client, pid):
        self.client, self.process = client, psutil.Process(pid)

    def run(self, cell):
        """Return the text that the cell shows, which must hold no error and no warning."""
        messages = []
        self.client.execute_interactive(cell.source, output_hook=messages.append, timeout=PATIENCE)
        contents = [message["content"] for message in messages]
        assert [c for c in contents if "ename" in c or c.get("name") == "stderr"] == [], cell.id
        text = "".join(c.get("text") or c.get("data", {}).get("text/plain", "") for c in contents)
        return MEASURED_NUMBERS.sub("MEASURED", text)

    def children(self):
        """Name the kernel's processes, apart from the helper that multiprocessing keeps."""
        alive = [p for p in self.process.children() if p.status() != psutil.STATUS_ZOMBIE]
        return [p.name() for p in alive if "resource_tracker" not in " ".join(p.cmdline())]


@contextmanager
def kernel_for(lesson):
    manager, client = start_new_kernel(
        cwd=lesson.parent,
        env=os.environ | {paths.DATA_VARIABLE: ""},
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute_interactive(search_limited_to(math.inf), silent=True, timeout=PATIENCE)
        yield Kernel(client, manager.provisioner.pid)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@for_each(paths.lessons())
def test_a_cell_shows_the_same_when_it_is_run_again(lesson, tmp_path):
    notebook = read_notebook(with_short_audits(lesson, tmp_path))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    number, shown = lesson.name[:2], {}
    with kernel_for(lesson) as kernel:
        for cell in cells:
            shown[cell.id] = kernel.run(cell)
            assert kernel.run(cell) == shown[cell.id], cell.id
        for cell in second_visit(number, cells):
            assert kernel.run(cell) == shown[cell.id], f"{cell.id}, on a second visit"
        assert kernel.children() == (["java"] if needs_spark(lesson) else [])


def second_visit(number, cells):
    """Choose the cells to run once the lesson has ended, in order."""
    if number in RUN_FROM_THE_TOP:
        return cells
    return [cell for cell in reversed(cells) if cell.id not in TOO_SLOW.get(number, ())]
