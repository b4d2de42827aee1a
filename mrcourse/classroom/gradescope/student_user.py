"""Run students' code as another user, in a container that allows no namespaces."""

import ctypes
import errno
import os
import socket
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from mrcourse.boundary.child import Command
from mrcourse.boundary.isolation import OtherUser
from mrcourse.boundary.sandbox import SCRATCH_BYTES

OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")
# The first can make sockets too. With the others a process could leave data behind.
REFUSED_CALLS = (b"io_uring_setup", b"shmget", b"msgget", b"semget", b"add_key")
# From seccomp.h and prctl.h
ALLOW, REFUSE, NOT_EQUAL = 0x7FFF0000, 0x00050000 | errno.EACCES, 1
SET_CHILD_SUBREAPER = 36


class StudentUser(OtherUser):
    def command(
        self,
        arguments: list[str],
        settings: dict[str, str],
        files: Path | None,
        shared: Path | None,
    ) -> Command:
        """Limit its files, and have Linux end it and not the grader when memory runs out."""
        limited = ["choom", "-n", "1000", "--", "prlimit", f"--fsize={SCRATCH_BYTES}", "--core=0"]
        command = super().command(arguments, settings, files, shared)
        return replace(command, arguments=[*limited, "--", *command.arguments])

    def clear_away(self) -> None:
        """End all that this process has started, and delete the user's files."""
        while left := psutil.Process().children(recursive=True):
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
            psutil.wait_procs(left, timeout=1)
        folders = filter(os.path.isdir, OPEN_TO_ALL)
        command = ["find", *folders, "-uid", str(self._user), "-delete"]
        # It complains of any other user's file that vanishes while it looks.
        subprocess.run(command, stderr=subprocess.DEVNULL, check=False)


def adopt_orphans() -> None:
    """Become the parent of any process that a student's leaves behind, so that it can be found."""
    if ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0):
        raise OSError("This container cannot keep track of orphaned processes.")


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("second_value", ctypes.c_uint64),
    )


def give_up_the_network() -> None:
    """Leave only local sockets to this process and to all that it starts. It cannot be undone."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))

    def refuse(call: bytes, *conditions: _Comparison) -> int:
        number = seccomp.seccomp_syscall_resolve_name(call)
        array = (_Comparison * len(conditions))(*conditions)
        return seccomp.seccomp_rule_add_array(rules, REFUSE, number, len(conditions), array)

    is_not_local = _Comparison(0, NOT_EQUAL, socket.AddressFamily["AF_UNIX"])
    failures = [refuse(b"socket", is_not_local), *map(refuse, REFUSED_CALLS)]
    if any(failures) or seccomp.seccomp_load(rules):
        raise OSError("This container cannot keep students' code off the network.")
