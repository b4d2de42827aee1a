"""Ways to start a student's process: as ourselves, as another user, or (sandbox.py) walled in."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from mrcourse import paths
from mrcourse.boundary.channel import PARENT_VARIABLE
from mrcourse.boundary.child import Child, Command, Limits
from mrcourse.errors import BadInput

# One thread a library, so that graders side by side do not slow each other down, and one order
# for sets, so that an answer that leans on it gets the same verdict every time.
SETTINGS = {
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",
    "PYTHON_CPU_COUNT": "2",  # so that a pool of the default size is alike on every machine
    "PYTHONHASHSEED": "0",
    paths.GRADING_VARIABLE: "1",
}


def python_running(entry: str) -> list[str]:
    """Build the command that calls `module:function`, and imports nothing from its folder."""
    module, function = entry.split(":")
    return [sys.executable, "-P", "-c", f"from {module} import {function}; {function}()"]


class Isolation:
    """None at all: the process can do whatever its user can. It works on every system."""

    def command(
        self,
        arguments: list[str],
        settings: dict[str, str],
        files: Path | None,
        shared: Path | None,
    ) -> Command:
        """Run `arguments` in a new folder with a copy of `files`, able to read `shared`."""
        scratch = Path(mkdtemp(prefix="mr"))  # short, since the path of a socket in it must be
        scratch.chmod(0o711)  # an examiner makes folders in here for another user
        if files:
            shutil.copytree(files, scratch / "notebook")
        # A grade must not depend on the user's choice of data, start-up files or paths.
        ours = {paths.DATA_VARIABLE: "", "PYTHONPATH": "", "IPYTHONDIR": str(scratch / "ipython")}
        ours |= {"TMPDIR": str(scratch), PARENT_VARIABLE: str(os.getpid())}
        ours[paths.CACHE_VARIABLE] = str(paths.data_home())  # whatever its folder or its user
        options = self._options(scratch, ours | settings)
        options["cwd"] = scratch / "notebook" if files else None
        return Command(arguments, options, partial(shutil.rmtree, scratch, ignore_errors=True))

    def _options(self, scratch: Path, environment: dict[str, str]) -> dict[str, Any]:
        return {"env": os.environ | environment}


class OtherUser(Isolation):
    """Lets root run a process as another user, where only file permissions hold it back."""

    _user: int
    _group: int

    def __init__(self, name: str, private: Sequence[Path]) -> None:
        if sys.platform == "win32" or os.geteuid() != 0:
            raise BadInput("Only root, on Linux or macOS, can run student code as another user.")
        import pwd

        try:
            account = pwd.getpwnam(name)
        except KeyError:
            raise BadInput(f"There is no user {name!r}. Make one with `useradd {name}`.") from None
        self._user, self._group = account.pw_uid, account.pw_gid
        if not self._succeeds("import mrcourse.boundary.responder"):
            raise BadInput(f"{name} cannot run {sys.executable} and import the course. Let them.")
        for folder in private:
            if self._succeeds(f"import os; os.chdir({str(folder)!r})"):
                raise BadInput(f"{name} could read the solutions. Run: chmod o= '{folder}'")

    def _options(self, scratch: Path, environment: dict[str, str]) -> dict[str, Any]:
        for path in (scratch, *scratch.rglob("*")):
            shutil.chown(path, self._user, self._group)
        account = {"user": self._user, "group": self._group, "extra_groups": []}
        return {"env": bare_environment(scratch, paths.data_home()) | environment, **account}

    def _succeeds(self, code: str) -> bool:
        command = self.command([sys.executable, "-P", "-c", code], {}, None, None)
        try:
            options: Any = command.options | {"cwd": "/", "capture_output": True}
            return subprocess.run(command.arguments, **options).returncode == 0
        except OSError:
            return False
        finally:
            command.clean_up()


def bare_environment(home: Path, data: Path) -> dict[str, str]:
    """Give a process what Python needs, and none of the instructor's variables."""
    return {
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        paths.CACHE_VARIABLE: str(data),
    }


@dataclass(frozen=True)
class Launcher:
    """Starts the processes of one submission."""

    isolation: Isolation = field(default_factory=Isolation)
    limits: Limits = field(default_factory=Limits)
    files: Path | None = None  # the folder of files that students are given
    shared: Path | None = None  # where checks write input for the answers
    java: Path | None = None  # its folder, if the assignment needs Spark

    def start(self, entry: str, hash_seed: int) -> Child:
        settings = SETTINGS | {"PYTHONHASHSEED": str(hash_seed)}
        settings |= {"JAVA_HOME": str(self.java)} if self.java else {}
        command = self.isolation.command(python_running(entry), settings, self.files, self.shared)
        return Child(command, self.limits)
