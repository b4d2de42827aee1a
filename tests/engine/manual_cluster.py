"""Start a cluster of several hosts with the very commands of docs/clusters.md."""

import fcntl
import os
import re
import shutil
import signal
import sysconfig
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from mrcourse import paths
from tests.engine.bare_python import make_bare_python
from tests.engine.network import network
from tests.helpers.support import wait_until

SCRIPTS = Path(sysconfig.get_path("scripts"))
ADDRESSES = {"dask": ("tcp", 8786), "spark": ("spark", 7077)}
JOINED = {"dask": b"Registered to:", "spark": b"Successfully registered with master"}
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"


def manual(engine, *places):
    """Join the page's blocks that begin with a comment such as "# Dask, on the head"."""
    page = (paths.ROOT / "docs" / "clusters.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"```sh\n# {engine.title()}, ([^\n]*)\n(.*?)```", page, re.DOTALL)
    return "".join(commands for place in places for title, commands in blocks if title == place)


class Cluster:
    """Each worker has its own copy of `data`, mounted at the path where the client has it."""

    def __init__(self, engine, hosts, folder, data, settings):
        self.engine, self.folder, self.data, self.settings = engine, folder, data, settings
        self.client, self.head, *self.workers = hosts
        scheme, self.port = ADDRESSES[engine]
        self.address = f"{scheme}://{self.head.address}:{self.port}"
        self._bare_scripts = _install_without_the_course(folder / "bare")
        for host in hosts:
            self.home(host).mkdir()
        for worker in self.workers:
            shutil.copytree(data, self.home(worker) / "data")

    def home(self, host):
        return self.folder / host.address

    def start(self, host, script, **options):
        """Run a script in the host's home folder. Only the client's Python has the course."""
        scripts = SCRIPTS if host is self.client else self._bare_scripts
        environment = {
            "PATH": f"{scripts}:{os.environ['PATH']}",
            "JAVA_HOME": os.environ.get("JAVA_HOME", ""),
            "HOME": self.home(host),
            "TMPDIR": self.home(host),
            "HERE": host.address,
            "HEAD": self.head.address,
            "CORES": "1",
        }
        if host is not self.client:  # to save time, and to leave nothing in /tmp
            environment["JAVA_TOOL_OPTIONS"] = f"{QUICK_JAVA} -Djava.io.tmpdir={self.home(host)}"
        options = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE} | options
        return host.start(script, cwd=self.home(host), env=environment, **options)

    def commands(self, *places):
        return manual(self.engine, "on every machine", *places)

    def start_head(self):
        self._serve(self.head, self.commands(*self.settings, "on the head"))
        wait_until(lambda: (self.head.address, self.port) in self.head.listening())

    def start_workers(self, *workers):
        """Start them afresh, as after a reboot, and wait until they have joined."""
        mount = f'mount --bind data "{self.data}"\n'
        for worker in workers:
            worker.stop()
            worker.set_link("up")
            self._serve(worker, mount + self.commands(*self.settings, "on each worker"))
        logs = [self.home(worker) / "log" for worker in workers]
        wait_until(lambda: all(JOINED[self.engine] in log.read_bytes() for log in logs))

    def _serve(self, host, script):
        with (self.home(host) / "log").open("w") as log:
            self.start(host, script, stdout=log, stderr=STDOUT)

    @contextmanager
    def holding(self, pattern, workers):
        """Make these workers wait when they open such a file. Yield a test of whether all do.

        Linux makes `open` wait while another process has a lease on the file, and tells that
        process. So a task is stopped half-way, and its code need know nothing of it.
        """
        with ExitStack() as stack:
            leases = [
                [stack.enter_context(_lease(path)) for path in self.home(w).glob(f"data/{pattern}")]
                for w in workers
            ]
            yield lambda: all(any(map(_is_wanted, files)) for files in leases)


@contextmanager
def _lease(path):
    with path.open("rb") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # which, unlike SIGIO, does no harm
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield file


def _is_wanted(file):
    return fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK


def _install_without_the_course(folder):
    python = make_bare_python(folder)
    python.with_name("dask").write_text('#!/bin/sh\nexec python -m dask "$@"\n')
    python.with_name("dask").chmod(0o755)
    for name in ("spark-class", "find-spark-home", "find_spark_home.py"):
        python.with_name(name).symlink_to(SCRIPTS / name)
    return python.parent


@contextmanager
def cluster_of_two(engine, folder, data, settings=()):
    """Yield a running cluster. `settings` names further blocks of the page for its servers."""
    with network("client", "head", "worker1", "worker2") as hosts:
        cluster = Cluster(engine, hosts, folder, data, settings)
        try:
            cluster.start_head()
            cluster.start_workers(*cluster.workers)
            yield cluster
        finally:
            for log in sorted(folder.glob("*/log")):  # pytest shows these if the test fails
                print(log, log.read_text(errors="replace")[-4000:], sep="\n")
