"""Put a download on record, and account for every file in it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode

from mrcourse.classroom import downloads
from mrcourse.classroom.class_record import ClassRecord, opened
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.filing import Filing, directory_of, refile_all
from mrcourse.classroom.handed_in import HandedIn
from mrcourse.classroom.lms import moodle_worksheet
from mrcourse.classroom.lms.systems import grade_columns
from mrcourse.classroom.records import Records
from mrcourse.classroom.roster import enrol, read_roster
from mrcourse.classroom.sheet import RosterEntry, Sheet
from mrcourse.classroom.sifting import Sifted, sift
from mrcourse.errors import BadInput


def collect(course: Course, name: str, path: Path, rosters: Sequence[Path], say: Say) -> int:
    """Collect a download, and return the number of files that could be given to no student."""
    with downloads.opened(path) as files, opened(course, say) as record:
        record.assignment(name)
        download, roster = _read(record, name, path, files, rosters)
        outlines = {name: assignment.outline for name, assignment in record.assignments.items()}
        sifted = (sift(own, arrival, name, outlines) for arrival, own in download.hand_ins.items())
        if not any(found.arrival.file for one in sifted for found in one.found):
            raise BadInput(_why_nothing(path, name, download, outlines))
        directory = directory_of(record, name, [arrival.sender for arrival in download.hand_ins])
        for line in refile_all(record, directory):
            say(line)
        filing, worksheet = Filing(record, name, directory), moodle_worksheet.Worksheet(roster)
        for arrival, own in download.hand_ins.items():
            sifted_own = sift(own, worksheet.completed(arrival), name, outlines)
            for line in _file(record, filing, name, sifted_own):
                say(line)
            students, reason = filing.whose(arrival.sender)
            if reason:
                say(f"{', '.join(students)}: review: {reason}")
    for file in download.clutter:
        say(f"not collected: {file.path}: a hidden or helper file")
    for file in download.strays:
        say(f"not collected: {file.path}: {file.refusal or 'whose is it?'}")
    return len(download.strays)


def enrol_rosters(record: ClassRecord, name: str, rosters: Sequence[Path], say: Say) -> None:
    """Take in rosters that come with no download."""
    records = record.records
    theirs = (records.of(name, student).attempts for student in records.students_in(name))
    arrivals = (a for attempts in theirs for attempt in attempts.values() for a in attempt.arrivals)
    _enrol(records, name, rosters, {arrival.sender.name for arrival in arrivals})
    for line in refile_all(record, directory_of(record, name, [])):
        say(line)


def _read(
    record: ClassRecord, name: str, path: Path, files: list[HandedIn], rosters: Sequence[Path]
) -> tuple[downloads.Download, list[RosterEntry]]:
    """Enrol the rosters, and sort the download. Each of the two helps to read the other."""
    people, for_all = record.records.people, record.records.of_assignment(name)

    def sorted_out() -> downloads.Download:
        groups = {group for listing in for_all.listings.values() for group in listing.groups}
        source = path.resolve().name.encode(errors="backslashreplace").decode()
        return downloads.sort_out(files, source, name, people.values(), groups)

    download = sorted_out()
    sender_names = {arrival.sender.name for arrival in download.hand_ins}
    entries = _enrol(record.records, name, rosters, sender_names)
    return sorted_out() if rosters else download, entries


def _enrol(
    records: Records, name: str, rosters: Sequence[Path], sender_names: Collection[str]
) -> list[RosterEntry]:
    """Also keep what each sheet says of the way back for grades."""
    for_all, entries = records.of_assignment(name), []
    for sheet in list(map(Sheet, rosters)):
        enrol(records.people, for_all, roster := read_roster(sheet, sender_names))
        entries += roster
        for_all.worksheet = moodle_worksheet.copy_of(sheet) or for_all.worksheet
        records.columns |= grade_columns(sheet)
    return entries


def _why_nothing(
    path: Path, name: str, download: downloads.Download, outlines: Mapping[str, NotebookNode]
) -> str:
    nothing = f"{path} holds no notebook of {name}, so nothing was collected."
    for arrival, files in download.hand_ins.items():
        for file, why in sift(files, arrival, name, outlines).passed_over.items():
            if why.startswith("a notebook"):
                return f"{nothing} {file} is {why}."
    unclaimed = "".join(
        f" {f.path} {f.refusal or 'names no student'}." for f in download.strays[:1]
    )
    return (
        f"{nothing}{unclaimed} It must come from Canvas, Moodle, Blackboard, Brightspace or "
        "nbgrader's exchange, or have one folder for each student."
    )


def _file(record: ClassRecord, filing: Filing, name: str, sifted: Sifted) -> Iterator[str]:
    receivers = set()
    for found in sifted.found:
        students = filing.whose(found.arrival.sender, found.id).students
        attempts, who = record.records.of(name, students[0]).attempts, ", ".join(students)
        verb = "already has" if found.id in attempts else "collected"
        for student in students:
            filing.add(student, found.id, found.arrival, found.content)
        receivers.update(students)
        others = f", one of {len(attempts)} attempts" if len(attempts) > 1 else ""
        if found.arrival.problem:
            yield f"{who}: unreadable: {found.arrival.problem}"
        else:
            yield f"{who}: {verb} {found.arrival.file}{others}"
    for student in sorted(receivers):
        filing.finish(student)
    yield from (f"{who}: passed over {path}: {why}" for path, why in sifted.passed_over.items())
