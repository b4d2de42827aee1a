"""What grading found in one attempt. It can always be found again, by grading."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from mrcourse.classroom import stored
from mrcourse.classroom.course import Course
from mrcourse.finding import Finding
from mrcourse.grading.review import Review


@dataclass
class StoredGrade:
    source: str  # digest of the assignment
    grader: str  # digest of the code and the settings that graded it
    scores: dict[str, float] = field(default_factory=dict)  # tests, and written answers left blank
    findings: dict[str, Finding] = field(default_factory=dict)  # by failed test
    unwritten: list[str] = field(default_factory=list)  # tests that failed on a stub
    reviews: list[Review] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # a digest for each task
    problem: str = ""  # why there are no scores


def load_result(course: Course, assignment: str, attempt_id: str) -> StoredGrade | None:
    return stored.load_cached(_file(course, assignment, attempt_id), _result)


def load_cells(course: Course, assignment: str, attempt_id: str) -> list[NotebookNode]:
    """Return the notebook as it was run, with the source of hidden tests taken out."""
    file = _file(course, assignment, attempt_id)
    return stored.load_cached(file, lambda values: nbformat.from_dict(values["cells"])) or []


def save_result(
    course: Course, assignment: str, attempt_id: str, result: StoredGrade, cells: list[NotebookNode]
) -> None:
    stored.save(_file(course, assignment, attempt_id), {"result": result, "cells": cells})


def _file(course: Course, assignment: str, attempt_id: str) -> Path:
    """Name a result's file, which students with the very same notebook share."""
    return course.private / "graded" / assignment / f"{attempt_id}.json"


def _result(values: dict[str, Any]) -> StoredGrade:
    result = StoredGrade(**values["result"])
    result.findings = {
        test: Finding(**parts) for test, parts in values["result"]["findings"].items()
    }
    result.reviews = [Review(*parts) for parts in result.reviews]
    return result
