"""An assignment's hints, explanations and solutions."""

import re
import textwrap
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from mrcourse import paths
from mrcourse.assignment_folder import SOLUTIONS, read_hints, read_toml
from mrcourse.errors import BadInput, suggestion
from mrcourse.grading.tasks import rubric_of, tasks_of
from mrcourse.notebook_files import (
    grade_id,
    is_answer,
    model_answers,
    read_notebook,
    task_of,
    with_titles,
)

WIDTH = 92
NOT_YET = (
    "This handout has no solutions or explanations for this assignment. Your instructor may "
    "release them after its due date."
)


class NotHandedOut(BadInput):
    pass


def source_of(assignment: str) -> Path:
    sources = {source.stem: source for source in paths.exercise_sources()}
    name = Path(assignment).stem
    if name not in sources and paths.IS_HANDOUT:
        choice = suggestion(name, sources) if sources else "It has lessons only, so far."
        raise NotHandedOut(f"Your handout has no assignment {assignment!r} yet. {choice}")
    if name not in sources:
        raise BadInput(f"There is no assignment {assignment!r}. {suggestion(name, sources)}")
    return sources[name]


class Guide:
    def __init__(self, assignment: str) -> None:
        source = source_of(assignment)
        self.assignment, self.notebook = source.stem, read_notebook(source)
        self.outline = tasks_of(self.notebook)
        self._model_answers = _model_answers(source, self.notebook)
        self.has_solutions = bool(self._model_answers)
        self.tasks: dict[str, Any] = {
            name: {"title": re.sub(r"^Task \d+\. ", "", task.title), "hints": []}
            for name, task in self.outline.items()
        } | read_hints(source)

    def contents(self) -> str:
        lines = [f"  {self.title(task)}" for task in self.tasks]
        return "\n".join([f"Name a task of {self.assignment}, or give its number:", *lines])

    def hints(self, task: str) -> list[str]:
        entry = self.tasks.get(task, {})
        return list(filter(None, [*entry.get("hints", ()), entry.get("giveaway")]))

    def explains(self, task: str) -> bool:
        return "explanation" in self.tasks.get(task, {})

    def title(self, task: str) -> str:
        if task not in self.tasks:
            return task
        return f"Task {list(self.tasks).index(task) + 1} ({task}): {self.tasks[task]['title']}"

    def with_titles(self, sentence: str) -> str:
        return with_titles(sentence, {name: task.title for name, task in self.outline.items()})

    def hint(self, task: str, level: int, command: str) -> str:
        """Return a hint. `command` asks for the next, with gaps for assignment, task and level."""
        task = self.named(task)
        hints = self.hints(task)
        if not hints:
            raise BadInput(f"{self.title(task)} comes with no hints.")
        if level not in range(1, len(hints) + 1):
            raise BadInput(f"The hints of this task go from level 1 to level {len(hints)}.")
        text = f"{self.title(task)}\nHint {level} of {len(hints)}:\n{_wrapped(hints[level - 1])}"
        if level < len(hints):
            text += f"\nFor a stronger hint: {command.format(self.assignment, task, level + 1)}"
        return text

    def explanation(self, task: str) -> str:
        if not self.explains(self.named(task)):
            raise BadInput("This task has no explanation." if self.has_solutions else NOT_YET)
        return _wrapped(self.tasks[self.named(task)]["explanation"])

    def solution(self, task: str) -> str:
        task = self.named(task)
        if not self.has_solutions:
            raise BadInput(NOT_YET)
        explanation = [self.explanation(task)] if self.explains(task) else []
        return "\n\n".join([self.title(task), self.model_answer(task), *explanation])

    def model_answer(self, task: str) -> str:
        return self._model_answers.get(task, "")

    def rubric(self, task: str) -> list[str]:
        """List what earns each point of a written answer. Where that is not listed, number them."""
        points = sum(cell.metadata.nbgrader.get("points", 0) for cell in self._answers(task))
        items = rubric_of(self.outline[task].question)
        return items if len(items) == points else [f"point {n + 1}" for n in range(int(points))]

    def named(self, task: str) -> str:
        """Find a task by its number, its name, or the name of a function such as `price_map`."""
        by_number = {str(number): name for number, name in enumerate(self.tasks, start=1)}
        prefixes = [name for name in self.tasks if task.startswith(name)]
        if name := by_number.get(task) or max(prefixes, key=len, default=None):
            return name
        raise BadInput(f"{self.assignment} has no task {task!r}. {self.contents()}")

    def _answers(self, task: str) -> list[NotebookNode]:
        answers = filter(is_answer, self.notebook.cells)
        return [cell for cell in answers if task_of(grade_id(cell) or "") == task]


def _model_answers(source: Path, notebook: NotebookNode) -> dict[str, str]:
    if not paths.is_released(source):
        return model_answers(notebook)
    are_out = paths.our_metadata(source).get("with_solutions")
    return read_toml(source.parent / SOLUTIONS).get("answers", {}) if are_out else {}


def _wrapped(text: str) -> str:
    """Fill paragraphs, and leave indented code as it is."""
    blocks = text.strip("\n").split("\n\n")
    return "\n\n".join(b if b.startswith(" ") else textwrap.fill(b, WIDTH) for b in blocks)
