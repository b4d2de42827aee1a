"""The files that a learner is given: lessons without outputs, exercises without solutions."""

from collections.abc import Iterator
from pathlib import Path

from mrcourse import paths
from mrcourse.release import released, without_outputs
from mrcourse.study.location import exercise_path


def student_files() -> Iterator[tuple[str, bytes]]:
    """Each file's path within a workspace, and its content."""
    for lesson in paths.lessons():
        yield f"notebooks/{lesson.name}", without_outputs(lesson)
    for page in paths.reference_pages():
        yield f"notebooks/{page.name}", page.read_bytes()
    for source in paths.exercise_sources():
        for name, content in released(source).items():
            yield (Path(exercise_path(source.stem)).parent / name).as_posix(), content
    for module in sorted(paths.WORKERS.glob("*.py")):
        yield f"workers/{module.name}", module.read_bytes()
