"""Explain a cell's error where a traceback would not: a failed check, or a cell run too early.

This imports none of `workers`, since the learner's copy of them may be what is broken.
"""

import re
import traceback
from pathlib import Path

from IPython.core.error import UsageError

from mrcourse.finding import Finding
from mrcourse.grading.names import names_in
from mrcourse.notebook_files import task_of
from mrcourse.study import layout, running_notebook
from mrcourse.study.guides import Guide
from mrcourse.study.location import changed_workers, is_workspace

FORGETS = "Python forgets every name when its kernel starts, even if the old outputs still show."


def advise(
    error: BaseException, code: str, names: dict[str, object], worked_before: bool
) -> str | None:
    """Show what helps. Returns the line that takes the traceback's place, if one should."""
    guide, folder = running_notebook.guide(), running_notebook.notebook_folder()
    cell = running_notebook.cell_name(guide, code)
    if isinstance(finding := getattr(error, "finding", None), Finding):
        hints = guide.hints(task_of(cell)) if guide else []
        layout.show(str(finding), "failed.html", finding=finding, hints=hints, folder=folder)
        return "CheckFailed: " + finding.headline.partition("\n")[0]
    if isinstance(error, KeyboardInterrupt) and cell:
        return _interrupted(error, names)
    if isinstance(error, UsageError) and "`%%worker` not found" in str(error):
        return f"Run this notebook's first code cell, which provides %%worker. {FORGETS}"
    name = error.name if isinstance(error, NameError) else None
    if name and name not in names and (line := _undefined(name, code, guide)):
        return line
    text = "".join(traceback.format_exception(error))  # with the frames of other processes
    if guide and (stub := _unwritten(text)):
        return f"{stub} is not written yet. Do its task, run its cell, and then run this one."
    if worker := _changed_worker(text, folder.parent):
        print(
            f"You have changed workers/{worker}. If that is the cause, mend it or restore it in "
            "the course map, and then restart the kernel."
        )
    elif isinstance(error, KeyboardInterrupt):
        return None
    elif cell.endswith("-demo") and not cell.startswith("score"):
        print("This cell shows your answers at work, for no points. Pass the tests above it first.")
    elif worked_before and not guide:
        print(
            "This cell worked earlier, so something that it uses has been changed or stopped.\n"
            "Run > Run All Above Selected Cell makes all of that afresh."
        )
    return None


def _interrupted(error: BaseException, names: dict[str, object]) -> str:
    """Name the learner's own line, which a traceback would bury under the checker's."""
    frames = traceback.extract_tb(error.__traceback__)
    files = {getattr(getattr(v, "__code__", None), "co_filename", "") for v in names.values()}
    own = [f for f in frames if f.name in names and f.filename in files]
    if not own:
        return "Stopped."
    return (
        f"Stopped in `{own[-1].name}`, at line {own[-1].lineno}: {own[-1].line}\n"
        "If it ran for long, look there for a loop that never ends."
    )


def _undefined(name: str, code: str, guide: Guide | None) -> str | None:
    saved = running_notebook.saved_cells()
    if name in names_in(code).bound or not saved:
        return None
    said = f"NameError: `{name}` is not defined yet."
    binding = [cell for cell in saved if name in names_in(cell.text).bound]
    defining = next((cell for cell in binding if cell.kind == "code"), None)
    tasks = [task for task in guide.outline.values() if name in task.defines] if guide else []
    if binding and not defining:
        return f"{said} Its cell is Markdown. Select it, choose Code in the toolbar, and run it."
    if tasks and defining:
        return f'{said} Run your answer to "{tasks[0].title}", and then this cell.\n{FORGETS}'
    if tasks:
        return (
            f'{said} Your answer to "{tasks[0].title}" must define it, and run without an error.\n'
            "If its starting code is lost, the course map can restore that task alone."
        )
    if defining and guide and defining == next(cell for cell in saved if cell.kind == "code"):
        return f"{said} Run the first code cell, and then your answers' cells.\n{FORGETS}"
    if defining:
        first_line = defining.text.strip().partition("\n")[0]
        all_above = "" if guide else "\nRun > Run All Above Selected Cell runs all that are above."
        return f"{said} Run the cell that begins `{first_line}`.{all_above}\n{FORGETS}"
    if any(name in names_in(cell.text).bound for cell in running_notebook.lessons_own_cells()):
        return (
            f"{said} The lesson's cell that defined it is gone, or has a syntax error. Try Edit > "
            "Undo Cell Operation, or restore the lesson in the course map."
        )
    return None


def _unwritten(trace: str) -> str | None:
    if function := re.search(r", in (\w+)\n\s*raise NotImplementedError\(\)", trace):
        return f"`{function[1]}`"
    return "An answer" if "raise NotImplementedError()" in trace else None


def _changed_worker(trace: str, root: Path) -> str | None:
    """Name a changed worker in the traceback, or any if a pool hung, as it does on a broken one."""
    changed = changed_workers(root) if is_workspace(root) else []
    is_hung = trace.endswith("KeyboardInterrupt\n")
    return next(
        (name for name in changed if is_hung or str(root / "workers" / name) in trace), None
    )
