"""Call a learner's function, wherever it is, and turn whatever goes wrong into a finding."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mrcourse.boundary.child import Stopped
from mrcourse.boundary.link import Lent, Link, LocalLink, Reply
from mrcourse.boundary.proxy import Proxy
from mrcourse.boundary.raised import Raised
from mrcourse.boundary.stand_ins import type_name
from mrcourse.checks import calling, inspection
from mrcourse.checks.calling import Function
from mrcourse.checks.current import current
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.runs import Call
from mrcourse.checks.values import plain, same, show
from mrcourse.engine import increment

Calls = Iterable[tuple[Any, ...]]
WATCHED_CALLS = 5  # watching slows a call down, and the first few tell enough


class Answer:
    """A learner's function. Its results are plain data, the same in a notebook as in a grader."""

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
        self.role = ""  # in a job
        self.is_reference = False  # it says what is right, and so is never blamed
        self.is_editable = True  # small changes to its code may be tried
        self._calls_to_watch = WATCHED_CALLS if own_work else 0
        self._twin: Answer | None = None
        self._last_arguments: tuple[Any, ...] = ()
        self._is_counting = False

    @classmethod
    def in_role(cls, role: str, function: Any) -> "Answer":
        """Wrap any function, even the course's own. A lambda goes by the name of its role."""
        answer = cls(function, own_work=False)
        answer.name = role if answer.name == "<lambda>" else answer.name
        return answer

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not kwargs:
            return self.each([args])[0]
        return self._batch(calling.call_with_keywords, [(kwargs, *args)])[0]

    def each(self, calls: Calls) -> list[Any]:
        """Make many calls with one message, which is much faster than one by one."""
        calls = [call + self._last_arguments for call in calls]
        if not self._is_counting:
            return self._batch(calling.call, calls)
        return [self._counted(reply) for reply in self._batch(calling.call_and_count, calls)]

    def map(self, values: Iterable[Any]) -> list[Any]:
        return self.each((value,) for value in values)

    def through(self, helper: Function, *args: Any) -> Any:
        """Run `helper(function, *args)` beside the answer. What it reports is self-reported."""
        self.is_editable = False  # a helper may start processes, or take long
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

    def counting(self) -> "Answer":
        """Return an answer whose calls of `increment` reach the job that it runs in."""
        answer = copy.copy(self)
        answer._is_counting = True
        return answer

    def elsewhere(self) -> "Answer":
        """Return this answer in a second process, where nothing kept in variables can help it."""
        if current.is_edited:
            return self
        self._twin = self._twin or Answer(self.link.twin_of(self.function), own_work=False)
        twin = self._twin.given(*self._last_arguments)
        return twin.counting() if self._is_counting else twin

    def visible_causes(self) -> tuple[Mistake | None, Mistake | None]:
        """Read the answer's code for a certain cause of failure, and for a possible one."""
        found: list[Any] = []
        with suppress(Stopped):  # by an experiment, which must not cost the finding
            order = (self.as_argument, self.result_is_used)
            found = self.link.call(inspection.visible_causes, [order]).results
        match found:
            case [(str(certain), str(possible), str(section))]:
                guess = Mistake(possible[:500], section=section[:100]) if possible else None
                return Mistake(certain[:500]) if certain else None, guess
        return None, None

    def _counted(self, reply: Any) -> Any:
        """Add one call's counts to the running attempt, and return its result."""
        try:
            result, counts = reply
            for name, amount in plain(counts):
                increment(name, 0 + amount)  # an empty Counter would take text without a word
        except (TypeError, ValueError):
            raise CheckFailed(f"`{self.name}` must give `increment` a name and a number.") from None
        return result

    def _batch(self, how: Function, calls: list[tuple[Any, ...]]) -> list[Any]:
        if not calls:
            return []
        watched, self._calls_to_watch = self._calls_to_watch, self._calls_to_watch - len(calls)
        orders = [(self.as_argument, n < watched, call) for n, call in enumerate(calls)]
        reply = self.link.call(how, orders)
        is_recorded = current.calls is not None and not self.is_reference
        made = self._calls_made(how, calls, reply) if reply.raised or is_recorded else []
        if not self.is_reference:
            current.answers.setdefault(self.name, self)
        if current.calls is not None and is_recorded:
            current.calls += made
        if reply.raised:
            raise self._failure(reply.raised, made[-1] if made else None)
        return reply.results

    def _calls_made(self, how: Function, calls: list[tuple[Any, ...]], reply: Reply) -> list[Call]:
        """Pair each call with its result. The last may have raised an error instead."""
        if how is calling.call_through:  # a helper makes its calls out of our sight
            return []
        made = [self._as_call(how, *pair) for pair in zip(calls, reply.results, strict=False)]
        if reply.raised:
            failed = self._as_call(how, calls[len(made)], None)
            made.append(replace(failed, error=reply.raised.kind))
        # What was lent has changed since, so such a call can neither be shown nor made again.
        return [call for call in made if not any(type(arg) is Lent for arg in call.args)]

    def _as_call(self, how: Function, args: tuple[Any, ...], result: Any) -> Call:
        if how is calling.call_with_keywords:
            return Call(self, args[1:], args[0], result)
        if how in (calling.call_and_show_inputs, calling.call_and_count):  # which return a pair
            result = result[0] if type(result) is tuple and result else None
        return Call(self, args, {}, result)

    def _failure(self, raised: Raised, call: Call | None) -> CheckFailed:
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
            got=raised.description,
            cause=Mistake(cause) if cause else None,
            call=call,
        )


_LAZY_POOL = Mistake("Put `list(…)` around `imap`, inside the `with` block.", section=Section.POOL)
