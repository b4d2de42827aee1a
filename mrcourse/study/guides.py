"""An assignment's hints, explanations and solutions."""

import textwrap
from pathlib import Path

from mrcourse import paths
from mrcourse.assignment_folder import read_hints
from mrcourse.errors import BadInput, suggestion
from mrcourse.notebook_files import (
    grade_id,
    is_answer,
    read_notebook,
    task_of,
    without_markers,
)

WIDTH = 92


def source_of(assignment: str) -> Path:
    sources = {source.stem: source for source in paths.exercise_sources()}
    name = Path(assignment).stem
    if name not in sources:
        raise BadInput(f"There is no assignment {assignment!r}. {suggestion(name, sources)}")
    return sources[name]


class Guide:
    def __init__(self, assignment: str) -> None:
        self._source = source_of(assignment)
        self.assignment = self._source.stem
        self.tasks = read_hints(self._source)

    def contents(self) -> str:
        if not self.tasks:
            return f"{self.assignment} comes with no hints."
        lines = [f"  {self.title(task)}" for task in self.tasks]
        return "\n".join([f"Name a task of {self.assignment}, or give its number:", *lines])

    def explains(self, task: str) -> bool:
        return "explanation" in self.tasks.get(task, {})

    def title(self, task: str) -> str:
        if task not in self.tasks:
            return task
        return f"Task {list(self.tasks).index(task) + 1} ({task}): {self.tasks[task]['title']}"

    def hint(self, task: str, level: int, command: str) -> str:
        """`command` spells how to ask again, with gaps for the assignment, task and level."""
        task = self._named(task)
        hints = list(filter(None, [*self.tasks[task]["hints"], self.tasks[task].get("giveaway")]))
        if not hints:
            raise BadInput(f"{self.title(task)} comes with no hints.")
        if level not in range(1, len(hints) + 1):
            raise BadInput(f"The hints of this task go from level 1 to level {len(hints)}.")
        text = f"{self.title(task)}\nHint {level} of {len(hints)}:\n{_wrapped(hints[level - 1])}"
        if level < len(hints):
            text += f"\nFor a stronger hint: {command.format(self.assignment, task, level + 1)}"
        return text

    def explanation(self, task: str) -> str:
        if not self.explains(self._named(task)):
            raise BadInput("A class handout has no solutions or explanations. Ask your instructor.")
        return _wrapped(self.tasks[self._named(task)]["explanation"])

    def solution(self, task: str) -> str:
        task = self._named(task)
        cells = [cell for cell in read_notebook(self._source).cells if is_answer(cell)]
        source = "\n\n".join(cell.source for cell in cells if task_of(grade_id(cell) or "") == task)
        return "\n\n".join([self.title(task), without_markers(source), self.explanation(task)])

    def _named(self, task: str) -> str:
        by_number = {str(number): name for number, name in enumerate(self.tasks, start=1)}
        name = by_number.get(task) or next((n for n in self.tasks if task.startswith(n)), task)
        if name not in self.tasks:
            raise BadInput(f"{self.assignment} has no task {task!r}. {self.contents()}")
        return name


def _wrapped(text: str) -> str:
    """Fill paragraphs, and leave indented code as it is."""
    blocks = text.strip("\n").split("\n\n")
    return "\n\n".join(b if b.startswith(" ") else textwrap.fill(b, WIDTH) for b in blocks)
