"""Keep the gradebook's list of an assignment's cells in step with its source.

nbgrader's own `SaveCells` refuses to add or remove a cell once there are submissions.
"""

import json
from typing import Any

from nbgrader import api, utils

from mrcourse.classroom.publishing import Assignment


def points_in(book: api.Gradebook, name: str) -> dict[str, float]:
    """Give what each cell is worth in the gradebook, which may be behind the source."""
    try:
        notebook = book.find_notebook(name, name)
    except api.MissingEntry:
        return {}
    return {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}


def save_cells(book: api.Gradebook, assignment: Assignment) -> None:
    """Add the new cells, and correct the others."""
    name = assignment.name
    try:
        notebook = book.find_notebook(name, name)
    except api.MissingEntry:
        book.update_or_create_assignment(name)
        kernel = json.dumps(assignment.outline.metadata.get("kernelspec", {}))
        notebook = book.add_notebook(name, name, kernelspec=kernel)
    for kind, wanted in _wanted(assignment).items():
        known = {cell.name: cell for cell in book.db.query(kind).filter_by(notebook=notebook)}
        for cell_name, columns in wanted.items():
            cell = known.get(cell_name) or kind(name=cell_name, notebook_id=notebook.id)
            for column, value in columns.items():
                setattr(cell, column, value)
            book.db.add(cell)
    book.db.commit()


def drop_old_cells(book: api.Gradebook, assignment: Assignment) -> None:
    """Remove the cells that have left the source. Their marks must be on our record by now."""
    notebook = book.find_notebook(assignment.name, assignment.name)
    for kind, wanted in _wanted(assignment).items():
        for cell in book.db.query(kind).filter_by(notebook=notebook).all():
            if cell.name not in wanted:
                book.db.query(api.Grade).filter_by(cell_id=cell.id).delete()
                book.db.query(api.Comment).filter_by(cell_id=cell.id).delete()
                book.db.delete(cell)
    book.db.commit()


def _wanted(assignment: Assignment) -> dict[Any, dict[str, dict[str, Any]]]:
    """List the columns of each cell, by the kind of row that nbgrader keeps for it."""
    wanted: dict[Any, dict[str, dict[str, Any]]] = {
        kind: {} for kind in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)
    }
    for name, cell in assignment.cells.items():
        if name in assignment.points:
            kind = api.TaskCell if utils.is_task(cell) else api.GradeCell
            wanted[kind][name] = {"max_score": assignment.points[name], "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            wanted[api.SolutionCell][name] = {}
        wanted[api.SourceCell][name] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": cell.metadata.nbgrader.get("checksum"),
        }
    return wanted
