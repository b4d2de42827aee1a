"""Call a learner's function, wherever it is, and turn whatever goes wrong into a finding."""

import copy
from collections.abc import Iterable
from typing import Any

from mrcourse.boundary.link import Lent, Link, LocalLink
from mrcourse.boundary.proxy import Proxy
from mrcourse.boundary.raised import Raised
from mrcourse.boundary.stand_ins import type_name
from mrcourse.checks import calling, inspection
from mrcourse.checks.calling import Function
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.values import plain, same, show

Calls = Iterable[tuple[Any, ...]]
WATCHED_CALLS = 5  # watching slows a call down, and the first few tell enough


class Answer:
    """Its results are plain data, and the same in a notebook as in a grader."""

    def __init__(self, function: Any, *, own_work: bool = True) -> None:
        """With `own_work`, handing the task to one of the course's functions is a mistake."""
        function = function.function if isinstance(function, Answer) else function
        if not callable(function):
            raise InputIndependentFailure(
                f"The check needs a function, and was given a {type_name(function)}.",
                rule="Pass the function itself, not a result of calling it.",
            )
        self.function: Any = function
        # In its own process, a method or a `partial` must be called itself, and not a copy of it.
        self.as_argument = function if isinstance(function, Proxy) else Lent(function)
        if isinstance(function, Proxy):
            self.link: Link = function.remote_link()
            self.name: str = function.remote_reference().text
        else:
            self.link, self.name = LocalLink(), getattr(function, "__name__", "your function")
        self.result_is_used = True
        self._calls_to_watch = WATCHED_CALLS if own_work else 0
        self._twin: Answer | None = None
        self._last_arguments: tuple[Any, ...] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs:
            return self.through(calling.call_with_keywords, kwargs, *args)
        return self.each([args])[0]

    def each(self, calls: Calls) -> list[Any]:
        """Make many calls with one message, which is much faster than one by one."""
        return self._batch(calling.call, [call + self._last_arguments for call in calls])

    def map(self, values: Iterable[Any]) -> list[Any]:
        return self.each((value,) for value in values)

    def through(self, helper: Function, *args: Any) -> Any:
        """Run `helper(function, *args)` beside the answer. What it reports is self-reported."""
        return self._batch(calling.call_through, [(helper, *args)])[0]

    def each_with_inputs(self, calls: Calls) -> list[tuple[Any, Any]]:
        """Return each call's result, and its arguments as it left them."""
        return self._batch(calling.call_and_show_inputs, list(calls))

    def leaving_inputs_alone(self, *args: Any) -> Any:
        before = plain(args)
        [(result, after)] = self.each_with_inputs([args])
        if not same(before, plain(after)):
            raise InputIndependentFailure(
                f"`{self.name}` changed what it was given.",
                f"its arguments still to be {show(before)}",
                show(plain(after)),
                rule="The caller will use them again. Build a new value, or copy first.",
                section=Section.PURITY,
            )
        return result

    def given(self, *last_arguments: Any) -> "Answer":
        """Return an answer that gets these after the arguments of each call."""
        answer = copy.copy(self)
        answer._last_arguments = last_arguments
        return answer

    def elsewhere(self) -> "Answer":
        """Return this answer in a second process, where nothing kept in variables can help it."""
        self._twin = self._twin or Answer(self.link.twin_of(self.function), own_work=False)
        return self._twin.given(*self._last_arguments)

    def visible_causes(self) -> tuple[Mistake | None, Mistake | None]:
        """Read the answer's code for a certain cause of failure, and for a possible one."""
        reply = self.link.call(inspection.visible_causes, [(self.as_argument, self.result_is_used)])
        found = reply.results[0] if reply.results else None
        match found:
            case (str(certain), str(possible), str(section)):
                guess = Mistake(possible[:500], section=section[:100]) if possible else None
                return Mistake(certain[:500]) if certain else None, guess
        return None, None

    def _batch(self, how: Function, calls: list[tuple[Any, ...]]) -> list[Any]:
        if not calls:
            return []
        watched, self._calls_to_watch = self._calls_to_watch, self._calls_to_watch - len(calls)
        orders = [(self.as_argument, n < watched, call) for n, call in enumerate(calls)]
        results, raised = self.link.call(how, orders)
        if raised:
            shown = () if how is calling.call_through else calls[len(results)]
            raise self._failure(raised, shown)
        return results

    def _failure(self, raised: Raised, args: tuple[Any, ...]) -> CheckFailed:
        match raised.kind:
            case "NotImplementedError":
                return InputIndependentFailure(
                    f"`{self.name}` is not written yet.\n"
                    "Delete its `raise NotImplementedError()`, write your code, and run that cell."
                )
            case "NotImportable":
                return InputIndependentFailure(raised.message, section=Section.WORKER_CELLS)
            case "StillRunning":
                return InputIndependentFailure(
                    f"`{self.name}` returned before its results had arrived, and they never will.",
                    cause=_LAZY_POOL,
                )
            case "BorrowedWork":
                return InputIndependentFailure(
                    f"This answer leaves the work to the course's own `{raised.message}`.",
                    rule="The task is to write this step yourself. Of the course's functions, use "
                    "only those that the task names.",
                )
        cause = inspection.cause_of_error(str(raised))
        return CheckFailed(
            f"`{self.name}` raised an error.",
            got=f"{raised.description}\n{self._the_call(args)}",
            cause=Mistake(cause) if cause else None,
        )

    def _the_call(self, args: tuple[Any, ...]) -> str:
        """Show it for reducers and merges, whose arguments the learner has never seen."""
        is_plain = all(isinstance(arg, int | float | str | tuple | list | None) for arg in args)
        if len(args) != 2 or not is_plain:
            return ""
        return f"called as {self.name}{show(plain(args))}"


_LAZY_POOL = Mistake("Put `list(…)` around `imap`, inside the `with` block.", section=Section.POOL)
