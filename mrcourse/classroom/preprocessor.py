"""Our grading as an nbgrader preprocessor, for `nbgrader autograde` and for Formgrader."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bool, Float, Unicode

from mrcourse import paths
from mrcourse.assignment_folder import private_files
from mrcourse.boundary.child import Limits
from mrcourse.boundary.isolation import Isolation, OtherUser
from mrcourse.boundary.sandbox import NoSandbox, Sandbox
from mrcourse.classroom.course import Course
from mrcourse.classroom.grading import grade_student
from mrcourse.classroom.hooks import refresh_at_exit
from mrcourse.errors import BadInput
from mrcourse.grading.grader import Grader
from mrcourse.notebook_files import read_notebook

USUAL_EXCHANGE = "/usr/local/share/nbgrader/exchange"
LAST_RESORT = (
    "In a container, root can pass --as-user NAME to `class grade`. As a last resort, --no-sandbox "
    "lets submissions do whatever you can do."
)


class GradeSubmission(NbGraderPreprocessor):
    seconds = Float(Limits.seconds, min=1, help="How much work one cell may do.").tag(config=True)
    memory_gb = Float(Limits.memory_gb, min=0.25, help="Memory for one submission.").tag(
        config=True
    )
    sandbox = Bool(True, help="Run student code under bubblewrap.").tag(config=True)
    user = Unicode("", help="Run student code as this user, and not in a sandbox.").tag(config=True)

    def limits(self) -> Limits:
        return Limits(self.seconds, self.memory_gb)

    def grader(self, course: Course) -> Grader:
        if self.user:
            return Grader(OtherUser(self.user, [course.root, paths.NOTEBOOKS]), self.limits())
        # nbgrader's own place for the exchange is in /usr, which the sandbox shows.
        private = [course.root, Path(course.config.Exchange.get("root", USUAL_EXCHANGE))]
        try:
            return Grader(Sandbox(private) if self.sandbox else Isolation(), self.limits())
        except NoSandbox as error:
            raise BadInput(f"{error}\n{LAST_RESORT}") from None

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        """Grade the student's attempts by the rules of `class grade`, and set `nb` aside."""
        name, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        config = Course.open(Course(self.config).root).config  # which may upgrade the settings
        config.merge(self.config)  # with the options of nbgrader's command line
        course = Course(config)
        _remove_private_copies(course, student, name)
        refresh_at_exit(course.root)
        with course.lock(), self.grader(course) as grader:
            grade_student(course, grader, self.log.info, name, student)
        return read_notebook(course.notebook("autograded", student, name)), resources


def _remove_private_copies(course: Course, student: str, assignment: str) -> None:
    """Delete the private files that nbgrader has copied here, and would copy on to feedback."""
    source, copies = course.source(assignment), course.folder("autograded", student, assignment)
    for file in private_files(source):
        (copies / file.relative_to(source.parent)).unlink(missing_ok=True)
