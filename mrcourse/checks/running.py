"""Run a check: on which seeds, and with what said at the end."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType
from typing import Any

from mrcourse.boundary.proxy import Proxy
from mrcourse.checks.answer import Answer
from mrcourse.checks.calling import finished
from mrcourse.checks.current import current, meanwhile
from mrcourse.checks.diagnosis import diagnosed
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure
from mrcourse.checks.output import capture_output

PUBLIC_SEED = 0


@dataclass
class Grading:
    """What a grader tells the checks. In a notebook, nothing."""

    seed: int = PUBLIC_SEED
    shared: Path | None = None


grading = Grading()


def private_seed() -> int:
    """Return the class's private seed while grading, and 0 in a notebook."""
    return grading.seed


def check(function: Callable[..., str]) -> Callable[..., None]:
    """Make a check of a function that raises `CheckFailed`, or returns what it has confirmed.

    A parameter annotated as `Answer` is given one. If there is a parameter `seed`, the function
    runs with 0, and then, while grading, with the class's private seed. The check itself returns
    nothing, because nbgrader would take a test cell's value for a score.
    """
    signature = inspect.signature(function, eval_str=True)

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> None:
        given = signature.bind_partial(*args, **kwargs).arguments
        # An iterator would be used up by the first seed.
        given = {name: v if isinstance(v, Proxy) else finished(v) for name, v in given.items()}
        answers = {
            name: Answer(value)
            for name, value in given.items()
            if signature.parameters[name].annotation is Answer
        }
        seeds = [{"seed": seed} for seed in dict.fromkeys([PUBLIC_SEED, private_seed()])]
        needs_seed = "seed" in signature.parameters and "seed" not in given
        try:
            with capture_output(), meanwhile(siblings=_siblings(function, answers)):
                for seed in seeds if needs_seed else [{}]:
                    confirmed = _run(functools.partial(function, **given | answers | seed))
        except CheckFailed as failure:
            raise _with_visible_cause(failure, list(answers.values())) from None
        print(f"Passed: {confirmed}")

    checked.is_check = True  # type: ignore[attr-defined]
    return checked


@contextmanager
def shared_folder() -> Iterator[Path]:
    """Yield a folder in which to write input files. An answer can read it, even in a sandbox."""
    with TemporaryDirectory("", "mrcourse-", grading.shared, ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o755)  # the answer may run as another user
        yield Path(folder)


def _siblings(function: Any, answers: dict[str, Answer]) -> list[Callable[[], object]]:
    """List the other checks of its module that take just these answers, ready to be called."""
    siblings: list[Callable[[], object]] = []
    for other in function.__globals__.values():
        if type(other) is FunctionType and hasattr(other, "is_check"):
            names, inner = inspect.signature(other).parameters.keys(), inspect.unwrap(other)
            if inner is not function and names - {"seed"} == answers.keys():
                seed = {"seed": PUBLIC_SEED} if "seed" in names else {}
                siblings.append(functools.partial(inner, **answers, **seed))
    return siblings


def _run(test: Callable[[], str]) -> str:
    if not current.is_explaining:
        return test()
    with meanwhile(test=test, answers={}):
        try:
            return test()
        except CheckFailed as failure:
            raise diagnosed(failure) from None


def _with_visible_cause(failure: CheckFailed, answers: list[Answer]) -> CheckFailed:
    """Add a cause that the code shows. Only a certain one replaces the check's own."""
    if isinstance(failure, InputIndependentFailure) or not current.is_explaining:
        return failure
    causes = [answer.visible_causes() for answer in answers]
    certain = next((certain for certain, _ in causes if certain), None)
    possible = next((possible for _, possible in causes if possible), None)
    failure = failure.revised(cause=certain)
    return failure if failure.finding.look_at else failure.completed(cause=possible)
