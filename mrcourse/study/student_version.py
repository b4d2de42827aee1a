"""The files that a learner is given: lessons without outputs, exercises without solutions."""

from collections.abc import Iterator
from pathlib import Path

from mrcourse import paths
from mrcourse.release import lesson_files, released
from mrcourse.study.location import exercise_path


def student_files() -> Iterator[tuple[str, bytes]]:
    """Yield each file's path within a workspace, and its content."""
    yield from lesson_files()
    for source in paths.exercise_sources():
        for name, content in released(source).items():
            yield (Path(exercise_path(source.stem)).parent / name).as_posix(), content
    for module in sorted(paths.WORKERS.glob("*.py")):
        yield f"workers/{module.name}", module.read_bytes()
