"""Put on record what a class of format 1 kept in its notes, replaced/ and the gradebook.

Nothing of that is changed or deleted, and every step can be done twice, so a kill costs nothing.
"""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mrcourse.classroom import settings, stored
from mrcourse.classroom.attempts import BY_HAND, Arrival, Attempt, Sender
from mrcourse.classroom.course import Course
from mrcourse.classroom.edits import as_written, marks_by_task
from mrcourse.classroom.gradebook import WHOLE, Book, Entry
from mrcourse.classroom.handed_in import SECRET, TIMESTAMP, files_in_folder
from mrcourse.classroom.marks import MarksShown
from mrcourse.classroom.people import Person
from mrcourse.classroom.publishing import Assignment, assignments_of, save_outline
from mrcourse.classroom.records import Listing, Marks, Records
from mrcourse.classroom.results import StoredGrade, load_result, save_result
from mrcourse.classroom.reviews import CHANGED, key_of
from mrcourse.classroom.sifting import sift
from mrcourse.classroom.submitted import filed_attempt, take_in
from mrcourse.errors import BadInput
from mrcourse.finding import Finding
from mrcourse.grading.review import Review
from mrcourse.grading.submission import Unreadable, read_cells
from mrcourse.notebook_files import read_notebook, task_of

NOT_GRADED = "was replaced before all attempts were graded; run `class grade`"
_OF_IDENTITY = ("is not on the roster", "several students are called")


def migrate(course: Course) -> None:
    if settings.read_mark(course.root).get("has_old_notes"):
        records = Records(course)
        if not records.finished:  # or else the record is in use, and only the mark was lost
            _take_all(course, records)
        settings.write_mark(course.root, course.seed())


def _take_all(course: Course, records: Records) -> None:
    sound = {name for name, assignment in assignments_of(course).items() if assignment.cells}
    for name in {stamp.stem for stamp in course.private.glob("published/*.json")} - sound:
        _keep_outline(course, name)
    assignments = assignments_of(course)
    outlines = {name: a.outline for name, a in assignments.items() if a.cells}
    with course.gradebook() as gradebook:
        book = Book(gradebook)
        for student, columns in book.students().items():
            vars(person := records.people.setdefault(student, Person(student))).update(columns)
            person.is_enrolled = bool(person.name)
        known = {assignment.name for assignment in gradebook.assignments if assignment.notebooks}
        for name in outlines:
            entries = book.entries(name) if name in known else {}
            senders = _moodle_senders(course, records, name)
            for student in course.students_with_work(name):
                old = _OldWork(course, records, assignments[name], student)
                old.take_attempts(outlines, senders.get(student))
                old.take_grading(book, entries.get(student))
        records.save_all()
        book.commit()


def _note(course: Course, *parts: str) -> Any:
    file = course.private.joinpath(*parts[:-1], f"{parts[-1]}.json")
    return stored.load_cached(file, lambda values: values) or {}


def _keep_outline(course: Course, name: str) -> None:
    """Make do with the release of an assignment whose source is gone, or cannot be used."""
    with suppress(BadInput):
        released = read_notebook(course.notebook("release", ".", name))
        save_outline(course, name, released, _note(course, "published", name) or "")


def _moodle_senders(course: Course, records: Records, name: str) -> dict[str, Sender]:
    senders = {}
    for sent_as, by_number in _note(course, "senders", name).items():
        for number, student in by_number.items():
            senders[student] = Sender("moodle", sent_as, number)
            person = records.people.setdefault(student, Person(student))
            if person.is_enrolled:
                records.of_assignment(name).listings[student] = Listing(number=number)
            elif student.startswith(sent_as):
                person.sent_as = sent_as
    return senders


class _OldWork:
    """One student's work in one assignment."""

    def __init__(
        self, course: Course, records: Records, assignment: Assignment, student: str
    ) -> None:
        self._course, self._records, self._assignment = course, records, assignment
        self._name, self._student = assignment.name, student
        self._record = records.of(self._name, student)
        self._collected = _note(course, "collected", self._name, student)
        self._graded = _note(course, "results", self._name, student)
        self._reasons: list[str] = []

    def take_attempts(self, outlines: Any, sender: Sender | None) -> None:
        take_in(self._course, self._records, self._name, self._student, outlines)
        if self._collected:
            self._take_collection_note(sender)
        sender = next(iter(self._record.attempts.values())).arrivals[0].sender
        replaced = self._course.root / "replaced" / self._student / self._name
        not_graded = StoredGrade(self._assignment.digest, "", problem=NOT_GRADED)
        for folder in sorted(replaced.glob("*")):
            files = {str(file.path): file for file in files_in_folder(folder)}
            time = files[TIMESTAMP].text() if TIMESTAMP in files else ""
            arrival = Arrival(sender, "replaced/", time=time, batch=BY_HAND, step=-1)
            for found in sift(list(files.values()), arrival, self._name, outlines).found:
                if found.content is not None and found.id not in self._record.attempts:
                    self._records.keep(self._name, self._student, found.id, found.content)
                    self._record.add(found.id, found.arrival)
                    self._save_result(found.id, not_graded)

    def take_grading(self, book: Book, entry: Entry | None) -> None:
        attempt = filed_attempt(self._course, self._record, self._name)
        if not (attempt and entry and self._graded):
            return
        is_flagged, reasons = entry.values[WHOLE]["flagged"], self._graded.get("doubts", [])
        is_current = not self._graded.get("problem") and self._is_current()
        for task, values in marks_by_task(entry.values).items():
            if is_flagged and CHANGED + task in reasons:
                marked = ""
            else:
                marked = attempt.id if is_current else self._attempt_marked(task)
            self._record.mark(Marks(marked, task, values))
        reviews = [
            Review("layout", d) for d in reasons if d not in self._reasons and CHANGED not in d
        ]
        if is_current:
            self._take_result(attempt, entry, reviews)
        if not is_flagged:
            self._record.accepted = sorted(key_of(Review("", d), attempt.id) for d in reasons)
        self._record.is_flagged = bool(is_flagged and not reasons)
        written = as_written(entry.values, attempt.id, [""] if is_flagged else [], MarksShown())
        self._record.extra_seconds = written["extension"]
        book.note_written(entry.id, written | {"revision": 0})

    def _take_collection_note(self, sender: Sender | None) -> None:
        note = self._collected
        notebook = self._course.notebook("submitted", self._student, self._name)
        is_as_collected = note.get("filed") in ("link", stored.digest_of(notebook))
        self._reasons = note.get("doubts", []) if is_as_collected else []
        if not (attempt := filed_attempt(self._course, self._record, self._name)):
            return
        of_identity = [reason for reason in self._reasons if reason.startswith(_OF_IDENTITY)]
        sender = sender or self._stand_ins_sender(bool(of_identity))
        known: dict[str, Any] = {
            "review_reasons": tuple(d for d in self._reasons if d not in of_identity)
        }
        if sender:
            known["sender"] = sender
            self._record.identity_reviews = {sender.key: of_identity[0]} if of_identity else {}
        if is_as_collected:
            known["notes"] = tuple(note.get("notes", ()))
        if is_as_collected and attempt.problem:
            known["problem"] = note.get("problem") or attempt.problem
        if note.get("upload"):  # from Canvas, so that a time beside it is the instructor's
            known |= {"upload": note["upload"], "late": note["late"]}
            attempt.set_time = attempt.arrivals[0].time
        elif sender and sender.system == "moodle":  # taken as on time, which is not reopened
            known["late"] = False
        attempt.arrivals = [replace(arrival, **known) for arrival in attempt.arrivals]

    def _stand_ins_sender(self, is_in_review: bool) -> Sender | None:
        """Work out who sent it, if the student's id was made up from a download."""
        person = self._records.people.setdefault(self._student, Person(self._student))
        name = person.id.removesuffix(f"_{person.lms_user_id}")
        is_from_canvas = name != person.id and self._collected.get("upload")
        if person.is_enrolled or not (is_from_canvas or is_in_review):
            return None
        person.sent_as = name
        return (
            Sender("canvas", name, person.lms_user_id) if is_from_canvas else Sender("folder", name)
        )

    def _is_current(self) -> bool:
        """Make the digest by which format 1 knew that the work was as it had been graded."""
        course, name, student = self._course, self._name, self._student
        digest = hashlib.sha256(str(_note(course, "published", name)).encode())
        with suppress(FileNotFoundError):
            digest.update((course.private / "collected" / name / f"{student}.json").read_bytes())
        for file in files_in_folder(course.folder("submitted", student, name)):
            if file.path.name in (TIMESTAMP, SECRET) or not file.is_clutter:
                digest.update(ascii((str(file.path), file.size, file.refusal)).encode())
                with suppress(Unreadable):
                    digest.update(file.content())
        return digest.hexdigest() == self._graded.get("inputs")

    def _attempt_marked(self, task: str) -> str:
        """Find an attempt that has the answer which was last graded, or return ""."""
        graded = {d for name, d in self._graded.get("answers", {}).items() if task_of(name) == task}
        for attempt_id in self._record.attempts:
            with suppress(Unreadable, OSError):
                cells = read_cells(self._records.notebook(self._name, self._student, attempt_id))
                texts = (c.text.strip() for c in cells if task_of(c.name or "") == task)
                if graded & {hashlib.sha256(text.encode()).hexdigest() for text in texts}:
                    return attempt_id
        return ""

    def _take_result(self, attempt: Attempt, entry: Entry, reviews: list[Review]) -> None:
        result = StoredGrade(_note(self._course, "published", self._name), "", reviews=reviews)
        scores = {name: columns.get("auto_score") for name, columns in entry.values.items()}
        result.scores = {name: score for name, score in scores.items() if score is not None}
        result.findings = {t: Finding(text) for t, text in self._graded.get("messages", {}).items()}
        copy, cells = self._course.notebook("autograded", self._student, self._name), []
        with suppress(BadInput):
            cells = read_notebook(copy).cells
        self._save_result(attempt.id, result, cells)

    def _save_result(self, attempt_id: str, result: StoredGrade, cells: Any = ()) -> None:
        """Store a result, unless another student's copy of the same file has one with scores."""
        known = load_result(self._course, self._name, attempt_id)
        if not known or known.problem:
            save_result(self._course, self._name, attempt_id, result, list(cells))
