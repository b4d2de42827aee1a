"""Small assignments, written as an instructor would."""

import nbformat
from nbformat import v4

from mrcourse import paths
from mrcourse.grading import bank
from mrcourse.grading.grader import Terms
from mrcourse.study.guides import source_of

EXAMPLE = paths.ROOT / "docs/example_assignment/longest_word/longest_word.ipynb"


def marked_cell(name, code, points=1):
    """A cell's kind follows from its name. With no name, it has no marks at all."""
    cell = (v4.new_markdown_cell if name.endswith("-prompt") else v4.new_code_cell)(code)
    is_test, is_answer = "-test" in name, name.endswith("-answer")
    marks = {"grade_id": name, "schema_version": 3, "task": False, "grade": is_test}
    marks |= {"solution": is_answer, "locked": not is_answer}
    if not name.startswith("unmarked"):
        cell.metadata["nbgrader"] = marks | ({"points": points} if is_test else {})
    return cell


def write_assignment(parent, cells, files=None, name="own"):
    for file, text in (files or {}).items():
        paths.write_file(parent / name / file, text.encode())
    notebook = v4.new_notebook(cells=[marked_cell(*cell) for cell in cells.items()])
    paths.write_file(source := parent / name / f"{name}.ipynb", nbformat.writes(notebook).encode())
    return source


def graded(grader, source, **answers):
    """Grade the solution, with other code for these tasks. `source` is a path or a stock name."""
    source = source_of(source) if isinstance(source, str) else source
    return grader.grade(Terms(source), bank.solved(source, answers))
