"""A class folder: where things lie in it, its settings, and its gradebook."""

import glob
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config.loader import Config, PyFileConfigLoader

from mrcourse import paths
from mrcourse.classroom import settings
from mrcourse.classroom.deadlines import Deadlines
from mrcourse.errors import BadInput, CourseError, suggestion

Say = Callable[[str], None]
LOCK_SECONDS = 30  # long enough for `class mark` to rewrite the pages


class Busy(CourseError):
    pass


class Course:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._layout = CourseDirectory(config=config)
        self.root = Path(self._layout.root)
        self.private = self.root / paths.CLASS_MARK.parent
        self.db_url = self._layout.db_url
        if self.db_url.startswith("sqlite:") and "?" not in self.db_url:
            self.db_url += "?timeout=120"  # wait for Formgrader, rather than fail a student

    @classmethod
    def open(cls, folder: Path, say: Say = lambda _: None) -> "Course":
        root = folder.expanduser().resolve()
        settings.upgrade(root, say)
        if str(root) not in sys.path:
            sys.path.append(str(root))  # where nbgrader also finds an instructor's plugins
        try:
            return cls(PyFileConfigLoader(settings.CONFIG, str(root)).load_config())
        except Exception as error:  # it is a program, and can fail in any way
            raise BadInput(
                f"{root / settings.CONFIG} failed: {type(error).__name__}: {error}"
            ) from error

    @cached_property
    def deadlines(self) -> Deadlines:
        try:
            return Deadlines(self.config)
        except BadInput as error:
            raise BadInput(f"{self.root / settings.CONFIG}: {error}") from error

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        paths.put_scripts_on_path()
        # nbgrader runs alembic, which under LC_ALL=C cannot read an accent in Python's own path.
        if os.environ.get("LC_ALL") in ("C", "POSIX"):
            os.environ["LANG"] = os.environ.pop("LC_ALL")
        try:
            with Gradebook(self.db_url, self._layout.course_id) as book:
                yield book
        except DatabaseError as error:
            raise BadInput(
                f"The gradebook of {self.root} cannot be used: {error.orig}. If the disk is full, "
                "make room and run the command again. If gradebook.db is damaged, move it away: "
                "the next command makes it again, with the marks that the class has on record."
            ) from error

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """Return a folder of one step: source, release, submitted, autograded or feedback."""
        name = getattr(self._layout, f"{step}_directory")
        return Path(self._layout.format_path(name, student, assignment))

    def notebook(self, step: str, student: str, assignment: str) -> Path:
        return self.folder(step, student, assignment) / f"{assignment}.ipynb"

    def sources(self) -> dict[str, Path]:
        """List all in the course's order. A draft that cannot be read stops this."""
        sources = sorted(map(self.source, self.source_names()), key=paths.lesson_before)
        return {source.stem: source for source in sources}

    def source_names(self) -> list[str]:
        notebooks = self.folder("source", ".", ".").glob("[!.]*/*.ipynb")
        return sorted({notebook.parent.name for notebook in notebooks})

    def source(self, assignment: str) -> Path:
        if assignment not in (names := self.source_names()):
            raise BadInput(
                f"There is no assignment {assignment!r}. {suggestion(assignment, names)}"
            )
        refuse_misnamed(self.folder("source", ".", assignment))
        return self.notebook("source", ".", assignment)

    def students_with_work(self, assignment: str) -> list[str]:
        parent = self.folder("submitted", ".", ".")
        folders = parent.glob(f"[!.]*/{glob.escape(assignment)}")
        students = sorted(folder.parent.name for folder in folders)
        for student in students:
            if student != student.encode(errors="replace").decode():
                raise BadInput(f"The name of {parent}/{student!a} is not valid text. Rename it.")
        return students

    def seed(self) -> int:
        """Return the private seed, from which every check makes this class's hidden inputs."""
        return settings.read_mark(self.root)["seed"]

    @contextmanager
    def lock(self, say: Say = lambda _: None) -> Iterator[None]:
        """Allow one command at a time. The lock is released however its holder ends."""
        lock = FileLock(self.private / "lock")
        try:
            try:
                held = lock.acquire(blocking=False)
            except Timeout:
                say("Waiting for another command on this class.")
                held = lock.acquire(timeout=LOCK_SECONDS)
        except Timeout:
            raise Busy(f"Another command is at work on {self.root}. Wait for it.") from None
        with held:
            yield


def refuse_misnamed(folder: Path) -> None:
    if not (folder / f"{folder.name}.ipynb").is_file():
        stray = min(folder.glob("*.ipynb"))
        raise BadInput(f"{stray} must be named after its folder: {folder.name}.ipynb.")
