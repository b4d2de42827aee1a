"""Check that a function gives the same answer in every process, whatever came before it."""

import os
from typing import Any
from unittest.mock import patch

from mrcourse.checks.answer import Function
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.values import plain, same, show
from mrcourse.checks.verdict import NoCaseNeeded, Wrong
from mrcourse.engine import NotImportable, SpawnPool, WorkerError
from mrcourse.engine.probe import results_of

Calls = list[tuple[Any, ...]]


def verify_same_everywhere(function: Function, calls: Calls, reread: Section) -> None:
    """Make the calls in three processes: twice over, backwards, and with other hashes."""
    twice = _in_a_new_process(function, calls * 2, hash_seed=1)
    first = twice[: len(calls)]
    for results, where, cause in (
        (twice[len(calls) :], "later", _BY_HISTORY),
        (_in_a_new_process(function, calls[::-1], 1)[::-1], "after other calls", _BY_HISTORY),
        (_in_a_new_process(function, calls, 2), "in another process", _BY_PROCESS),
    ):
        for call, one, other in zip(calls, first, results, strict=True):
            if not same(one, other):
                raise Wrong(
                    f"`{function.__name__}` gave two different answers for {show(call[0])}.",
                    got=f"{show(one)} at first, and {show(other)} {where}",
                    rule="Any task may run on any machine, and more than once.",
                    causes=[Cause(cause, reread)],
                )


_BY_HISTORY = "It uses `random`, the clock, or a variable that outlives the call."
_BY_PROCESS = "Python's `hash` of text differs from process to process. Use `stable_hash`."


def _in_a_new_process(function: Function, calls: Calls, hash_seed: int) -> list[Any]:
    try:
        with patch.dict(os.environ, PYTHONHASHSEED=str(hash_seed)), SpawnPool(1) as pool:
            return plain(pool.submit(results_of, function, calls).result())
    except NotImportable as error:
        raise NoCaseNeeded(str(error), reread=Section.WORKER_CELLS) from None
    except WorkerError as error:
        raise Wrong(f"`{function.__name__}` failed in a new process.", got=str(error)) from None
