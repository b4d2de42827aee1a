"""Name a coordinator's mistake, where the shortest failing run or an experiment confirms it."""

from mrcourse.checks import Mistake, Section
from mrcourse.cluster import Problem, Run
from mrcourse.cluster.lockstep import Server, play_all
from mrcourse.cluster.run import Act, Event

_ENDS = "1. The job ends."
_RIGHT = "2. The job is right."
RULES = {
    Problem.NEVER_DONE: _ENDS,
    Problem.EARLY_REDUCE: _RIGHT,
    Problem.WRONG_HOLDER: _RIGHT,
    Problem.LOST_HOLDER: _RIGHT,
    Problem.EARLY_DONE: _RIGHT,
    Problem.IDLE: "3. Tasks run side by side.",
    Problem.REPEAT: "4. No work is repeated without cause.",
}
ADVICE = "Go down the timeline, and write out what your coordinator remembers after each line."

_NO_BARRIER = Mistake(
    "A reduce task starts while a map task is still running. It is not enough that all are handed "
    "out: reducing must wait until the last one has been reported.",
    section=Section.BARRIER,
)
_COUNTED_TWICE = Mistake(
    "One task was reported twice, and both reports were counted. Remember which tasks are "
    "complete, and not how many reports have come.",
    section=Section.LATE_REPLIES,
)
_DONE_WHEN_GIVEN = Mistake(
    "The job is called done once every reduce task has been handed out, though one is unreported."
)
_SERIAL = Mistake(
    "Only one task is let out at a time. Keep a state for each task, and look past those that "
    "are running.",
    section=Section.BARRIER,
)
_NEVER_EXPIRES = Mistake(
    "This lease never expires: however long the workers go on asking, the task is not handed out "
    "again. Note when you hand a task out, and compare that with `now`.",
    section=Section.LEASES,
)
_EXPIRES_LATE = Mistake(
    "The task is handed out again, but later than `lease` ticks after it was last handed out.",
    section=Section.LEASES,
)
_NO_LEASE = Mistake(
    "A task that is running is handed out again before its lease has run out.",
    section=Section.LEASES,
)
_NOT_RENEWED = Mistake(
    "A second attempt gets no lease of its own. Note the time whenever you hand a task out.",
    section=Section.LEASES,
)
_REDUCE_REDONE = Mistake(
    "A reduce task that was complete is run again after a loss. Its output is on the shared disk, "
    "which no lost machine takes with it.",
    section=Section.LOST_OUTPUT,
)
_OTHERS_REDONE = Mistake(
    "A loss undoes a map task whose output is on another machine, and is safe.",
    section=Section.LOST_OUTPUT,
)
_STILL_COMPLETE = Mistake(
    "A map task still counts as complete, though its output went with its machine.",
    section=Section.LOST_OUTPUT,
)
_STAYS_OPEN = Mistake(
    "The barrier stays open once it has opened. It must close again until the lost output is back.",
    section=Section.LOST_OUTPUT,
)
_BYSTANDER = Mistake(
    "A loss cancels a running task that has nothing to do with the lost machine.",
    section=Section.LOST_OUTPUT,
)
_COMPLETE_EXPIRES = Mistake(
    "A lease runs out on a task that is already complete. It matters only until the report.",
    section=Section.LEASES,
)
_GHOST = Mistake(
    "A report was still on its way when its machine was lost, and it was accepted. The files that "
    "it tells of are gone."
)
_GIVEN_NOT_REPORTED = Mistake(
    "The list names the worker that was last given the map task. The one that reported it is "
    "another.",
    section=Section.LATE_REPLIES,
)


def cause_of(server: Server, run: Run) -> Mistake | None:
    assert run.violation
    task = run.violation.task
    match run.violation.problem:
        case Problem.EARLY_REDUCE if any(report.task == task for report in _reports(run)):
            return _STAYS_OPEN
        case Problem.EARLY_REDUCE:
            return _too_early(run, "map", run.history.maps, _NO_BARRIER)
        case Problem.EARLY_DONE:
            return _too_early(run, "reduce", run.history.reduces, _DONE_WHEN_GIVEN)
        case Problem.IDLE:
            return _left_idle(server, run, task)
        case Problem.REPEAT:
            return _repeated(run, task)
        case Problem.LOST_HOLDER | Problem.WRONG_HOLDER if task[0]:
            return _bad_holder(run, task, run.events[-1].holders[task[1]])
    return None


def _starts(run: Run) -> list[Event]:
    return [event for event in run.events if event.act is Act.START]


def _reports(run: Run) -> list[Event]:
    return [event for event in run.events if event.act in (Act.REPORT, Act.DUPLICATE)]


def _too_early(run: Run, kind: str, tasks: int, if_all_given: Mistake) -> Mistake | None:
    """Name the cause of an early start or end. A shrunk history has only faults that it needs."""
    if sum(report.task[0] == kind for report in _reports(run)) == tasks:  # with one task missing
        return _COUNTED_TWICE
    given = {start.task for start in _starts(run) if start.task[0] == kind}
    return if_all_given if len(given) == tasks and not run.history.faults else None


def _left_idle(server: Server, run: Run, task: tuple[str, int]) -> Mistake | None:
    """Let the idle workers be, and see what the coordinator does in the end."""
    [longer] = play_all(server, [run.history], allow_idle=True)
    before, after = (sum(start.task == task for start in _starts(r)) for r in (run, longer))
    if before and not any(report.task == task for report in _reports(run)):
        is_stuck = longer.violation and longer.violation.problem is Problem.NEVER_DONE
        return _EXPIRES_LATE if after > before else _NEVER_EXPIRES if is_stuck else None
    if run.history.faults or longer.violation:
        return None
    ticks = [start.time for start in _starts(longer)]
    takes_turns = ticks[1:] == [report.time for report in _reports(longer)][:-1]
    return _SERIAL if takes_turns else None


def _repeated(run: Run, task: tuple[str, int]) -> Mistake | None:
    *earlier, again = (start.time for start in _starts(run) if start.task == task)
    is_reported = any(e.task == task and e.time > earlier[-1] for e in _reports(run))
    if any(event.act is Act.LOSE for event in run.events):
        if is_reported:
            return _OTHERS_REDONE if task[0] == "map" else _REDUCE_REDONE
        return None if earlier[1:] else _BYSTANDER
    if is_reported:
        is_at_expiry = again - earlier[-1] - run.history.lease in (0, 1)
        return _COMPLETE_EXPIRES if is_at_expiry else None
    is_first_lease_over = len(earlier) > 1 and again >= earlier[0] + run.history.lease
    return _NOT_RENEWED if is_first_lease_over else _NO_LEASE


def _bad_holder(run: Run, task: tuple[str, int], holder: int) -> Mistake | None:
    acts = [e.act for e in run.events if e.worker == holder and e.task in (task, ("", 0))]
    reports = [place for place, act in enumerate(acts) if act in (Act.REPORT, Act.DUPLICATE)]
    given = [start.worker for start in _starts(run) if start.task == task]
    if Act.LOSE in acts and reports:
        if reports[-1] > acts.index(Act.LOSE):
            return _GHOST
        return _STILL_COMPLETE if len(given) == 1 else None
    return _GIVEN_NOT_REPORTED if given[-1] == holder and not reports else None
