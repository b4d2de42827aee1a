"""Checks for the coordinator. Each stage lets more go wrong, and the rules stay the same."""

from textwrap import wrap

from mrcourse.checks import Answer, CheckFailed, Lent, check
from mrcourse.cluster import Problem, Run, random_histories
from mrcourse.cluster.lockstep import Server, play_all, serve, shared_attributes
from mrcourse.cluster.search import find_failure, shrink

from .causes import ADVICE, RULES, cause_of

HISTORIES, HISTORIES_OF_ALL_FAULTS = 250, 1000
MOST_EVENTS = 18


@check
def runs_a_calm_job(coordinator: Answer, seed: int) -> str:
    _explore(coordinator, seed, ["slow"])
    return f"{HISTORIES} jobs ran side by side, each task once, and no reduce task too soon."


@check
def survives_crashes(coordinator: Answer, seed: int) -> str:
    _explore(coordinator, seed, ["crash", "crash", "slow"])
    return f"in {HISTORIES} histories, a task was handed out again just when its lease ran out."


@check
def survives_late_reports(coordinator: Answer, seed: int) -> str:
    _explore(coordinator, seed, ["late", "late", "duplicate", "duplicate", "slow", "crash"])
    return f"in {HISTORIES} histories, late and repeated reports did no harm."


@check
def survives_lost_machines(coordinator: Answer, seed: int) -> str:
    _explore(coordinator, seed, ["lose"])
    return f"in {HISTORIES} histories, what was lost with a machine was made again, and no more."


@check
def survives_everything(coordinator: Answer, seed: int) -> str:
    faults = ["slow", "crash", "late", "duplicate", "lose", "lose"]
    _explore(coordinator, seed, faults, HISTORIES_OF_ALL_FAULTS)
    return f"no rule was broken in {HISTORIES_OF_ALL_FAULTS} histories that mix all the faults."


def _explore(coordinator: Answer, seed: int, faults: list[str], count: int = HISTORIES) -> None:
    """Play random histories on this side. All that `serve` can report is the answers to calls."""

    def server(sizes: object, exchange: object) -> None:
        coordinator.through(serve, sizes, Lent(exchange))

    if run := find_failure(server, random_histories(count, seed, faults)):
        raise _explained(coordinator, server, run)


def _explained(coordinator: Answer, server: Server, run: Run) -> CheckFailed:
    if advice := _shared_state(coordinator, server, run):
        return CheckFailed(f"One of several jobs went wrong. {run.verdict}", advice=advice)
    run = shrink(server, run)
    assert run.violation
    problem, cause = run.violation.problem, cause_of(server, run)
    return CheckFailed(
        f"In the shortest history found, {problem.value}.",
        steps=[
            *run.timeline(MOST_EVENTS),
            *wrap(f"✗ {run.violation}", 84, subsequent_indent="  "),
            "To replay it and draw it, run this line in a new cell:",
            f"figures.history(simulate({coordinator.name}, {run.history}))",
        ],
        rule=RULES.get(problem, ""),
        cause=cause,
        advice=ADVICE if run.history.faults and not cause and problem != Problem.ERROR else "",
    )


def _shared_state(coordinator: Answer, server: Server, run: Run) -> str:
    """Give advice if the failure depends on other jobs, and so could not be replayed."""
    remedy = "Make all that a coordinator remembers in `__init__`, and keep it on `self`."
    match coordinator.through(shared_attributes, (1, 1, run.history.lease)):
        case [str(name), *_]:
            return f"`{name[:40]}` belongs to the class, so all coordinators share it. {remedy}"
    if not play_all(server, [run.history])[0].violation:
        return (
            "The same history passed when it was played alone. So either coordinators share a "
            f"variable, or yours leaves something to chance. {remedy}"
        )
    return ""
