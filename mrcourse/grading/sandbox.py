"""A bubblewrap sandbox. It starts empty, and is given Python, the checker and the practice data."""

import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mrcourse import paths
from mrcourse.datasets.practice import practice_files
from mrcourse.errors import BadInput

SCRATCH_BYTES = 256 * 2**20
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
HOW_TO_GET_IT = (
    "Student code is run under bubblewrap, {problem}\n"
    "On Debian or Ubuntu: sudo apt install bubblewrap. On Windows use WSL, and on macOS a Linux "
    "virtual machine. In a container, user namespaces must be allowed.\n"
    "To grade without it, and let submissions do whatever you can do, pass --no-sandbox to "
    "`class grade`."
)


class Sandbox:
    def __init__(self, private: Path) -> None:
        """`private` is the class folder, which stays hidden wherever it lies."""
        program = shutil.which("bwrap")
        if program is None:
            raise BadInput(HOW_TO_GET_IT.format(problem="which is not installed."))
        self._start = [program, *ISOLATION, "--proc", "/proc", "--dev", "/dev"]
        for scratch in ("/tmp", "/dev/shm"):
            self._start += ["--size", str(SCRATCH_BYTES), "--tmpfs", scratch]
        self._start += _mounts(private)
        self.environment = {
            "HOME": "/tmp",
            "LANG": "C.UTF-8",
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "PYTHONUSERBASE": site.getuserbase(),
            paths.CACHE_VARIABLE: "/data",
        }
        self._try_it()

    def around(self, command: Sequence[str], files: Sequence[Path] = ()) -> list[str]:
        """`command`, run in an empty folder that holds read-only copies of `files`."""
        folder = "/tmp/notebook"
        given = [
            part for file in files for part in ("--ro-bind", str(file), f"{folder}/{file.name}")
        ]
        read_only = ["--remount-ro", "/dev", "--remount-ro", "/"]
        return [*self._start, "--dir", folder, *given, *read_only, "--chdir", folder, *command]

    def _try_it(self) -> None:
        command = self.around([sys.executable, "-c", "import mrcourse"])
        trial = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        if trial.returncode:
            problem = f"which does not work here: {trial.stderr.strip()}"
            raise BadInput(HOW_TO_GET_IT.format(problem=problem))


def _mounts(private: Path) -> Iterator[str]:
    shown = _shown()
    if private in shown:
        raise BadInput(f"{private} holds Python itself. Keep the class in a folder of its own.")
    # Something private may lie inside something shown, and the other way round: outer ones first.
    hidden = {p for p in _secrets(private, shown) - shown if any(map(p.is_relative_to, shown))}
    for path in sorted(shown | hidden, key=lambda path: (len(path.parts), path)):
        yield from ("--tmpfs", str(path)) if path in hidden else ("--ro-bind", str(path), str(path))
    for path in hidden:
        yield from ("--remount-ro", str(path))
    data = practice_files()[0].parent
    yield from ("--ro-bind", str(data), f"/data/{data.name}")


def _shown() -> set[Path]:
    python = [sys.prefix, sys.base_prefix, *filter(lambda p: p.endswith("-packages"), sys.path)]
    wanted = [*map(Path, (*SYSTEM, *python)), paths.ROOT / "mrcourse", paths.WORKERS]
    return {form for path in wanted if path.exists() for form in (path, path.resolve())}


def _secrets(private: Path, shown: set[Path]) -> set[Path]:
    secrets = [private, Path.home(), paths.NOTEBOOKS, *[paths.ROOT] * paths.IN_CHECKOUT]
    for folder in shown:  # every installed copy of the course carries the solutions
        secrets += folder.glob("mrcourse_notebooks")
        secrets += folder.glob("lib/python*/*-packages/mrcourse_notebooks")
    return {form for path in secrets if path.is_dir() for form in (path, path.resolve())}
