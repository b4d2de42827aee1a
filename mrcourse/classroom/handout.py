"""The course as a zip for students."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from mrcourse import paths, release
from mrcourse.classroom.course import Course
from mrcourse.classroom.creation import TEMPLATES, publish_all
from mrcourse.errors import BadInput
from mrcourse.notebook_files import file_bytes, read_hints

TOP = "mapreduce-course"
HINTS_GIVEN = 2  # the third is nearly the answer


def write_handout(course: Course, target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise BadInput(f"{target} must end in .zip.")
    files = dict(_files(course))
    publish_all(course)
    with (
        paths.writing(target) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for name, content in files.items():
            out.writestr(f"{TOP}/{name}", content)


def _files(course: Course) -> Iterator[tuple[str, bytes]]:
    """Only what is named here goes in."""
    yield "README.md", (TEMPLATES / "handout_readme.md").read_bytes()
    for name in ("start.py", "pyproject.toml", "environment.yml"):
        yield name, (paths.PROJECT_FILES / name).read_bytes()
    for module in paths.code_files():
        if not module.is_relative_to(TEMPLATES.parent):
            yield module.relative_to(paths.ROOT).as_posix(), module.read_bytes()
    yield from release.lesson_files()
    for name, source in course.sources().items():
        files = release.released(source)
        files[source.name] = _marked_as_released(files[source.name])
        yield from ((f"notebooks/exercises/{name}/{file}", data) for file, data in files.items())
        yield f"notebooks/exercises/{paths.hints_of(source).name}", _first_hints(source)


def _marked_as_released(content: bytes) -> bytes:
    notebook = nbformat.reads(content.decode(), as_version=4)
    notebook.metadata.setdefault("mrcourse", {})["released"] = True
    return file_bytes(notebook)


def _first_hints(source: Path) -> bytes:
    """Explanations are left out too, since they give the answer away."""
    lines = []
    for name, task in read_hints(source).items():
        # These JSON values are valid TOML as well.
        values = (name, task["title"], task["hints"][: min(HINTS_GIVEN, len(task["hints"]) - 1)])
        lines.append(
            "[{}]\ntitle = {}\nhints = {}\n".format(
                *(json.dumps(v, ensure_ascii=False) for v in values)
            )
        )
    return "\n".join(lines).encode()
