"""Start a job that never ends, for tests of how it is stopped."""

import subprocess
import sys

import psutil

from tests.helpers import failing_workers
from tests.helpers.failing_workers import pids_in
from tests.helpers.support import wait_until


def start_endless_job(action, folder):
    job = subprocess.Popen(
        [sys.executable, failing_workers.__file__, action, folder],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    wait_until(lambda: len(pids_in(folder)) == 2)
    return job, [child.pid for child in psutil.Process(job.pid).children(recursive=True)]
