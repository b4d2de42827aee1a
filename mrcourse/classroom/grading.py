"""Grade every attempt that is new, or whose tests have changed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

from mrcourse.classroom.attempt_grader import AttemptGrader, grader_digest
from mrcourse.classroom.class_record import WAITS_FOR_SPARK, ClassRecord, Only, opened, read_class
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.exams import source_of_paper
from mrcourse.classroom.grade_rows import GradeRow
from mrcourse.classroom.publishing import Assignment
from mrcourse.classroom.records import Records
from mrcourse.classroom.results import StoredGrade, load_result
from mrcourse.engine.java import NoSpark
from mrcourse.errors import BadInput
from mrcourse.grading.grader import Grader

Files = dict[Path, list[str]]  # each notebook, with the students who handed in that very file
Waits = dict[str, str]  # the assignments for which Spark did not start, each with the reason


@dataclass
class Job:
    grader: AttemptGrader
    notebook: Path
    students: list[str]

    def __str__(self) -> str:
        others = f" and {len(self.students) - 1} more" if self.students[1:] else ""
        return f"{self.students[0]}{others}, {self.grader.assignment.name}"


def grade_class(
    course: Course, grader: Grader, jobs: int, say: Say, only: Only = None
) -> ClassRecord:
    """Grade, and then bring the gradebook and the pages up to date."""
    to_do, unchanged = _find_jobs(course, grader, only)
    say(f"{len(to_do)} to grade, {unchanged} unchanged.")
    waits: Waits = {}
    for done, (job, result) in enumerate(_run_jobs(to_do, jobs, say, waits), start=1):
        say(f"[{done}/{len(to_do)}] {job}: {sum(result.scores.values()):g}")
    with opened(course, say, only) as record:
        for name, why in waits.items():
            record.assignments[name].problem = why
    return record


def grade_student(course: Course, grader: Grader, say: Say, name: str, student: str) -> GradeRow:
    """Grade one student's work, and raise an error if that gives no score."""
    row = grade_class(course, grader, 1, say, (name, student)).row(name, student)
    if row.assignment.problem or not row.points:
        raise BadInput(f"{student}: {row.assignment.problem or '; '.join(row.notes)}")
    return row


def _find_jobs(course: Course, grader: Grader, only: Only) -> tuple[list[Job], int]:
    """List the files that need grading, and count the others."""
    assignments, records = read_class(course, only)
    to_do, handed_in = [], 0
    for name, assignment in assignments.items():
        if not (source := assignment.source):
            continue
        code = grader_digest(course, source, grader)
        students = [only[1]] if only else records.students_in(name)
        for theirs, files in _files_by_paper(records, assignment, students):
            handed_in += len(files)
            if due := [file for file in files if not _is_graded(course, theirs, file, code)]:
                own = source_of_paper(course, source, theirs.paper) if theirs.paper else source
                attempt_grader = AttemptGrader(course, theirs, own, grader, code)
                to_do += [Job(attempt_grader, file, files[file]) for file in due]
    return to_do, handed_in - len(to_do)


def _files_by_paper(
    records: Records, assignment: Assignment, students: list[str]
) -> Iterator[tuple[Assignment, Files]]:
    """Yield all students' files together or, in an exam, each student's with their own paper."""
    if assignment.papers is None:
        yield assignment, _files(records, assignment.name, students)
        return
    for student in students:
        if (theirs := assignment.for_student(student)).paper:
            yield theirs, _files(records, assignment.name, [student])


def _files(records: Records, name: str, students: list[str]) -> Files:
    holders = defaultdict(list)
    for student in students:
        for attempt in records.of(name, student).attempts.values():
            if not attempt.problem:
                holders[attempt.id].append(student)
    return {records.notebook(name, whose[0], id_): whose for id_, whose in holders.items()}


def _is_graded(course: Course, assignment: Assignment, notebook: Path, code: str) -> bool:
    last = load_result(course, assignment.name, assignment.result_name(notebook.stem))
    return last is not None and (last.source, last.grader) == (assignment.digest, code)


def _run_jobs(
    to_do: list[Job], jobs: int, say: Say, waits: Waits
) -> Iterator[tuple[Job, StoredGrade]]:
    def run(job: Job, is_second_try: bool = False) -> StoredGrade | None:
        name = job.grader.assignment.name
        try:
            return None if name in waits else job.grader.grade(job.notebook, is_second_try)
        except NoSpark as error:
            waits[name] = WAITS_FOR_SPARK.format(error)
            return None

    again = []
    with ThreadPool(jobs) as threads:  # which only wait for examiners
        for job, result in threads.imap_unordered(lambda job: (job, run(job)), to_do):
            if result:
                yield job, result
            elif job.grader.assignment.name not in waits:
                again.append(job)
    for job in again:
        say(f"{job}: timed out, so it is run again, alone.")
        if result := run(job, is_second_try=True):
            yield job, result
