"""Small class folders, and submissions to put in them."""

import csv
import io
import json
import os
import shutil
import subprocess
import zipfile

import pytest

from mrcourse import paths
from mrcourse.boundary.child import Limits
from mrcourse.boundary.sandbox import Sandbox
from mrcourse.classroom import demo
from mrcourse.classroom.creation import new_course
from mrcourse.classroom.export import write_grades
from mrcourse.classroom.grade_rows import grade_rows
from mrcourse.classroom.grading import grade_class
from mrcourse.classroom.pages import write_pages
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.grading.grader import Grader
from mrcourse.study.guides import source_of

NAME = "keys_and_counts"
FULL = 12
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


def small_class(folder, *settings, names=(NAME,)):
    """A class with only these assignments, and these lines added to its settings."""
    kept = [source_of(name) for name in names]
    all_sources = paths.exercise_sources
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "exercise_sources", lambda *a: all_sources(*a) if a else kept)
        course = new_course(folder)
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
    write_pages(course)
    return said


def exported(course):
    out = io.StringIO()
    write_grades(grade_rows(course), out)
    return {row["student"]: row for row in csv.DictReader(io.StringIO(out.getvalue()))}


def feedback(course, student, name=NAME):
    return (course.folder("feedback", student, name) / f"{name}.html").read_text(encoding="utf-8")
