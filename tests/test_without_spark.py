"""A machine that lacks Spark skips what needs it, says why, and gives nobody a zero for it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from mrcourse import paths
from mrcourse.boundary import sandbox
from mrcourse.classroom.class_record import refresh
from mrcourse.classroom.results import StoredGrade, save_result
from mrcourse.engine import java
from mrcourse.errors import BadInput
from mrcourse.lab.course_map import CourseMap
from mrcourse.study import progress, scores, workspace
from mrcourse.study.guides import source_of
from mrcourse.study.location import exercise_path, route
from tests.helpers.assignments import write_assignment
from tests.helpers.classes import HAS_SANDBOX, NAME, feedback, hand_in, notebook, small_class
from tests.helpers.support import NO_JAVA, assert_refused, mrcourse

SPARK = "spark_plans"
slow = pytest.mark.slow
posix = pytest.mark.skipif(os.name == "nt", reason="Spark does not run on Windows")
GRADE = [] if HAS_SANDBOX else ["--no-sandbox"]


@pytest.fixture
def no_java(monkeypatch):
    for name, value in NO_JAVA.items():
        monkeypatch.setenv(name, value)


def fake_java(home, version):
    """It tells its version, and then can start nothing."""
    said = f"java.home = {home}\njava.specification.version = {version}\nNo room for the heap"
    paths.write_file(home / "bin/java", f"#!/bin/sh\necho '{said}' >&2\nexit 1\n".encode())
    (home / "bin/java").chmod(0o755)
    return str(home)


@pytest.fixture
def course(tmp_path):
    course = small_class(tmp_path / "class", names=(NAME, SPARK))
    hand_in(course, "ada", notebook())
    hand_in(course, "ada", notebook(SPARK), name=SPARK)
    return course


@posix
@pytest.mark.parametrize(("version", "will_do"), [("1.8", False), ("11", False), ("21", True)])
def test_an_old_java_counts_as_none(tmp_path, monkeypatch, version, will_do):
    monkeypatch.setenv("JAVA_HOME", fake_java(tmp_path, version))
    assert java.java_home() == (tmp_path if will_do else None)


@posix
def test_the_sandbox_is_given_what_java_links_to_and_nothing_beside_it(tmp_path):
    for name in ("etc/java.security", "etc/shadow", "jvm/conf/own"):
        paths.write_file(tmp_path / name, b"")
    for name, target in {"a": "../../etc/java.security", "b": "../../etc", "c": "own"}.items():
        (tmp_path / "jvm/conf" / name).symlink_to(target)
    assert sandbox._parts_of_java(tmp_path / "jvm") == {
        tmp_path / "jvm",
        tmp_path / "etc/java.security",
    }


@pytest.mark.parametrize("needs", [["spark"], [], ["sprak"], "spark"])
def test_an_instructors_own_assignment_declares_its_need(tmp_path, needs):
    source = write_assignment(tmp_path, {"a-answer": "a = 1"})
    content = json.loads(source.read_bytes()) | {"metadata": {"mrcourse": {"needs": needs}}}
    source.write_text(json.dumps(content))
    if needs in (["spark"], []):
        assert java.needs_spark(source) == bool(needs)
    else:
        with pytest.raises(BadInput, match=r'can only be \["spark"\]'):
            java.needs_spark(source)


@slow
def test_a_learner_is_told_and_is_led_past_it(tmp_path, no_java):
    workspace.refresh(tmp_path, None)
    assert_refused(mrcourse("check", SPARK, cwd=tmp_path), "is skipped", "Spark")
    assert scores.last_check(tmp_path, SPARK) == {}
    steps = progress.steps(tmp_path, route())
    lacking = [step for step in steps if step.lacks_spark]
    assert [s.name for s in lacking] == ["13_spark_and_hadoop", "18_dataframes_and_plans", SPARK]
    assert CourseMap(tmp_path).html().count("needs Spark") == 3
    assert progress.next_step([*lacking, steps[0]]) == steps[0]
    assert progress.next_step(lacking) == lacking[0]

    # Plain `check` passes when all the rest does.
    shutil.copy(source_of(NAME), tmp_path / exercise_path(NAME))
    two_only = (
        "from mrcourse import cli, paths; every = paths.exercise_sources();"
        f"paths.exercise_sources = lambda: [s for s in every if s.stem in {NAME, SPARK}];"
        "cli.main()"
    )
    command = [sys.executable, "-P", "-c", two_only, "check", "--json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [grade["assignment"] for grade in json.loads(result.stdout)] == [NAME]
    assert f"{SPARK} is skipped, and has no score" in result.stderr


@slow
def test_its_cells_are_skipped_with_the_reason(no_java, monkeypatch):
    monkeypatch.delenv("MRCOURSE_NEED_SPARK", raising=False)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        "--nbval",
        source_of(SPARK),
    ]
    result = subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert "Spark" in result.stdout and " skipped in " in result.stdout
    assert "passed" not in result.stdout


@slow
def test_work_waits_and_the_rest_of_the_class_is_graded(course, no_java):
    graded = mrcourse("class", "grade", course.root, *GRADE)
    assert graded.returncode == 2
    assert f"{SPARK} is left out. Its new work has no score yet" in graded.stderr
    exported = mrcourse("class", "export", course.root)
    assert exported.returncode == 2
    assert [line.split(",")[1:4] for line in exported.stdout.splitlines()[1:]] == [
        [NAME, "graded", "12"]
    ]
    assert "with Spark" in (course.root / "report.html").read_text(encoding="utf-8")
    assert "of 20" not in feedback(course, "ada", SPARK)

    row = refresh(course, print).row(SPARK, "ada")  # as if a machine with Spark had now graded it
    result = StoredGrade(row.assignment.digest, "", dict.fromkeys(row.assignment.tests, 1))
    save_result(course, SPARK, row.attempts[0].attempt.id, result, [])
    exported = mrcourse("class", "export", course.root, "--assignment", SPARK)
    assert (exported.returncode, exported.stdout.split(",")[-6:-4]) == (0, ["graded", "10"])


@slow
@posix
@pytest.mark.spark
def test_work_also_waits_for_a_java_that_does_not_start(course, tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", fake_java(tmp_path / "jvm", 21))
    graded = mrcourse("class", "grade", course.root, *GRADE)
    assert graded.returncode == 2
    assert "has no score yet" in graded.stderr and "No room for the heap" in graded.stderr
    assert {row.assignment.name: row.status for row in refresh(course, print).rows} == {
        NAME: "graded",
        SPARK: "waiting",
    }


@slow
def test_a_new_class_says_what_to_install(tmp_path, no_java):
    made = mrcourse("class", "new", tmp_path / "class")
    assert made.returncode == 0
    assert f"\n{SPARK} is in it, but cannot be graded here yet." in f"\n{made.stderr}"


@slow
def test_it_is_handed_out_untried_and_is_not_for_gradescope(tmp_path, no_java):
    root, out = small_class(tmp_path / "class", names=[SPARK]).root, tmp_path / "out.zip"
    assert_refused(mrcourse("class", "gradescope", root, SPARK, "--out", out), "needs Spark")
    handed_out = mrcourse("class", "handout", root, "--out", out)
    assert handed_out.returncode == 0, handed_out.stderr
    assert f"{SPARK}: NOT TRIED" in handed_out.stdout
    assert any(name.endswith(f"{SPARK}.ipynb") for name in zipfile.ZipFile(out).namelist())
