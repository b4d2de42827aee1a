"""Step through a small job. Radio buttons and a style sheet do it, so there is no script."""

from collections.abc import Iterator
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader

from mrcourse.engine import Trace
from mrcourse.engine.records.attempts import committed
from mrcourse.engine.records.log import MAX_STEPS, Step
from mrcourse.errors import BadInput

MAX_FRAMES = 150
_TEMPLATES = Environment(loader=PackageLoader("mrcourse.display"), autoescape=True)
_CALLED = {"map": "mapper", "combine": "combiner", "reduce": "reducer"}
_DONE = {"send": "address each pair to a reducer", "shuffle": "shuffle: gather the pairs by key"}


@dataclass(frozen=True)
class Frame:
    task: str
    action: str
    output: str
    state: dict[str, list[str]]  # what every task holds afterwards


@dataclass(frozen=True, repr=False)
class Stepper:
    frames: list[Frame]

    def __repr__(self) -> str:
        rows = [(f.task, f.action, f.output, "; ".join(f.state[f.task])) for f in self.frames]
        return "\n".join(map(" | ".join, [("task", "step", "output", "state"), *rows]))

    def _repr_html_(self) -> str:
        return _TEMPLATES.get_template("stepper.html").render(frames=self.frames)


def step_through(trace: Trace) -> Stepper:
    """Show every call in the committed attempts, with its output and the state afterwards."""
    frames = list(_frames(trace)) if trace.is_small else []
    if not trace.is_small or len(frames) > MAX_FRAMES:
        raise BadInput(
            f"This job is too large to step through. The limits are {MAX_STEPS} steps and "
            f"{MAX_STEPS} pairs in a task, and {MAX_FRAMES} steps in all. Give it fewer records."
        )
    return Stepper(frames)


def _frames(trace: Trace) -> Iterator[Frame]:
    attempts = committed(trace.attempts)
    state: dict[str, list[str]] = {attempt.task: [] for attempt in attempts}
    for attempt in attempts:
        for step in attempt.log.steps:
            if step.kind != "send" or trace.job.reducers > 1:  # one reducer leaves no choice
                state = state | {attempt.task: step.holding}
                yield Frame(attempt.task, _action(step), step.returned, state)


def _action(step: Step) -> str:
    return _DONE.get(step.kind) or f"{_CALLED[step.kind]}({step.given})"
