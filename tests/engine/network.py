"""Several hosts on one Linux machine, each in a network namespace of its own.

Their switch is in a namespace too, and none has a default route. So nothing is added to the
machine's own network, and no packet can leave theirs.
"""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from tests.helpers.support import wait_until


def ip(arguments):
    return subprocess.check_output(["ip", *arguments.split()], text=True)


def why_no_network():
    if not shutil.which("ip"):
        return "needs Linux with iproute2"
    if os.geteuid() != 0:
        return "needs root, to make network namespaces"
    try:
        with _namespace("trial"):
            return None
    except subprocess.CalledProcessError:
        return "this machine does not let root make a network namespace"


class Host:
    def __init__(self, namespace, address):
        self.namespace, self.address = namespace, address
        self._started = []

    def start(self, script, **options):
        """Start a shell script. What it mounts is seen by it alone."""
        command = ["ip", "netns", "exec", self.namespace, "bash", "-ec", script]
        self._started.append(subprocess.Popen(command, **{"text": True} | options))
        return self._started[-1]

    def set_link(self, state):
        """When it is "down", the other hosts are told nothing: their packets just get no answer."""
        ip(f"-n {self.namespace} link set eth0 {state}")

    def listening(self):
        """Return the address and port of every server on this host."""
        lines = ip(f"netns exec {self.namespace} ss --listening --tcp --numeric --no-header")
        ends = (line.split()[3].rpartition(":") for line in lines.splitlines())
        return {(host.strip("[]").removeprefix("::ffff:"), int(port)) for host, _, port in ends}

    def stop(self):
        """Kill what was started here, and whatever that started in turn."""
        for process in self._started:
            process.kill()
        wait_until(lambda: not self._kill_the_rest())
        while self._started:
            with self._started.pop():  # which waits for it, and closes its pipes
                pass

    def _kill_the_rest(self):
        pids = ip(f"netns pids {self.namespace}").split()
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        return pids


@contextmanager
def network(*names):
    """Yield a host for each name. Afterwards, remove them with all their processes."""
    with ExitStack() as stack:
        switch, hosts = stack.enter_context(_namespace("switch")), []
        ip(f"-n {switch} link add bridge0 up type bridge")
        for number, name in enumerate(names, 1):
            host = Host(stack.enter_context(_namespace(name)), f"10.77.0.{number}")
            stack.callback(host.stop)
            ip(f"-n {switch} link add port{number} type veth peer eth0 netns {host.namespace}")
            ip(f"-n {switch} link set port{number} master bridge0 up")
            ip(f"-n {host.namespace} address add {host.address}/24 dev eth0")
            ip(f"-n {host.namespace} link set lo up")
            host.set_link("up")
            hosts.append(host)
        yield hosts


@contextmanager
def _namespace(role):
    name = f"mrcourse-{secrets.token_hex(4)}-{role}"
    ip(f"netns add {name}")
    try:
        yield name
    finally:
        ip(f"netns delete {name}")
