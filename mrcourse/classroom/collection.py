"""File a download under submitted/STUDENT/NAME/, and account for every file in it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from mrcourse import paths
from mrcourse.classroom import downloads, students
from mrcourse.classroom.attempts import Choice, HandedIn, choose
from mrcourse.classroom.course import Course, digest_of
from mrcourse.classroom.downloads import Sender
from mrcourse.errors import BadInput
from mrcourse.grading.submission import Unreadable
from mrcourse.notebook_files import read_notebook

Say = Callable[[str], None]


@dataclass
class Receipt:
    """What collection found out about a student's folder. It lapses when the folder changes."""

    digest: str = ""
    upload: int = 0
    late: bool = False
    problem: str | None = None
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, course: Course, assignment: str, student: str) -> "Receipt":
        path = course.note_file("collected", assignment, student)
        receipt = cls(**json.loads(path.read_bytes())) if path.is_file() else cls()
        return receipt if receipt.digest == _folder_digest(course, assignment, student) else cls()

    def save(self, course: Course, assignment: str, student: str) -> None:
        self.digest = _folder_digest(course, assignment, student)
        paths.write_file(
            course.note_file("collected", assignment, student), json.dumps(asdict(self)).encode()
        )


def collect(course: Course, assignment: str, download: Path, roster: Path | None, say: Say) -> int:
    """Returns the number of files that could be given to no student."""
    course.source(assignment)
    sources = {name: read_notebook(path) for name, path in course.sources().items()}
    enrolled = students.read_roster(roster) if roster else []
    with downloads.opened(download) as files, course.gradebook() as book:
        groups = downloads.by_sender(files, assignment)
        strays = groups.pop(None, [])
        if not any(choose(own, assignment, sources).file for own in groups.values()):
            raise BadInput(
                f"{download} holds no notebook of {assignment}, so nothing was collected. "
                "It must be a Canvas or Moodle download, or have one folder for each student."
            )
        students.enrol(book, enrolled)
        for student, (senders, doubts) in _identify(
            book, [*filter(None, groups)], bool(roster)
        ).items():
            own = [file for sender in senders for file in groups[sender]]
            receipt = Receipt(late=any(sender.late for sender in senders), doubts=doubts)
            for line in _file_away(course, assignment, student, own, sources, receipt):
                say(f"{student}: {line}")
    for file in strays:
        fate = file.refusal or ("a hidden or helper file" if file.is_clutter else "whose is it?")
        say(f"not collected: {file.path}: {fate}")
    return sum(not file.is_clutter for file in strays)


def _identify(
    book: Gradebook, senders: list[Sender], has_roster: bool
) -> dict[str, tuple[list[Sender], list[str]]]:
    """Two people are never taken for one. Where a name is not enough, they get ids of their own."""
    directory = students.Directory(book)
    found: dict[str, tuple[list[Sender], list[str]]] = {}
    people = {(sender.name.casefold(), sender.canvas_id, sender.moodle_id) for sender in senders}
    namesakes = Counter(name for name, _, _ in people)
    for sender in senders:
        matches, doubts = directory.find(sender), []
        has_namesake = namesakes[sender.name.casefold()] > 1 or len(matches) > 1
        is_certain = sender.canvas_id and matches == directory.find(Sender("", sender.canvas_id))
        if len(matches) == 1 and (is_certain or not has_namesake):
            student = matches[0]
        else:
            student = students.new_id(sender, has_namesake=has_namesake)
            if matches or (has_namesake and sender.moodle_id):
                doubts.append(f"several students are called {sender.name}; check whose this is")
            elif has_roster:
                doubts.append("is not on the roster")
        book.update_or_create_student(
            student, **({"lms_user_id": sender.canvas_id} if sender.canvas_id else {})
        )
        found.setdefault(student, ([], doubts))[0].append(sender)
    return found


def _file_away(
    course: Course,
    assignment: str,
    student: str,
    files: list[HandedIn],
    sources: dict[str, NotebookNode],
    receipt: Receipt,
) -> list[str]:
    """Returns a line for each file."""
    choice, earlier = choose(files, assignment, sources), Receipt.load(course, assignment, student)
    target = course.folder("submitted", student, assignment) / f"{assignment}.ipynb"
    lines = [f"passed over {path}: {why}" for path, why in choice.passed_over.items()]
    if choice.file and 0 < choice.file.upload < earlier.upload:
        return [f"passed over {choice.file.path}: a later attempt is already here", *lines]
    content = _content(choice)
    if content is None and target.exists():
        earlier.doubts = [f"kept the earlier attempt, because {choice.problem}"]
        earlier.save(course, assignment, student)
        return [earlier.doubts[0], *lines]
    target.parent.mkdir(parents=True, exist_ok=True)
    if content is not None:
        _replace_keeping(course, student, target, content)
        _copy_timestamp(files, target.parent, receipt)
    receipt.upload, receipt.problem = choice.file.upload if choice.file else 0, choice.problem
    receipt.doubts += choice.doubts
    receipt.notes = [f"{f.path} {f.refusal}" for f in files if f.refusal and f is not choice.file]
    receipt.save(course, assignment, student)
    outcome = (
        f"unreadable: {choice.problem}"
        if choice.problem
        else f"collected {choice.file and choice.file.path}"
    )
    return [outcome, *(f"review: {doubt}" for doubt in receipt.doubts), *lines]


def _content(choice: Choice) -> bytes | None:
    try:
        return choice.file.content() if choice.file else None
    except Unreadable:
        return None


def _replace_keeping(course: Course, student: str, target: Path, content: bytes) -> None:
    """An earlier attempt, and its time, move to replaced/."""
    if target.is_file() and not target.is_symlink():
        if (old := target.read_bytes()) == content:
            return
        kept = (
            course.root / "replaced" / student / target.stem / hashlib.sha256(old).hexdigest()[:12]
        )
        paths.write_file(kept / target.name, old)
        if (stamp := target.with_name("timestamp.txt")).exists():
            stamp.replace(kept / stamp.name)
    paths.write_file(target, content)


def _copy_timestamp(files: list[HandedIn], folder: Path, receipt: Receipt) -> None:
    """nbgrader reads the time of a submission from this file."""
    for file in files:
        if file.path.name == "timestamp.txt" and not file.upload and not file.refusal:
            try:
                parse_utc(file.content().decode("utf-8-sig").strip())
                paths.write_file(
                    folder / file.path.name, file.content().removeprefix(b"\xef\xbb\xbf")
                )
            except (ValueError, OverflowError, Unreadable):
                receipt.doubts.append("its timestamp.txt holds no time")


def _folder_digest(course: Course, assignment: str, student: str) -> str:
    notebook = course.folder("submitted", student, assignment) / f"{assignment}.ipynb"
    return "link" if notebook.is_symlink() else digest_of(notebook)
