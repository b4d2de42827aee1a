"""Our grading as an nbgrader preprocessor, for `nbgrader autograde` and for Formgrader."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool, Float

from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import publish
from mrcourse.classroom.marking import Marker
from mrcourse.classroom.recording import record
from mrcourse.errors import BadInput
from mrcourse.grading.execution import Limits
from mrcourse.grading.sandbox import Sandbox


class GradeSubmission(NbGraderPreprocessor):
    seconds = Float(Limits.seconds, min=1, help="How long one cell may run.").tag(config=True)
    memory_gb = Float(Limits.memory_gb, min=0.25, help="Memory for one submission.").tag(
        config=True
    )
    sandbox = Bool(True, help="Run student code under bubblewrap.").tag(config=True)

    def limits(self, course: Course) -> Limits:
        return Limits(self.seconds, self.memory_gb, Sandbox(course.root) if self.sandbox else None)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        """`nb` is set aside: the submission is read again, by the rules of `class grade`."""
        course, where = Course(self.config), resources["nbgrader"]
        publish(course, course.source(where["assignment"]))
        outcome = Marker(course, where["assignment"], self.limits(course)).mark(where["student"])
        with course.gradebook() as book:
            record(course, book, outcome)
        if outcome.notebook is None:
            raise BadInput(f"{where['student']}: {outcome.result.problem}")
        return outcome.notebook, resources
