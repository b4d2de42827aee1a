"""The server extension behind the course map. It answers only a browser that has logged in."""

import asyncio
import sys
from functools import partial
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from tornado import web

from mrcourse.errors import CourseError
from mrcourse.lab.course_map import CourseMap
from mrcourse.study import backups, practice_files, restoring, rewriting, scores, spare_copy


class MapHandler(APIHandler):
    def initialize(self, course_map: CourseMap) -> None:
        self.course_map = course_map

    @web.authenticated
    async def get(self, _action: str) -> None:
        html = await asyncio.to_thread(self.course_map.html)
        await self.finish({"html": html, "marks": self.course_map.own_marks()})

    @web.authenticated
    async def post(self, action: str) -> None:
        try:
            reply = await asyncio.to_thread(self._reply, action, self.get_json_body())
        except (CourseError, OSError) as error:
            self.set_status(400)
            reply = {"message": str(error)}
        await self.finish(reply)

    def _reply(self, action: str, request: Any) -> dict[str, str]:
        root = self.course_map.root
        exchange, assignments = self.course_map.exchange, self.course_map.guides
        match action, request:
            case "practice", {"topic": str(topic)}:
                path, notes = practice_files.make(root, topic or None, None)
                message = " ".join(notes).replace("`", '"')
                return {"message": message, "path": path.relative_to(root).as_posix()}
            case "hand_in", {"assignment": str(name)} if exchange and name in assignments:
                return {"time": exchange.hand_in(name).isoformat()}
            case "feedback", {"assignment": str(name)} if exchange and name in assignments:
                return {"path": exchange.fetch_feedback(name).relative_to(root).as_posix()}
        return {"message": self._carry_out(action, request)}

    def _carry_out(self, action: str, request: Any) -> str:
        root = self.course_map.root
        match action, request:
            case "reset", {"path": str(path), "task": str(task)}:
                return restoring.reset(root, path, task or None)
            case "recover", {"path": str(path)}:
                return restoring.mend(root, path)
            case "keep", {"path": str(path), "text": str(text)}:
                if (file := (root / path).resolve()).is_relative_to(root):
                    other = rewriting.keep_copy(root, file)
                    this = rewriting.keep(root, file, text.encode())
                    return f"Either choice is safe: saved/ has {other.name} and {this.name}."
            case "mark", {"assignment": str(name), "task": str(task), "ticked": list(ticked)}:
                if (guide := self.course_map.guides.get(name)) and task in guide.outline:
                    points = range(len(guide.rubric(task)))
                    scores.mark(root, name, task, [point for point in points if point in ticked])
                    return "Your mark is kept."
        raise CourseError("The course map cannot do that.")


def _after_save(course_map: CourseMap, model: dict[str, Any], **_: Any) -> None:
    if model["path"] in course_map.route:
        backups.back_up(course_map.root, course_map.root / model["path"])
    spare_copy.update(course_map.root)


def _say_where(server: Any) -> None:
    print(
        f"JupyterLab is opening. If no browser appears, open {server.local_url}\n"
        "Leave this window open while you work. To stop, press Ctrl+C twice.",
        file=sys.stderr,
    )


def _hub_page(server: Any) -> str:
    """Return the address at which a hub stops and starts this server, if a hub has started it."""
    hub = getattr(server.identity_provider, "hub_auth", None)
    return f"{hub.hub_host}{hub.hub_prefix}home" if hub else ""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    course_map = CourseMap(Path(server.root_dir), _hub_page(server))
    server.contents_manager.register_post_save_hook(partial(_after_save, course_map))
    settings = {"course_map": course_map}
    server.web_app.add_handlers(
        ".*$", [(rf"{server.base_url}mrcourse/(\w+)", MapHandler, settings)]
    )
    if not course_map.hub_page:
        server.io_loop.add_callback(_say_where, server)  # the port is not chosen yet
