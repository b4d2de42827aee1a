"""Small class folders, and submissions to put in them."""

import csv
import functools
import io
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from mrcourse import paths
from mrcourse.boundary.child import Limits
from mrcourse.boundary.sandbox import Sandbox
from mrcourse.classroom import decisions, demo
from mrcourse.classroom.class_record import opened, refresh
from mrcourse.classroom.collection import collect
from mrcourse.classroom.creation import new_course
from mrcourse.classroom.due_dates import set_due
from mrcourse.classroom.export import write_grades
from mrcourse.classroom.grading import grade_class
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.grading.grader import Grader
from mrcourse.study.guides import source_of

NAME = "keys_and_counts"
FILE = f"{NAME}.ipynb"
FULL = 12
ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
TENTH_A_DAY = "c.Deadlines.share_per_day = 0.1"
WRONG = "def index_reduce(word, names):\n    return []"
VERSIONS = {
    "good": {},
    "reworded": {"written": "Other words."},
    "weak": {"index_reduce": WRONG},  # 10 points
    "no essay": {"written": "YOUR ANSWER HERE"},
    "blank": {"blank": True},
}
FIXTURES = paths.ROOT / "tests" / "fixtures"


def _sandbox_works():
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    return shutil.which("bwrap") and subprocess.run(command, capture_output=True).returncode == 0


HAS_SANDBOX = bool(os.environ.get("MRCOURSE_NEED_SANDBOX") or _sandbox_works())
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="bubblewrap is not available")


def new_grader(**limits):
    return Grader(Sandbox() if HAS_SANDBOX else None, Limits(**limits))


def unpacked(name, folder):
    """Unpack what an earlier release stored."""
    zipfile.ZipFile(FIXTURES / f"{name}.zip").extractall(folder)
    return folder


def small_class(folder, *settings, names=(NAME,), zone="UTC"):
    """A class with only these assignments, and these lines added to its settings."""
    kept = [source_of(name) for name in names]
    all_sources = paths.exercise_sources
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "exercise_sources", lambda *a: all_sources(*a) if a else kept)
        patch.setattr(paths, "lessons", lambda *_: [])  # they are large, and come when needed
        course = new_course(folder, zone)
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write("\n".join(settings) + "\n")
    return type(course).open(folder)


def notebook(name=NAME, blank=False, **answers):
    """As a student would hand it in: solved or blank, apart from the tasks given."""
    given = {f"{task}-answer": text for task, text in answers.items()}
    return demo.answered(
        source_of(name), ({} if blank else demo.solutions(source_of(name))) | given
    )


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


@functools.cache
def version(name):
    return as_bytes(notebook(**VERSIONS[name]))


def hand_in(course, student, content, file=None, name=NAME):
    path = course.folder("submitted", student, name) / (file or f"{name}.ipynb")
    paths.write_file(path, as_bytes(content))
    return path


def grade_all(course):
    """Grades, and returns the lines of progress."""
    said = []
    settings = GradeSubmission(config=course.config, sandbox=HAS_SANDBOX)
    with settings.grader(course) as grader:
        grade_class(course, grader, 2, said.append)
    return said


def export_text(course):
    out = io.StringIO()
    write_grades(refresh(course, print).rows, out)
    return out.getvalue()


def exported(course, name=None):
    rows = csv.DictReader(io.StringIO(export_text(course)))
    return {row["student"]: row for row in rows if name in (None, row["assignment"])}


def scores(course, student, name=None):
    row = exported(course, name)[student]
    return row["status"], row["auto_score"], row["manual_score"]


def zip_bytes(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def collect_files(course, files, *rosters, as_folder=False, name=NAME):
    """Collect a download of these files, with rosters of these texts. Returns what was said."""
    scratch, said = Path(tempfile.mkdtemp(dir=course.root.parent)), []
    download = scratch / ("download" if as_folder else "download.zip")
    for file, content in files.items() if as_folder else ():
        paths.write_file(download / file, content)
    if not as_folder:
        download.write_bytes(zip_bytes(files))
    for number, roster in enumerate(rosters):
        (scratch / f"{number}.csv").write_text(roster, encoding="utf-8")
    collect(course, name, download, sorted(scratch.glob("*.csv")), said.append)
    return said


def decide(course, decision, *arguments, **options):
    """Do one of `decisions` for our assignment, and return what was said."""
    with opened(course, print) as record:
        return list(getattr(decisions, decision)(record, NAME, *arguments, **options))


def due(course, time, student=None):
    with opened(course, print) as record:
        return list(set_due(record, NAME, time, student))


def mark(course, student, score, comment=None, cell="written-answer", extra=None):
    """Write to the gradebook what Formgrader would."""
    with course.gradebook() as book:
        grade = book.find_grade(cell, NAME, NAME, student)
        grade.manual_score, grade.extra_credit = score, extra
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment:
            book.find_comment(cell, NAME, NAME, student).manual_comment = comment
        book.db.commit()


def feedback(course, student, name=NAME):
    return (course.folder("feedback", student, name) / f"{name}.html").read_text(encoding="utf-8")
