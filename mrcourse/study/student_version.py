"""The files that a learner is given: lessons without outputs, exercises without solutions."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbgrader import preprocessors

from mrcourse import paths
from mrcourse.study.location import exercise_path

# nbgrader's own steps for `generate_assignment`, without those that need a gradebook.
EXERCISE_STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
    preprocessors.CheckCellMetadata,
)


def student_files() -> Iterator[tuple[str, bytes]]:
    """Each file's path within a workspace, and its content."""
    for lesson in paths.lessons():
        yield f"notebooks/{lesson.name}", _processed(lesson, preprocessors.ClearOutput)
    for source in paths.exercise_sources():
        yield exercise_path(source.stem), _processed(source, *EXERCISE_STEPS)
    for module in sorted(paths.WORKERS.glob("*.py")):
        yield f"workers/{module.name}", module.read_bytes()


def _processed(path: Path, *steps: type) -> bytes:
    notebook = nbformat.read(path, as_version=4)
    for step in steps:
        notebook, _ = step().preprocess(notebook, {})
    return (nbformat.writes(notebook) + "\n").encode()
