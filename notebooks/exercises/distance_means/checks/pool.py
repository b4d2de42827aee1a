"""The check for the pool."""

from contextlib import suppress
from typing import Any

import psutil

from mrcourse.checks import Answer, CheckFailed, Lent, Mistake, Section, check, plain, show
from mrcourse.checks.probes import run_in_pool

RULE = "Call the `mapper` that you are given on the `tasks` that you are given, once each."
_SERIAL = Mistake(
    "They ran in the notebook's own process. A loop or a thread pool gives the right numbers, "
    "but the task asks for a pool of processes.",
    section=Section.POOL,
)
_NOT_SPAWNED = Mistake(
    'The pool forks, which Windows cannot. Make it from `get_context("spawn")`.',
    section=Section.POOL,
)
_ONE_AT_A_TIME = Mistake(
    "A second task did not start while the first was waiting. The pool needs two processes, and "
    "all the tasks before any result is asked for.",
    section=Section.POOL,
)


@check
def pool_is_spawned(parallel_partials: Answer, seed: int) -> str:
    workers_seen = [0]

    def look() -> None:
        workers_seen.append(_spawned_under(parallel_partials.link.pid))

    for tasks in (1, 9 + seed % 3):
        try:
            visits = parallel_partials.through(run_in_pool, tasks, Lent(look))
        except CheckFailed as failure:
            rule = f"{RULE} The checker brings its own of both, and here {tasks} task(s)."
            raise failure.revised(rule=rule, section=Section.POOL) from None
        _verify_each_ran_once(parallel_partials.name, visits, tasks)
    if kinds := {str(visit.process_kind) for visit in visits} - {"SpawnProcess"}:
        cause = _NOT_SPAWNED if any("Fork" in kind for kind in kinds) else _SERIAL
        raise CheckFailed("The tasks did not run in spawned processes.", cause=cause)
    ran_concurrently = max(workers_seen) >= 2
    if not ran_concurrently:
        raise CheckFailed("The tasks ran one at a time.", cause=_ONE_AT_A_TIME)
    return "every task ran once, in spawned processes that worked side by side."


def _spawned_under(pid: int | None) -> int:
    """Ask the operating system, and not the answer, how many workers there are."""
    workers = 0
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            # Every spawned worker has this argument, and the resource tracker has not.
            workers += "--multiprocessing-fork" in process.cmdline()
    return workers


def _verify_each_ran_once(name: str, visits: Any, tasks: int) -> None:
    is_list = isinstance(visits, list | tuple) and all(hasattr(v, "process_kind") for v in visits)
    if not is_list or sorted(visit.number for visit in visits) != list(range(tasks)):
        other_things = (
            show(plain(visits)) if tasks == 1 else f"a {type(visits).__name__} of other things"
        )
        raise CheckFailed(
            f"`{name}` did not return the mapper's results.",
            expected=f"a list of {tasks} result(s), one for each task",
            got=f"{len(visits)} results" if is_list else other_things,
            rule=RULE,
            section=Section.POOL,
        )
