"""A real Jupyter kernel, for tests of what happens inside a notebook."""

from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

from mrcourse.boundary.raised import Raised
from tests.helpers.support import PATIENCE


@contextmanager
def real_kernel(folder):
    """Yields a function that runs a cell and returns its error, or None."""
    manager, client = start_new_kernel(cwd=folder, extra_arguments=["--log-level=ERROR"])

    def run(code):
        reply = client.execute(code, stop_on_error=False, reply=True, timeout=PATIENCE)["content"]
        return None if reply["status"] == "ok" else Raised(reply["ename"], reply["evalue"])

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
