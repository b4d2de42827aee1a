"""submitted/ holds each student's latest attempt, for nbgrader's tools and for mending by hand.

Whatever turns up there by other means than `class collect` is taken in as a later attempt.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.classroom.attempts import BY_HAND, Arrival, Attempt, Sender, in_order
from mrcourse.classroom.course import Course
from mrcourse.classroom.handed_in import SECRET, TIMESTAMP, HandedIn, files_in_folder
from mrcourse.classroom.records import Records, StudentRecord
from mrcourse.classroom.sifting import sift
from mrcourse.classroom.stored import digest
from mrcourse.classroom.times import in_utc_by_default
from mrcourse.grading.submission import Unreadable


def take_in(
    course: Course, records: Records, name: str, student: str, outlines: Mapping[str, NotebookNode]
) -> None:
    """Put on record what has changed in one student's folder. The folder is only read."""
    record = records.of(name, student)
    files = {
        str(file.path): file for file in files_in_folder(course.folder("submitted", student, name))
    }
    seen = {path: _digest(f) for path, f in files.items() if not f.is_clutter or path == TIMESTAMP}
    changed = {path for path in seen if seen[path] != record.filed.get(path)}
    if record.attempts and not changed:
        return
    before = filed_attempt(course, record, name)
    arrivals = _arrivals_after(before, student, files, is_newly_timed=TIMESTAMP in changed)
    is_new_work = False
    for found in sift(list(files.values()), arrivals[0], name, outlines).found:
        own = found.arrival
        holders = {own.file, *map(str, PurePosixPath(own.file).parents)} if own.file else set(seen)
        if before and not holders & changed - {TIMESTAMP}:
            continue
        is_new_work = True
        if found.content is not None:
            records.keep(name, student, found.id, found.content)
        for arrival in arrivals:
            parts = {part: getattr(own, part) for part in ("file", "step", "problem", "notes")}
            attempt = record.add(found.id, replace(arrival, **parts))
        if before and TIMESTAMP not in changed:
            attempt.set_time = before.set_time
        if before:
            _keep_with_student(records, name, student, before, attempt)
    if before and not is_new_work and TIMESTAMP in changed:
        _take_time(record, before, arrivals[0])
    record.filed |= seen
    records.save(name, student)


def put_latest(course: Course, records: Records, name: str, student: str) -> None:
    """Save the record, and lay out its latest attempt. A kill leaves nothing that seems new."""
    record, notebook = records.of(name, student), course.notebook("submitted", student, name)
    attempts = in_order(list(record.attempts.values()), course.deadlines)
    kept = [(a, file) for a in attempts if (file := records.notebook(name, student, a.id)).exists()]
    wanted = {}
    if kept:
        wanted[notebook.name] = kept[-1][1].read_bytes()
        for moment in kept[-1][0].times(course.deadlines)[-1:]:
            wanted[TIMESTAMP] = f"{moment.replace(tzinfo=None)} UTC".encode()
    if notebook.parent.is_symlink() or notebook.parent.parent.is_symlink():
        records.save(name, student)
        return
    for file in map(notebook.with_name, (notebook.name, TIMESTAMP)):
        if file.name not in wanted or record.filed.get(file.name) != digest(wanted[file.name]):
            file.unlink(missing_ok=True)
            record.filed.pop(file.name, None)
    record.filed |= {file: digest(content) for file, content in wanted.items()}
    records.save(name, student)
    notebook.parent.mkdir(parents=True, exist_ok=True)
    for file_name, content in wanted.items():
        if not notebook.with_name(file_name).exists():
            paths.write_file(notebook.with_name(file_name), content)


def filed_attempt(course: Course, record: StudentRecord, name: str) -> Attempt | None:
    """Find the attempt that was last seen in submitted/."""
    if attempt := record.attempts.get(record.filed.get(f"{name}.ipynb", "")):
        return attempt
    return next(reversed(in_order(list(record.attempts.values()), course.deadlines)), None)


def _digest(file: HandedIn) -> str:
    with suppress(Unreadable):
        return digest(file.content())
    return f"{file.size} {file.refusal}"


def _arrivals_after(
    before: Attempt | None, student: str, files: dict[str, HandedIn], is_newly_timed: bool
) -> list[Arrival]:
    """Have a file follow the one that it replaces, with the same sender and, if no other, time."""
    arrivals = [Arrival(Sender(BY_HAND, student), BY_HAND, batch=BY_HAND)]
    if before:
        step = 1 + max(arrival.step for arrival in before.arrivals)
        arrivals = [
            replace(a, source=BY_HAND, step=step, review_reasons=()) for a in before.arrivals
        ]
    if is_newly_timed:
        time = in_utc_by_default(files[TIMESTAMP].text())
        secret = files[SECRET].text() if SECRET in files else ""
        arrivals = [replace(a, time=time, late=None, secret=secret) for a in arrivals]
    return arrivals


def _keep_with_student(
    records: Records, name: str, student: str, before: Attempt, attempt: Attempt
) -> None:
    """Have a file in a student's folder stay theirs. A stand-in's follows the one it replaced."""
    owners, person = records.of_assignment(name).owners, records.people.get(student)
    for sender in {a.sender for a in attempt.arrivals if a.sender != Sender(BY_HAND, student)}:
        if not (person and person.is_stand_in) or sender.key_with(before.id) in owners:
            owners[sender.key_with(attempt.id)] = [student]
            records.save_class()


def _take_time(record: StudentRecord, attempt: Attempt, arrival: Arrival) -> None:
    """Take a new time beside the same work as the instructor's, unless the exchange brought it."""
    known = {a.secret for attempt in record.attempts.values() for a in attempt.arrivals}
    if arrival.secret and arrival.secret not in known:
        record.add(attempt.id, arrival)
    else:
        attempt.set_time = arrival.time
