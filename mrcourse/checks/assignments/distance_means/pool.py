"""The check for the pool."""

from tempfile import TemporaryDirectory

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.verdict import NoCaseNeeded, Wrong, check
from mrcourse.engine.probe import Visit, where_am_i

RULE = "Call the `mapper` that you are given on the `tasks` that you are given, once each."
_SERIAL = Cause(
    "They ran in the notebook's own process. A loop or a thread pool gives the right numbers, "
    "but the task asks for a pool of processes.",
    Section.POOL,
)
_NOT_SPAWNED = Cause(
    'The pool forks, which Windows cannot. Make it from `get_context("spawn")`.', Section.POOL
)
_ONE_AT_A_TIME = Cause(
    "The pool has one process, or waits for each task before it sends the next. Make a "
    "`Pool(2)`, and give it all the tasks in one call.",
    Section.POOL,
)


@check
def pool_is_spawned(parallel_partials: Function, seed: int = 0) -> str:
    with TemporaryDirectory(prefix="mrcourse-", ignore_cleanup_errors=True) as folder:
        visits = _visits(Answer(parallel_partials), [(folder, n) for n in range(8 + seed % 3)])
    if kinds := {visit.process_kind for visit in visits} - {"SpawnProcess"}:
        cause = _NOT_SPAWNED if any("Fork" in kind for kind in kinds) else _SERIAL
        raise Wrong("The tasks did not run in spawned processes.", causes=[cause])
    if not all(visit.had_company for visit in visits):
        raise Wrong("The tasks ran one at a time.", causes=[_ONE_AT_A_TIME])
    return "every task ran once, in spawned processes that worked side by side."


def _visits(answer: Answer, tasks: list[tuple[str, int]]) -> list[Visit]:
    try:
        visits = answer(where_am_i, list(tasks))
    except NoCaseNeeded:
        raise
    except Wrong as wrong:
        wrong.rule, wrong.reread = f"{RULE} The checker brings its own of both.", Section.POOL
        raise
    is_list = isinstance(visits, list | tuple) and all(isinstance(v, Visit) for v in visits)
    if not is_list or sorted(visit.task for visit in visits) != tasks:
        raise Wrong(
            f"`{answer.name}` did not return the mapper's results.",
            expected=f"a list of {len(tasks)} results, one for each task",
            got=f"{len(visits)} results"
            if is_list
            else f"a {type(visits).__name__} of other things",
            rule=RULE,
            reread=Section.POOL,
        )
    return list(visits)
