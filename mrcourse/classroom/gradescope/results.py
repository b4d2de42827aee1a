"""Build what Gradescope reads from results.json.

Students see `output` at once. So it holds nothing that comes of running their code, which could
print the class's private inputs.
"""

from typing import Any

from nbformat import NotebookNode

from mrcourse.classroom.gradescope.settings import Settings
from mrcourse.classroom.gradescope.upload import Upload
from mrcourse.grading.scoring import Grade, Verdict
from mrcourse.grading.submission import STUB, Cell
from mrcourse.grading.tasks import tasks_of
from mrcourse.notebook_files import task_of, with_titles

Results = dict[str, Any]
REVIEW = "For the instructor to review"
MOST_LISTED = 10  # files that are passed over
AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
WHEN = {
    "after_published": "Your points will be shown when grades are published.",
    "after_due_date": "Your points will be shown after the due date.",
    "visible": "",
}
UNWRITTEN = f"The answer was not written: it still has `{STUB}`."
DIED = "Python is also stopped when it needs more memory than Gradescope gives it."


def unfinished() -> Results:
    """Make the results that stand if the autograder itself fails."""
    text = (
        "The autograder did not finish, so this 0 is not your grade. Hand in your notebook again, "
        "and tell your instructor if the same happens."
    )
    return _results([text], score=0, extra_data={"review": ["the autograder did not finish"]})


def no_notebook(settings: Settings, upload: Upload) -> Results:
    name = settings.assignment
    lines = [f"Nothing was graded: there is no notebook of {name} that can be read."]
    lines += [*upload.passed_over[:MOST_LISTED], f"Save {name}.ipynb, and hand in that file."]
    return _results(lines, score=0)


def graded(
    settings: Settings, source: NotebookNode, upload: Upload, grades: dict[str, Grade]
) -> Results:
    """Make the results of the notebook that earns the most, as `class grade` would choose."""
    best = max(grades, key=lambda file: grades[file].score)
    titles = {name: task.title for name, task in tasks_of(source).items()}
    tests = [_test(verdict, titles[verdict.task]) for verdict in grades[best].tests]
    reasons = [with_titles(reason, titles) for reason in grades[best].review_reasons]
    if len(upload.notebooks) > 1:  # the written answer is to be marked in the same one
        reasons.append(f"of several notebooks, {best} counts")
    if upload.has_too_many or len(grades) < len(upload.notebooks):
        reasons.append("some notebooks were not graded")
    if reasons:
        tests.insert(0, _review(reasons))
    return _results(
        [*_receipt(settings, upload, titles), WHEN[settings.visibility]],
        tests=[test | {"visibility": settings.visibility} for test in tests],
        extra_data={"review": reasons},
    )


def _results(lines: list[str], **rest: Any) -> Results:
    return {"output": "\n".join(lines).strip(), "stdout_visibility": "hidden", **AS_TEXT, **rest}


def _receipt(settings: Settings, upload: Upload, titles: dict[str, str]) -> list[str]:
    lines = []
    for file, cells in upload.notebooks.items():
        lines.append(f"Received {file}, a notebook of {settings.assignment}.")
        if unwritten := [titles[task] for task in _tasks_with_stubs(cells) if task in titles]:
            lines.append(f"  It still has `{STUB}` in: {'; '.join(unwritten)}.")
    if len(upload.notebooks) > 1:
        lines.append("The one that earns the most points counts.")
    return lines + upload.passed_over[:MOST_LISTED]


def _tasks_with_stubs(cells: list[Cell]) -> list[str]:
    stubs = (cell for cell in cells if STUB in map(str.strip, cell.text.splitlines()))
    return list(dict.fromkeys(task_of(cell.name or "") for cell in stubs))


def _test(verdict: Verdict, title: str) -> Results:
    output = UNWRITTEN if verdict.is_unwritten else str(verdict.finding or "")
    return {
        "name": f"{title}: {verdict.test}",
        "score": 0 if verdict.finding else verdict.points,
        "max_score": verdict.points,
        "status": "failed" if verdict.finding else "passed",
        "output": f"{output}\n{DIED}" if output.startswith("KernelDied") else output,
    }


def _review(reasons: list[str]) -> Results:
    """Make the review a visible test, since a hidden one would hide the total for good."""
    text = "\n".join(["These points may change:", *(f"- {reason}" for reason in reasons)])
    return {"name": REVIEW, "score": 0, "max_score": 0, "status": "failed", "output": text}
