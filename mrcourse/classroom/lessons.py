"""A class's own lessons. Those that nobody has edited follow the course's updates."""

from contextlib import suppress
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom import stored
from mrcourse.classroom.course import Course
from mrcourse.errors import BadInput
from mrcourse.notebook_files import read_notebook

LESSONS = "lessons"
GIVEN = ".given.json"  # a digest of each file as the course gave it


def updated_lessons(course: Course) -> dict[str, Path]:
    """Bring in what the course has added or corrected, and list the class's lessons by name."""
    folder = course.root / LESSONS
    given = stored.load_cached(folder / GIVEN, dict) or {}
    for ours in (*paths.lessons(), *paths.reference_pages()):
        theirs, latest = folder / ours.name, _digest(ours)
        if given.get(ours.name) == latest:
            continue
        # One that was given and is gone has been deleted on purpose.
        if _digest(theirs) == given.get(ours.name) if theirs.exists() else ours.name not in given:
            paths.write_file(theirs, ours.read_bytes())
        if _digest(theirs) == latest:
            given[ours.name] = latest
    stored.save(folder / GIVEN, given)
    return {lesson.stem: lesson for lesson in paths.lessons(folder)}


def refuse_untitled(lesson: Path) -> None:
    """Refuse a lesson without the heading by which the course map shows it."""
    cells = read_notebook(lesson).cells
    if not cells or cells[0].cell_type != "markdown" or not cells[0].source.startswith("#"):
        raise BadInput(f"{lesson} must begin with a Markdown heading, such as `# 04. Partials`.")


def _digest(file: Path) -> str:
    """Hash only a lesson's cells, since running and saving it is no edit."""
    with suppress(BadInput):
        return stored.digest(repr([cell.source for cell in read_notebook(file).cells]).encode())
    return stored.digest_of(file)
