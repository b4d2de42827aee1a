"""Write the autograder's zip. This works on any system, and runs only the instructor's own code."""

import json
import stat
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.assignment_folder import BANK, HINTS, check_files, files_in
from mrcourse.classroom.attempt_grader import SECOND_TRY_PATIENCE
from mrcourse.classroom.course import Course
from mrcourse.classroom.gradescope import settings
from mrcourse.classroom.gradescope.requirements import requirements
from mrcourse.classroom.gradescope.settings import Settings, Visibility
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.classroom.validation import validate
from mrcourse.engine.java import needs_spark
from mrcourse.errors import BadInput, CourseError
from mrcourse.grading.grader import Grader
from mrcourse.notebook_files import functions_in, grade_id, is_answer, read_notebook, visible_part

HERE = Path(__file__).parent
UNIX = 3  # as the system that made a zip's entry. With any other, unzip ignores its permissions


def write_autograder(
    course: Course, name: str, target: Path, minutes: int, visibility: Visibility
) -> None:
    paths.refuse_unless_zip(target)
    source = _gradable_source(course, name, target)
    limits = GradeSubmission(config=course.config).limits()
    with Grader(limits=limits) as grader:
        validation = validate(grader, source, course.seed())
    if validation.problems:
        raise CourseError("\n".join([f"{name} is not ready:", *validation.problems]))
    if not validation.solution.tests:
        raise BadInput(f"{name} has no test, so it needs no autograder.")
    chosen = Settings(
        assignment=name,
        seed=course.seed(),
        inside=sorted(validation.terms.inside),
        seconds=SECOND_TRY_PATIENCE * limits.seconds,  # at once, as there is no time for two tries
        memory_gb=limits.memory_gb,
        minutes=minutes,
        visibility=visibility,
    )
    with paths.writing(target) as scratch, zipfile.ZipFile(scratch, "w") as out:
        for script in ("setup.sh", "run_autograder"):
            text = (HERE / "scripts" / script).read_text(encoding="utf-8")  # which drops any \r
            out.writestr(_entry(script, 0o755), text)
        for file, content in _files(course, source, chosen):
            out.writestr(_entry(file, 0o644), content)


def _gradable_source(course: Course, name: str, target: Path) -> Path:
    source = course.source(name)
    if "exam" in paths.our_metadata(source):  # which names the cause if it is no notebook
        raise BadInput(
            f"{name} is an exam. Each student has a paper of their own, and an autograder holds "
            f"only one. Grade it with `{paths.COMMAND} class grade`."
        )
    if needs_spark(source):
        raise BadInput(
            f"{name} needs Spark, which talks to Python over the loopback network. On Gradescope "
            f"students' code has no network at all. Grade it with `{paths.COMMAND} class grade`."
        )
    if target.resolve().is_relative_to(source.parent.parent):
        raise BadInput(f"{target} would become part of an assignment. Write it outside source/.")
    return source


def _entry(name: str, permissions: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # with no date, so the same class gives the same zip
    entry.create_system, entry.external_attr = UNIX, (stat.S_IFREG | permissions) << 16
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _files(course: Course, source: Path, chosen: Settings) -> Iterator[tuple[str, str | bytes]]:
    """Yield the zip's files. Students' code can read only those under code/."""
    yield "get_python.py", (HERE / "scripts" / "get_python.py").read_bytes()
    yield "python-version.txt", "{}.{}\n".format(*sys.version_info)
    yield "requirements.txt", requirements(source)
    yield settings.FILE, json.dumps(asdict(chosen), indent=1)
    yield settings.OUTLINES, json.dumps(dict(_outlines(course)))
    own = {file.relative_to(source.parent).as_posix(): file for file in files_in(source.parent)}
    for name, file in (own | check_files(source)).items():
        if name not in (HINTS, BANK):
            yield f"{settings.ASSIGNMENT}/{source.stem}/{name}", file.read_bytes()
    for module in paths.code_files():
        yield f"code/{module.relative_to(paths.ROOT).as_posix()}", module.read_bytes()


def _outlines(course: Course) -> Iterator[tuple[str, dict[str, Any]]]:
    for name in course.source_names():
        with suppress(BadInput):  # a draft may be in any state
            yield name, _outline(read_notebook(course.source(name)))


def _outline(source: NotebookNode) -> dict[str, Any]:
    """Keep only the cells' ids, and the names of the functions that students are to write."""
    cells = []
    for cell in source.cells:
        stub = visible_part(cell.source) if "BEGIN SOLUTION" in cell.source else ""
        heads = "\n".join(f"def {name}" for name in sorted(functions_in(stub)))
        marks = {"grade_id": grade_id(cell), "solution": is_answer(cell)}
        cells.append({"source": heads, "metadata": {"nbgrader": marks}})
    return {"cells": cells}
