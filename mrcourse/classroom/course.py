"""A class folder: where things lie in it, its settings, and its gradebook."""

import glob
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from mrcourse import paths
from mrcourse.classroom.migration import CONFIG, FORMAT, upgrade
from mrcourse.errors import BadInput, CourseError, suggestion


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._layout = CourseDirectory(config=config)
        self.root = Path(self._layout.root)
        self.db_url = self._layout.db_url
        if self.db_url.startswith("sqlite:") and "?" not in self.db_url:
            self.db_url += "?timeout=120"  # wait for Formgrader, rather than fail a student

    @classmethod
    def open(cls, folder: Path) -> "Course":
        root = folder.expanduser().resolve()
        if not ((root / paths.CLASS_MARK).is_file() and (root / CONFIG).is_file()):
            raise BadInput(
                f"{root} is not a class folder. Make one with `{paths.COMMAND} class new`."
            )
        if json.loads((root / paths.CLASS_MARK).read_bytes())["format"] > FORMAT:
            raise BadInput(f"{root} was made by a newer course. Update this one to open it.")
        try:
            return cls(PyFileConfigLoader(CONFIG, str(root)).load_config())
        except Exception as error:  # it is a program, and can fail in any way
            raise BadInput(f"{root / CONFIG} failed: {type(error).__name__}: {error}") from error

    def gradebook(self) -> Gradebook:
        paths.put_scripts_on_path()
        # nbgrader runs alembic, which under LC_ALL=C cannot read an accent in Python's own path.
        if os.environ.get("LC_ALL") in ("C", "POSIX"):
            os.environ["LANG"] = os.environ.pop("LC_ALL")
        return Gradebook(self.db_url, self._layout.course_id)

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        name = getattr(self._layout, f"{step}_directory")
        return Path(self._layout.format_path(name, student, assignment))

    def notebook(self, step: str, student: str, assignment: str) -> Path:
        return self.folder(step, student, assignment) / f"{assignment}.ipynb"

    def sources(self) -> dict[str, Path]:
        parent = self.folder("source", ".", ".")
        found = {source.stem: source for source in paths.exercise_sources(parent)}
        for stray in parent.glob("[!.]*/*.ipynb"):
            if stray.parent.name not in found:
                raise BadInput(
                    f"{stray} must be named after its folder: {stray.parent.name}.ipynb."
                )
        return found

    def source(self, assignment: str) -> Path:
        if assignment not in (sources := self.sources()):
            raise BadInput(
                f"There is no assignment {assignment!r}. {suggestion(assignment, sources)}"
            )
        return sources[assignment]

    def students_with_work(self, assignment: str) -> list[str]:
        parent = self.folder("submitted", ".", ".")
        folders = parent.glob(f"[!.]*/{glob.escape(assignment)}")
        students = sorted(folder.parent.name for folder in folders)
        for student in students:
            if student != student.encode(errors="replace").decode():
                raise BadInput(f"The name of {parent}/{student!a} is not valid text. Rename it.")
        return students

    def note_file(self, kind: str, assignment: str, student: str) -> Path:
        return self.root / paths.CLASS_MARK.parent / kind / assignment / f"{student}.json"

    def seed(self) -> int:
        """Return the private seed, from which every check makes this class's hidden inputs."""
        upgrade(self.root, self.sources().values())
        return json.loads((self.root / paths.CLASS_MARK).read_bytes())["seed"]

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Allow one command at a time. The lock is released however its holder ends."""
        try:
            held = FileLock(self.root / paths.CLASS_MARK.parent / "lock").acquire(timeout=1)
        except Timeout:
            raise CourseError(f"Another command is at work on {self.root}. Wait for it.") from None
        with held:
            yield


def digest_of(*files: Path) -> str:
    """Hash the names and the contents of these files, in this order."""
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.name.encode(errors="replace"))
        if file.is_file():
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
