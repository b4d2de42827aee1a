"""Call a learner's function, and turn whatever goes wrong into a finding."""

import sys
from collections.abc import Callable, Iterator
from multiprocessing.pool import IMapIterator
from types import FrameType
from typing import Any

from mrcourse.checks.inspection import causes_of_error
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import plain, same, show
from mrcourse.checks.verdict import NoCaseNeeded, Wrong
from mrcourse.engine import NotImportable
from mrcourse.engine.child import describe
from mrcourse.engine.worker_magic import is_learners

Function = Callable[..., Any]
# The course's functions that an answer may call. They fetch input, and solve no task.
HELPERS = {"read_partition", "stable_hash", "tokenize", "where_am_i"}
HELPER_MODULES = {"mrcourse.checks.assignments.safe_retries.disk"}
SOLVERS = ("workers.", "mrcourse.checks.", "mrcourse.engine.", "mrcourse.summary.")
WATCHED_CALLS = 5  # watching slows a call down, and the first few tell enough


class _StillRunning(BaseException):
    """Reading an iterator from a pool that has ended would wait for ever."""


class Answer:
    def __init__(self, function: Function, *, own_work: bool = True) -> None:
        """With `own_work`, handing the task to one of the course's functions is a mistake."""
        if not callable(function):
            raise NoCaseNeeded(
                f"The check needs a function, and was given a {type(function).__name__}.",
                rule="Pass the function itself, not a result of calling it.",
            )
        self.function = function
        self.name = getattr(function, "__name__", "your function")
        self._calls_to_watch = WATCHED_CALLS if own_work else 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._borrowed: list[str] = []
        try:
            return self._watched_call(args, kwargs)
        except NotImplementedError:
            raise NoCaseNeeded(
                f"`{self.name}` is not written yet.\n"
                "Delete its `raise NotImplementedError()`, write your code, and run that cell."
            ) from None
        except MemoryError:
            raise
        except NotImportable as error:
            raise NoCaseNeeded(str(error), reread=Section.WORKER_CELLS) from None
        except (Exception, SystemExit) as error:
            got = f"{describe(error)}\n{self._the_call(args)}"
            causes = causes_of_error(error)
            raise Wrong(f"`{self.name}` raised an error.", got=got, causes=causes) from None
        except _StillRunning:
            raise NoCaseNeeded(
                f"`{self.name}` returned before its results had arrived, and they never will.",
                causes=[
                    Cause("Put `list(…)` around `imap`, inside the `with` block.", Section.POOL)
                ],
            ) from None
        finally:
            self._refuse_borrowed_work()

    def leaving_inputs_alone(self, *args: Any) -> Any:
        before = plain(args)
        result = self(*args)
        if not same(before, plain(args)):
            raise NoCaseNeeded(
                f"`{self.name}` changed what it was given.",
                f"its arguments still to be {show(before)}",
                show(plain(args)),
                rule="The caller will use them again. Build a new value, or copy first.",
                reread=Section.PURITY,
            )
        return result

    def _watched_call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        earlier_profiler = sys.getprofile()
        self._calls_to_watch -= 1
        if self._calls_to_watch >= 0:
            sys.setprofile(self._note_course_calls)
        try:
            result = self.function(*args, **kwargs)
            if isinstance(result, IMapIterator):
                raise _StillRunning
            return list(result) if isinstance(result, Iterator) else result
        finally:
            sys.setprofile(earlier_profiler)

    def _the_call(self, args: tuple[Any, ...]) -> str:
        """Shown for reducers and merges, whose arguments the learner has never seen."""
        is_plain = all(isinstance(arg, int | float | str | tuple | list | None) for arg in args)
        if len(args) != 2 or not is_plain:
            return ""
        return f"called as {self.name}{show(plain(args))}"

    def _note_course_calls(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call" or frame.f_back is None or frame.f_code.co_name in HELPERS:
            return
        module, caller = (f.f_globals.get("__name__", "") for f in (frame, frame.f_back))
        by_learner = caller == __name__ != module or is_learners(caller)
        is_function = frame.f_code.co_name.isidentifier()  # not an import or a comprehension
        if (
            by_learner
            and is_function
            and module.startswith(SOLVERS)
            and module not in HELPER_MODULES
        ):
            self._borrowed.append(f"{module}.{frame.f_code.co_name}")

    def _refuse_borrowed_work(self) -> None:
        if self._borrowed:
            raise NoCaseNeeded(
                f"This answer leaves the work to the course's own `{self._borrowed[0]}`.",
                rule="The task is to write this step yourself. Of the course's functions, use "
                "only those that the task names.",
            )
