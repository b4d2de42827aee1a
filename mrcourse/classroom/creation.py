"""Make a class folder, and keep its gradebook in step with its sources."""

import fnmatch
import json
import shutil
from collections.abc import Callable
from pathlib import Path

from nbgrader.preprocessors import SaveCells
from traitlets.config import Config

from mrcourse import paths, release
from mrcourse.assignment_folder import BANK, HINTS, PRIVATE, files_in, is_litter
from mrcourse.classroom.course import Course, digest_of
from mrcourse.classroom.migration import CONFIG, upgrade
from mrcourse.errors import BadInput

TEMPLATES = Path(__file__).parent / "templates"


def new_course(folder: Path) -> Course:
    root = folder.expanduser().resolve()
    if root.exists() and any(root.iterdir()):
        raise BadInput(f"{root} is not empty. Name a new folder, so that nothing is overwritten.")
    if any(map(paths.is_released, paths.exercise_sources())):
        raise BadInput(
            "This is a handout, which has no solutions. Make a class from the full course."
        )
    for source in paths.exercise_sources():
        for file in files_in(source.parent):
            paths.write_file(root / "source" / file.relative_to(paths.EXERCISES), file.read_bytes())
    (root / "submitted").mkdir()
    paths.write_file(root / CONFIG, (TEMPLATES / f"{CONFIG}.txt").read_bytes())
    upgrade(root, sources=[])
    course = Course.open(root)
    publish_all(course)
    return course


def publish_all(course: Course) -> None:
    for source in course.sources().values():
        publish(course, source)


def publish(course: Course, source: Path) -> None:
    """Do what `nbgrader generate_assignment` does, with our checks, if the source has changed."""
    name, stamp = source.stem, course.note_file("published", ".", source.stem)
    digest = json.dumps(source_digest(source)).encode()
    with course.gradebook() as book:
        known = name in (assignment.name for assignment in book.assignments)
        if known and stamp.is_file() and stamp.read_bytes() == digest:
            return
        files = release.released(source)
        book.update_or_create_assignment(name)
    where = {"notebook": name, "assignment": name, "db_url": course.db_url}
    release.processed(source, *release.STEPS_BEFORE_SAVING, SaveCells, nbgrader=where)
    _write_release(course, source, files)
    paths.write_file(stamp, digest)


def release_hook(config: Config) -> Callable[..., None]:
    """Make the function that nbgrader calls when it has released an assignment in its own way."""

    def release_again(assignment: str, **_: object) -> None:
        course = Course(config)
        for name in fnmatch.filter(course.sources(), assignment):
            shutil.rmtree(course.folder("release", ".", name))  # first, as ours may be refused
            _write_release(course, course.source(name), release.released(course.source(name)))

    return release_again


def source_digest(source: Path) -> str:
    """Hash all that can change a grade, which hints and the bank cannot."""
    folder = source.parent
    skipped = {source, folder / HINTS, folder / BANK, folder / PRIVATE}
    others = (path for path in sorted(folder.rglob("*")) if path not in skipped)
    return digest_of(source, *(p for p in others if not is_litter(p.relative_to(folder))))


def _write_release(course: Course, source: Path, files: dict[str, bytes]) -> None:
    folder = course.folder("release", ".", source.stem)
    shutil.rmtree(folder, ignore_errors=True)  # a file may have been taken off the list
    for name, content in (files | release.checks_of(source)).items():
        paths.write_file(folder / name, content)
