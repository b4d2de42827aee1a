"""File a download under submitted/STUDENT/NAME/, and account for every file in it."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom import downloads
from mrcourse.classroom.attempts import TIMESTAMP, Choice, HandedIn, choose
from mrcourse.classroom.course import Course
from mrcourse.classroom.identity import Identities
from mrcourse.classroom.notes import CollectionNote
from mrcourse.classroom.roster import enrol, read_roster
from mrcourse.classroom.timestamps import time_among, time_as_saved
from mrcourse.errors import BadInput
from mrcourse.grading.submission import Unreadable
from mrcourse.notebook_files import read_notebook

Say = Callable[[str], None]


def collect(course: Course, assignment: str, download: Path, roster: Path | None, say: Say) -> int:
    """File a download, and return the number of files that could be given to no student."""
    course.source(assignment)
    sources = {name: read_notebook(path) for name, path in course.sources().items()}
    students = read_roster(roster) if roster else []
    with downloads.opened(download) as files, course.gradebook() as book:
        groups, strays = downloads.by_sender(files, assignment)
        if not any(choose(own, assignment, sources).file for own in groups.values()):
            raise BadInput(
                f"{download} holds no notebook of {assignment}, so nothing was collected. "
                "It must be a Canvas or Moodle download, or have one folder for each student."
            )
        by_moodle_id = enrol(book, students)
        identities = Identities(course, assignment, book, list(groups))
        work: dict[str, tuple[list[HandedIn], CollectionNote]] = {}
        for sender, own in groups.items():
            student, review_reasons = identities.identify(sender, by_moodle_id, bool(roster))
            theirs, note = work.setdefault(
                student, ([], CollectionNote(review_reasons=review_reasons))
            )
            theirs += own
            note.late |= sender.late
        for student, (theirs, note) in work.items():
            choice = choose(theirs, assignment, sources)
            for line in _file_away(course, assignment, student, theirs, choice, note):
                say(f"{student}: {line}")
            for path, why in choice.passed_over.items():
                say(f"{student}: passed over {path}: {why}")
    for file in strays:
        fate = file.refusal or ("a hidden or helper file" if file.is_clutter else "whose is it?")
        say(f"not collected: {file.path}: {fate}")
    return sum(not file.is_clutter for file in strays)


def _file_away(
    course: Course,
    assignment: str,
    student: str,
    files: list[HandedIn],
    choice: Choice,
    note: CollectionNote,
) -> Iterator[str]:
    earlier, content = CollectionNote.load(course, assignment, student), _content(choice)
    target = course.notebook("submitted", student, assignment)
    name, note.upload = (choice.file.path, choice.file.upload) if choice.file else ("", 0)
    if 0 < note.upload < earlier.upload:
        yield f"passed over {name}: a later attempt is already here"
        return
    if content is None and target.exists():
        earlier.review_reasons = [f"kept the earlier attempt, because {choice.problem}"]
        earlier.save(course, assignment, student)
        yield earlier.review_reasons[0]
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    note.problem = choice.problem
    if content is not None:
        note.collected = hashlib.sha256(content).hexdigest()
        if (
            note.collected == earlier.collected
            and target.exists()
            and target.read_bytes() != content
        ):
            yield f"passed over {name}: it was collected before, and you have edited it since"
            return
        yield from _store(course, student, target, content, files, note)
    note.review_reasons += choice.review_reasons
    note.notes = choice.refused
    note.save(course, assignment, student)
    yield f"unreadable: {choice.problem}" if choice.problem else f"collected {name}"
    yield from (f"review: {reason}" for reason in note.review_reasons)


def _content(choice: Choice) -> bytes | None:
    try:
        return choice.file.content() if choice.file else None
    except Unreadable:
        return None


def _store(
    course: Course,
    student: str,
    target: Path,
    content: bytes,
    files: list[HandedIn],
    note: CollectionNote,
) -> Iterator[str]:
    """An earlier attempt, and its time, move to replaced/."""
    stamp, time = target.with_name(TIMESTAMP), time_among(files, note.review_reasons)
    if target.is_file() and not target.is_symlink() and (old := target.read_bytes()) != content:
        kept = (
            course.root / "replaced" / student / target.stem / hashlib.sha256(old).hexdigest()[:12]
        )
        paths.write_file(kept / target.name, old)
        if stamp.exists():
            stamp.replace(kept / TIMESTAMP)
        yield f"the earlier attempt is kept in {kept.relative_to(course.root)}"
    paths.write_file(target, content)
    if time:
        paths.write_file(stamp, time_as_saved(time))
    earlier_times = (course.root / "replaced" / student / target.stem).glob(f"*/{TIMESTAMP}")
    if not stamp.exists() and any(earlier_times):
        note.review_reasons.append(f"an earlier attempt had a {TIMESTAMP}, and this one has none")
