"""Make a class folder, and keep its gradebook in step with its sources."""

import json
import secrets
from pathlib import Path

from nbgrader.preprocessors import SaveCells

from mrcourse import paths, release
from mrcourse.classroom.course import CONFIG, FORMAT, MARK, Course, digest_of
from mrcourse.errors import BadInput

PUBLIC_SEED = b"seed=2004"
TEMPLATES = Path(__file__).parent / "templates"


def new_course(folder: Path) -> Course:
    root = folder.expanduser().resolve()
    if root.exists() and any(root.iterdir()):
        raise BadInput(f"{root} is not empty. Name a new folder, so that nothing is overwritten.")
    if any(map(paths.is_released, paths.exercise_sources())):
        raise BadInput(
            "This is a handout, which has no solutions. Make a class from the full course."
        )
    private_seed = b"seed=%d" % (10**11 + secrets.randbelow(9 * 10**11))
    for source in paths.exercise_sources():
        content = source.read_bytes().replace(PUBLIC_SEED, private_seed)
        paths.write_file(root / "source" / source.stem / source.name, content)
        paths.write_file(
            paths.hints_of(root / "source" / source.stem / source.name),
            paths.hints_of(source).read_bytes(),
        )
    (root / "submitted").mkdir()
    paths.write_file(root / CONFIG, (TEMPLATES / f"{CONFIG}.txt").read_bytes())
    paths.write_file(root / MARK, json.dumps({"format": FORMAT}).encode())
    course = Course.open(root)
    publish_all(course)
    return course


def publish_all(course: Course) -> None:
    for source in course.sources().values():
        publish(course, source)


def publish(course: Course, source: Path) -> None:
    """What `nbgrader generate_assignment` does, with our checks, if the source has changed."""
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
    for file, content in files.items():
        paths.write_file(course.folder("release", ".", name) / file, content)
    paths.write_file(stamp, digest)


def source_digest(source: Path) -> str:
    return digest_of(source, *paths.files_beside(source))
