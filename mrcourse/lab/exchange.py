"""A student's side of nbgrader's exchange: handing in, and fetching feedback."""

import functools
import shutil
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeFetchFeedback, ExchangeList, ExchangeSubmit

from mrcourse.errors import BadInput, CourseError
from mrcourse.grading.submission import Unreadable, read_cells
from mrcourse.notebook_files import read_notebook
from mrcourse.study.location import exercise_path
from mrcourse.study.versions import digest, given_versions


@dataclass(frozen=True)
class Delivery:
    """What has become of one assignment."""

    is_open: bool  # the instructor has released it in the exchange
    time: datetime | None = None  # of the latest hand-in
    is_edited: bool = False  # since then
    has_feedback: bool = False
    is_feedback_new: bool = False
    is_feedback_older: bool = False  # it came before the latest hand-in


class Exchange:
    def __init__(self, folder: Path, workspace: Path) -> None:
        """Take the class's own folder within the exchange, and the student's workspace."""
        self.folder, self.workspace = folder, workspace

    def delivery(self, name: str) -> Delivery:
        is_open, hand_ins = self._is_open(name), self._hand_ins(name)
        if not hand_ins:
            return Delivery(is_open)
        latest, answered = hand_ins[-1], _last_with_feedback(hand_ins)
        is_read = answered and answered["has_local_feedback"] and not answered["feedback_updated"]
        return Delivery(
            is_open,
            _time_of(latest["timestamp"]),
            is_edited=_work(Path(latest["path"], f"{name}.ipynb")) != _work(self._notebook(name)),
            has_feedback=bool(answered),
            is_feedback_new=not is_read,
            is_feedback_older=answered is not latest,
        )

    def hand_in(self, name: str) -> datetime:
        """Send the saved notebook, and return the time at which it went."""
        if not self._is_open(name):
            raise BadInput(f"Your instructor has not opened {name} for handing in.")
        # nbgrader sends a whole folder, in which a spare copy would count as another attempt.
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, name).mkdir()
            copy = Path(shutil.copy(self._notebook(name), Path(scratch, name)))
            try:
                read_cells(copy)
            except Unreadable as error:
                raise BadInput(f"{copy.name} {error}. Choose Recover in the course map.") from None
            submit = self._command(ExchangeSubmit, name, Path(scratch))
            _run(submit)
        return _time_of(submit.timestamp)

    def fetch_feedback(self, name: str) -> Path:
        """Copy the feedback into the assignment's folder, and return the newest page."""
        if not (answered := _last_with_feedback(self._hand_ins(name))):
            raise BadInput(f"There is no feedback on {name} yet.")
        folder = self._notebook(name).parent
        _run(self._command(ExchangeFetchFeedback, name, folder.parent))
        return folder / "feedback" / answered["timestamp"] / f"{name}.html"

    def _notebook(self, name: str) -> Path:
        return self.workspace / exercise_path(name)

    def _is_open(self, name: str) -> bool:
        return (self.folder / "outbound" / name).is_dir()

    def _hand_ins(self, name: str) -> list[dict[str, Any]]:
        """List nbgrader's copies of what this student has sent, from the earliest."""
        if not self.folder.is_dir():
            return []
        listing = self._command(ExchangeList, name, self._notebook(name).parent.parent, cached=True)
        return [one for assignment in _run(listing) for one in assignment["submissions"]]

    def _command(self, kind: Any, name: str, parent: Path, **options: bool) -> Any:
        """Set up one of nbgrader's commands, for the assignment in the folder `parent`/`name`."""
        return kind(
            CourseDirectory(course_id=self.folder.name, assignment_id=name),
            Authenticator(),
            root=str(self.folder.parent),
            assignment_dir=str(parent),
            **options,
        )


def _run(command: Any) -> Any:
    try:
        return command.start()
    except (ExchangeError, RuntimeError) as error:  # the second is for a file that is too large
        raise CourseError(f"nbgrader's exchange says: {error}") from error


def _last_with_feedback(hand_ins: list[dict[str, Any]]) -> dict[str, Any] | None:
    return next((one for one in reversed(hand_ins) if one["has_exchange_feedback"]), None)


def _time_of(timestamp: str) -> datetime:
    """Read a time as nbgrader writes it, which is in UTC by default."""
    return datetime.fromisoformat(timestamp.rpartition(" ")[0]).replace(tzinfo=UTC)


def _work(path: Path) -> list[str]:
    try:
        return _own_cells(path, path.stat().st_mtime_ns, path.stat().st_size)
    except (BadInput, OSError):
        return []


@functools.lru_cache(maxsize=100)  # the course map asks every few seconds
def _own_cells(path: Path, _time: int, _size: int) -> list[str]:
    """List what the student has written. The course's own cells change with each update."""
    notebook = read_notebook(path)
    given = given_versions(notebook, notebook, path.name).values()
    return [c.source for c in notebook.cells if c.source.strip() and digest(c) not in given]
