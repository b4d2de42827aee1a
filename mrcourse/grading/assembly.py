"""The cells to run: structure and tests from the source, answers from the learner."""

from collections import defaultdict

from nbformat import NotebookNode

from mrcourse.notebook_files import grade_id, is_answer


def assemble(source: NotebookNode, submitted: NotebookNode) -> list[NotebookNode]:
    """The source's cells in the source's order, with the learner's answers and added cells.

    So a test that was edited, moved or deleted still runs as written. A cell that the learner
    added, or copied, stays behind the course cell that it followed.
    """
    originals = {grade_id(cell): cell for cell in source.cells if grade_id(cell)}
    answers: dict[str | None, NotebookNode] = {}
    added: dict[str | None, list[NotebookNode]] = defaultdict(list)
    seen, previous = set(), None
    for cell in submitted.cells:
        name = grade_id(cell)
        if name in originals and name not in seen:
            seen.add(name)
            previous = name
            if is_answer(originals[name]):
                answers[name] = _as_learners(cell, name)
        else:
            added[previous].append(_as_learners(cell, None))
    cells = list(added[None])
    for name, original in originals.items():
        if not is_answer(original):
            cells.append(original)
        elif name in answers:
            cells.append(answers[name])
        cells += added[name]
    return cells


def _as_learners(cell: NotebookNode, answer_id: str | None) -> NotebookNode:
    """Only the text is taken: no mark that the learner's editor left can make it a test."""
    marks = {"nbgrader": {"grade_id": answer_id, "solution": True}} if answer_id else {}
    return NotebookNode(cell_type=cell.cell_type, source=cell.source, metadata=marks)
