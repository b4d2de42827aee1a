"""Any order and repetition of collect, grade, mark and kill gives the same grades.

A kill is simulated at a random write to a file or the gradebook. test_regrading.py has real ones.
"""

import random
import shutil
from pathlib import Path

import pytest

from mrcourse.classroom.attempt_grader import AttemptGrader
from mrcourse.classroom.grading import grade_class
from mrcourse.classroom.records import Records
from mrcourse.classroom.results import load_result
from mrcourse.notebook_files import read_notebook
from tests.helpers.classes import (
    FILE,
    NAME,
    TENTH_A_DAY,
    VERSIONS,
    ZERO,
    collect_files,
    due,
    export_text,
    feedback,
    mark,
    version,
)
from tests.helpers.killing import killed_at
from tests.helpers.support import cell_called

STUDENTS = {"ada": "Team A", "ben": "Team A", "cy": "Team B"}
SEEDS = [*range(20), 65]  # that one is killed just as another attempt comes to count
ROSTER = "id,name,canvas_id\n" + "".join(f"{s},{s} X,{n}\n" for n, s in enumerate(STUDENTS, 1))


@pytest.fixture
def grade(graded_before, grader, monkeypatch):
    """Grade by copying the known result, so that hundreds of runs are quick."""

    def copy_result(self, notebook, is_second_try=False):
        place = Path(".mrcourse/graded", NAME, f"{notebook.stem}.json")
        (self._course.root / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(graded_before / place, self._course.root / place)
        return load_result(self._course, NAME, notebook.stem)

    monkeypatch.setattr(AttemptGrader, "grade", copy_result)
    return lambda course: grade_class(course, grader, 1, print)


def random_download(rng, number):
    """Return files and rosters. Each download has its own day, which may be after the due date."""
    layout, day = (
        rng.choice(["canvas", "moodle", "group", "blackboard", "timed", "untimed"]),
        number + 1,
    )
    files, sheet = {}, "Identifier,Full name,Group,Last modified (submission)\n"
    for id_, (student, group) in enumerate(STUDENTS.items(), 1):
        sheet += f"Participant {id_},{student} X,{group},2030-01-0{day} 10:00\n"
        name = {
            "canvas": f"x{student}_{'LATE_' if day > 3 else ''}{id_}_{day}{id_}_{FILE}",
            "moodle": f"{student} X_{id_}_assignsubmission_file/{FILE}",
            "group": f"{group}_{len(group) + ord(group[-1]) % 2}_assignsubmission_file/{FILE}",
            "blackboard": f"HW_{student}_attempt_2030-01-0{day}-10-00-00_{FILE}",
        }.get(layout, f"{student}/{FILE}")
        if not files or rng.random() < 0.7:
            files[name] = version(rng.choice(list(VERSIONS))) if rng.random() < 0.85 else b"{"
            files |= {f"{student}/timestamp.txt": f"2030-01-0{day}"} if layout == "timed" else {}
    return files, [ROSTER, sheet] if layout in ("moodle", "group") else [ROSTER]


def mark_as_shown(course, student, given):
    """Mark the essay that Formgrader shows. The mark depends on that essay alone."""
    with course.gradebook() as book:
        is_listed = student in {s.student_id for s in book.assignment_submissions(NAME)}
    if is_listed and (copy := course.notebook("autograded", student, NAME)).exists():
        essay = cell_called(read_notebook(copy), "written-answer").source
        mark(course, student, len(essay) % 4, comment := f"On {essay[:8]}")
        given.add((student, comment))


def started(new_class, policy):
    course = new_class(policy)
    shutil.rmtree(course.private / "graded")
    due(course, "2030-01-03")
    return course


def finish(course, downloads, grade, given):
    for files, rosters in downloads:
        collect_files(course, files, *rosters)
    grade(course)
    for student in STUDENTS:
        mark_as_shown(course, student, given)
    return export_text(course), [feedback(course, s) for s in Records(course).students_in(NAME)]


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] if seed > 0 else []) for seed in SEEDS]
)
def test_any_order_gives_the_same_export_and_loses_no_mark(new_class, grade, seed):
    rng = random.Random(seed)
    policy, downloads = (
        rng.choice(["", ZERO, TENTH_A_DAY]),
        [random_download(rng, n) for n in range(4)],
    )
    expected = finish(started(new_class, policy), downloads, grade, set())

    course, given = started(new_class, policy), set()
    for _ in range(16):
        step, (files, rosters) = rng.choice(["collect", "grade", "mark"]), rng.choice(downloads)
        if step == "mark":
            mark_as_shown(course, rng.choice(list(STUDENTS)), given)
            continue
        with killed_at(rng.randrange(40) if rng.random() < 0.5 else 10**6):
            collect_files(course, files, *rosters) if step == "collect" else grade(course)
    assert finish(course, rng.sample(downloads, len(downloads)), grade, given) == expected

    records = Records(course)
    for student, comment in given:
        own = records.of(NAME, student)  # a mark that was there already may be the group's
        kept = [
            *own.marks,
            *(marks for other in own.group for marks in records.of(NAME, other).marks),
        ]
        assert comment in {marks.values["written-answer"]["manual_comment"] for marks in kept}
