"""The server extension of `class mark`, which keeps Formgrader and the record in step."""

import re
import threading
import time
from pathlib import Path
from typing import Any

from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from sqlalchemy import make_url

from mrcourse.classroom.buttons import ACTIONS, Button
from mrcourse.classroom.class_record import refresh
from mrcourse.classroom.course import Course
from mrcourse.errors import CourseError

LOOK_EVERY = 1  # second
# Without MathJax, which comes from the network, the page's script stops before it sets up its keys.
# It also says nothing when a mark is not saved, and runs the cells of a student's table together.
_MENDS = """
<script>
window.MathJax ||= {Hub: {Startup: {signal: {Interest() {}}}}};
$(document).ajaxError((_, reply) => reply.status && alert(
  "That was not saved. Another attempt may count by now: open this work again from the list."));
</script>
<style>
.rendered_html td, .rendered_html th {padding: 0 .6em; border: 1px solid #ccc}
li.live-notebook a, li.live-notebook a:hover {color: inherit; text-decoration: none}
</style>
"""
# This link would open the student's notebook with a kernel, outside the sandbox.
_LIVE_LINK = re.compile(r'(<a class="name-(?:hidden|shown)")[^>]*>')


class MarkingPage(handlers.SubmissionHandler):
    def write(self, page: str) -> None:
        page = _LIVE_LINK.sub(r"\1>", page)
        super().write(page.replace("</head>", f"{_MENDS}</head>", 1))


class _Api(NbGraderAPI):
    def get_autograded_students(self, assignment_id: str) -> set[str]:
        """List all with grades. nbgrader leaves out those whose latest attempt does not count."""
        with self.gradebook as book:
            return {entry["student"] for entry in book.submission_dicts(assignment_id)}

    def get_submitted_timestamp(self, assignment_id: str, student_id: str) -> None:
        """Leave timestamp.txt unread, since nbgrader misreads it or fails on it."""


class SubmissionList(apihandlers.SubmissionCollectionHandler):
    @property
    def api(self) -> NbGraderAPI:
        return _Api(self.coursedir, self.authenticator, parent=self.coursedir.parent)


ROUTES = {
    rf"api/(?:assignment|submission)/([^/]+)(?:/([^/]+))?/({'|'.join(ACTIONS)})": Button,
    r"api/submissions/([^/]+)": SubmissionList,
    r"submissions/([^/]+)/?": MarkingPage,
}


def _follow_marks(course: Course, server: Any) -> None:
    """Rewrite the pages whenever the gradebook's file has changed."""
    file, seen = Path(make_url(course.db_url).database or ""), None
    while file.exists():
        time.sleep(LOOK_EVERY)
        if (changed := file.stat().st_mtime_ns) == seen:
            continue
        try:
            with course.lock():
                refresh(Course.open(course.root), server.log.warning)  # with today's settings
        except (CourseError, OSError) as error:
            server.log.warning("The pages could not follow your marks yet. %s", error)
            time.sleep(30 * LOOK_EVERY)
        else:
            seen = changed
            server.io_loop.add_callback(_forget_old_rows, server)


def _forget_old_rows(server: Any) -> None:
    """Have Formgrader read the gradebook again, since it keeps one session open."""
    if gradebook := server.web_app.settings["nbgrader_gradebook"]:
        gradebook.db.expire_all()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Add our routes. They come before nbgrader's, as extensions load in order of name."""
    routes = [(f"{server.base_url}formgrader/{path}", handler) for path, handler in ROUTES.items()]
    server.web_app.add_handlers(".*$", routes)
    # nbgrader cries out at each request when there is no exchange, which few classes need.
    server.log.addFilter(lambda record: "Unwritable directory" not in record.getMessage())
    course = Course.open(Path(server.root_dir))
    threading.Thread(target=_follow_marks, args=[course, server], daemon=True).start()
