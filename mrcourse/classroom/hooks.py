"""What nbgrader_config.py has nbgrader's own commands do, so that they keep to the record."""

import atexit
import fnmatch
import stat
import sys
from functools import cache
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback

from mrcourse.classroom import inbound
from mrcourse.classroom.class_record import refresh
from mrcourse.classroom.collection import collect
from mrcourse.classroom.course import Course
from mrcourse.classroom.handed_in import SECRET
from mrcourse.classroom.lms.exchange import PATTERN
from mrcourse.classroom.stored import digest
from mrcourse.errors import CourseError


def write_our_feedback(notebooks: list[str], **_: object) -> None:
    course = Course.open(Path.cwd())  # where nbgrader goes for its work
    refresh_at_exit(course.root)
    with course.lock():
        for folder in {Path(notebook).parent for notebook in notebooks}:
            refresh(course, _say, (folder.name, folder.parent.name))


class CollectEveryAttempt(ExchangeCollect):
    """nbgrader's own takes each student's last folder, believes its name and follows its links."""

    def init_src(self) -> None:
        if not self.coursedir.course_id:
            self.fail("Set c.CourseDirectory.course_id in the class's nbgrader_config.py.")
        self.folder = Path(self.root, self.coursedir.course_id, "inbound")
        if not self.folder.is_dir():
            self.fail(f"There is no {self.folder}. `nbgrader release_assignment` makes it.")
        if not inbound.is_live(self.folder):
            self.log.warning("%s lacks mode 733, so owners and times go unchecked.", self.folder)

    def copy_files(self) -> None:
        course = Course.open(Path(self.coursedir.root))
        self._claim_for(course)
        matches = filter(None, (PATTERN.fullmatch(path.name) for path in self.folder.iterdir()))
        handed_in = sorted({match["assignment"] for match in matches})
        if not (names := fnmatch.filter(handed_in, self.coursedir.assignment_id)):
            self.log.warning("Nobody has handed in %s.", self.coursedir.assignment_id)
        with course.lock():
            for name in names:
                try:
                    collect(course, name, self.folder, [], self.log.info)
                except CourseError as error:
                    self.log.warning(error)

    def _claim_for(self, course: Course) -> None:
        """Keep a later class of the same name from collecting this one's work."""
        claim, ours = self.folder.with_name("class.txt"), digest(str(course.seed()).encode())
        if not claim.exists():
            # Not for students, who could find the seed by trying all.
            claim.touch(0o660 if self.coursedir.groupshared else 0o600)
        if claim.read_text(encoding="ascii") not in ("", ours):
            self.fail(
                f"{claim.parent} holds the work of another class. Give this one its own "
                f"c.CourseDirectory.course_id. If only its seed is new, delete {claim}."
            )
        claim.write_text(ours, encoding="ascii")


class ReleaseAddressedFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first student whose work did not come through the exchange."""

    def copy_files(self) -> None:
        course, name = Course.open(Path(self.coursedir.root)), self.coursedir.assignment_id
        left_out = set(filter(None, self.coursedir.student_id_exclude.split(",")))
        for student in course.students_with_work(name):
            if not (course.folder("feedback", student, name) / SECRET).exists():
                self.log.warning("%s did not use the exchange. Send their page yourself.", student)
                left_out.add(student)
        self.coursedir.student_id_exclude = ",".join(left_out)
        super().copy_files()
        for page in Path(self.dest_path).glob("*.html"):
            if not page.stat().st_mode & stat.S_IROTH:  # as under a strict umask
                page.chmod(0o644)  # its secret name keeps it private


@cache
def refresh_at_exit(root: Path) -> None:
    """Write the report once, at the end, since nbgrader goes student by student."""

    @atexit.register
    def refresh_all() -> None:
        try:
            course = Course.open(root)
            with course.lock():
                refresh(course, _say)
        except CourseError as error:
            _say(str(error))


def _say(message: str) -> None:
    print(message, file=sys.stderr)
