"""What Formgrader's buttons do under `class mark`."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader.base import BaseApiHandler, check_xsrf
from tornado import web

from mrcourse.classroom.class_record import refresh
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.grading import grade_student
from mrcourse.classroom.handed_in import SECRET
from mrcourse.classroom.preprocessor import GradeSubmission
from mrcourse.errors import CourseError

Action = Callable[[Course, Say, str, str | None], None]


def generate(course: Course, say: Say, name: str, _: str | None) -> None:
    assignment = refresh(course, say).assignment(name)
    if assignment.problem and not assignment.source:  # a release needs no Spark
        raise CourseError(assignment.problem)
    say(f"release/{name} is up to date.")


def autograde(course: Course, say: Say, name: str, student: str | None) -> None:
    with GradeSubmission(config=course.config).grader(course) as grader:
        row = grade_student(course, grader, say, name, student or "")
    refresh(course, say)  # for the report
    say("; ".join([row.status, *row.notes]))


def generate_feedback(course: Course, say: Say, name: str, _: str | None) -> None:
    refresh(course, say).assignment(name)
    say(f"The pages in {course.folder('feedback', '.', '.')} are up to date.")


def release_feedback(course: Course, say: Say, name: str, student: str | None) -> None:
    rows = (row for row in refresh(course, say).rows if row.assignment.name == name and row.counted)
    students = {row.student for row in rows if student in (None, row.student)}
    reachable = {s for s in students if (course.folder("feedback", s, name) / SECRET).exists()}
    nbgrader = NbGraderAPI(config=course.config)
    if not reachable or not nbgrader.exchange_is_functional:
        raise CourseError(
            "Feedback can be released only for work that came through nbgrader's exchange. "
            f"Send the pages in {course.folder('feedback', '.', '.')} yourself."
        )
    nbgrader.coursedir.student_id_exclude = ",".join(students - reachable)
    if not (outcome := nbgrader.release_feedback(name, student))["success"]:
        raise CourseError(outcome["error"].strip().splitlines()[-1])
    say(f"Released to {len(reachable)} of {len(students)}. Only the exchange's work can get it.")


ACTIONS: dict[str, Action] = {
    "assign": generate,
    "autograde": autograde,
    "generate_feedback": generate_feedback,
    "release_feedback": release_feedback,
}


class Button(BaseApiHandler):
    """nbgrader's handlers go round the record, and answer any trouble with a traceback."""

    @web.authenticated
    @check_xsrf
    async def post(self, name: str, student: str | None, action: str) -> None:
        root = Path(self.coursedir.root)
        self.write(
            json.dumps(await asyncio.to_thread(_press, root, ACTIONS[action], name, student))
        )


def _press(root: Path, action: Action, name: str, student: str | None) -> dict[str, Any]:
    lines: list[str] = []
    try:
        course = Course.open(root)
        with course.lock():
            action(course, lines.append, name, student)
    except (CourseError, OSError) as error:
        return {"success": False, "log": "\n".join(lines), "error": str(error)}
    return {"success": True, "log": "\n".join(lines)}
