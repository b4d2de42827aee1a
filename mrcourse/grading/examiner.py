"""The trusted process. It runs the source's tests, with the answers' names bound to proxies.

No learner's code ever runs here, so one examiner serves a whole class, and stays warm.
"""

import importlib
import os
import pickle
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from mrcourse.boundary import registry
from mrcourse.boundary.channel import Channel
from mrcourse.boundary.isolation import Launcher
from mrcourse.checks import assignments, running
from mrcourse.engine.java import NoSpark
from mrcourse.errors import CourseError
from mrcourse.grading.shell import shell
from mrcourse.grading.step_runner import run_steps
from mrcourse.grading.steps import Request

ENTRY = f"{__name__}:main"


def main() -> None:
    """Take one request after another, and send back a result for each step."""
    channel, folders = Channel.to_parent(), _Folders()
    registry.seal()
    with suppress(EOFError):
        while request := pickle.loads(channel.receive()):
            try:
                with folders.prepared(request) as launcher:
                    for numbered_result in run_steps(request, launcher):
                        channel.send(pickle.dumps(numbered_result))
                channel.send(pickle.dumps(None))
            except NoSpark as error:
                channel.send(pickle.dumps(error))
            except (CourseError, OSError) as error:
                channel.send(pickle.dumps(CourseError(str(error))))


class _Folders:
    """The folders and the names that the tests work with, made afresh for each submission."""

    def __init__(self) -> None:
        self._root = Path(mkdtemp())
        self._root.chmod(0o711)  # another user must be able to reach the shared folder
        self._first_names = dict(shell().user_ns)
        self._sources: dict[str, Path] = {}  # whose checks are loaded, by assignment

    @contextmanager
    def prepared(self, request: Request) -> Iterator[Launcher]:
        private, given, shared = (self._root / name for name in ("private", "given", "shared"))
        folder = private / request.source.stem
        try:
            for path, mode in ((private, 0o700), (given, 0o700), (shared, 0o711)):
                path.mkdir()
                path.chmod(mode)
            shutil.copytree(request.source.parent, folder)
            for file in request.given:
                copy = given / file.relative_to(request.source.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
            self._forget_modules(request.source)
            os.chdir(folder)
            sys.path.insert(0, str(folder))
            shell().user_ns.clear()
            shell().user_ns.update(self._first_names)
            running.grading.seed, running.grading.shared = request.seed, shared
            yield Launcher(request.isolation, request.limits, given, shared, request.java)
        finally:
            os.chdir(self._root)
            sys.path[:] = [entry for entry in sys.path if entry != str(folder)]
            for path in (private, given, shared):
                shutil.rmtree(path, ignore_errors=True)

    def _forget_modules(self, source: Path) -> None:
        """Two assignments may each have a `helpers`. Checks stay loaded, with their caches."""
        checks = f"{assignments.__name__}.{source.stem}"
        is_another = self._sources.get(source.stem, source) != source
        self._sources[source.stem] = source
        for name, module in list(sys.modules.items()):
            if name.startswith(assignments.__name__):
                is_stale = is_another and f"{name}.".startswith(f"{checks}.")
            else:
                is_stale = _file_of(module).startswith(str(self._root))
            if is_stale:
                del sys.modules[name]
        if is_another:
            vars(assignments).pop(source.stem, None)
        importlib.invalidate_caches()


def _file_of(module: object) -> str:
    """Look without waking a lazy module. An entry of `sys.modules` may also be None."""
    return str(getattr(module, "__dict__", {}).get("__file__"))
