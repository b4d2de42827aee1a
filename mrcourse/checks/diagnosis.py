"""Complete a failure with the learner's own run, and with the line at fault."""

from collections.abc import Callable

from mrcourse.checks import variables
from mrcourse.checks.current import current
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure
from mrcourse.checks.mending import Place, faulty_lines, leaving_no_trace
from mrcourse.checks.runs import Call, Fault, Run, calls_of

MOST_ASSIGNMENTS = 10
WIDEST = 200
_OR_NEARBY = "The mistake is there, or in code that works with it."
_UNSUITED = "This does not suit the other steps as they stand. Change it, or else them."


def check_case(case: Callable[[], object], example: Callable[[], object] | None = None) -> None:
    """Run a function that judges one input. If it fails, show the run on that input.

    Where the input takes thousands of calls, `example` makes one of them, to show in their place.
    """
    try:
        case()
    except CheckFailed as failure:
        if example and current.is_explaining and not (failure.call or failure.run):
            failure.run = Run(calls_of(example))
        raise diagnosed(failure, case) from None


def diagnosed(failure: CheckFailed, case: Callable[[], object] | None = None) -> CheckFailed:
    """Add the learner's run and the line at fault. `case` fails again in the same way."""
    if isinstance(failure, InputIndependentFailure) or not current.is_explaining:
        return failure
    if not (run := failure.run):
        run = Run(calls_of(case) if case else [failure.call] if failure.call else [])
    has_cause = bool(failure.finding.cause)
    places = [] if has_cause else faulty_lines(case)
    run = Run(run.calls, _fault(run, places, has_cause))
    steps = run.lines()
    if run.fault and not has_cause:
        # A result may be wrong for what went into it, so look into the first step as well.
        suspects = [run.fault.call] if run.fault.is_proved else [run.calls[0], run.fault.call]
        steps += [
            line for call in suspects for line in _inside(call, MOST_ASSIGNMENTS // len(suspects))
        ]
    failure = failure.revised(steps=[*failure.finding.steps, *steps])
    failure.call = failure.run = None  # so that they are shown once
    return failure.completed(evidence=_evidence(run), look_at=_look_at(places))


def _fault(run: Run, places: list[Place], has_cause: bool) -> Fault | None:
    """What is known for certain comes first, and a wrong result last."""
    if run.fault and run.fault.is_proved:
        return run.fault
    if raised := next((call for call in run.calls if call.error), None):
        is_fed = raised.answer.name != run.calls[0].answer.name
        return Fault(raised, "It fails on this input.", False) if is_fed else Fault(raised)
    suspects = {place.answer for place in places}
    if len(suspects) == 1 and (calls := [c for c in run.calls if c.answer.name in suspects]):
        if run.fault and run.fault.call in calls:
            return run.fault._replace(is_proved=True)
        return Fault(calls[0], _UNSUITED) if len(calls) == 1 else None
    if len(run.calls) == 1:
        return Fault(run.calls[0])
    return None if has_cause else run.fault


def _evidence(run: Run) -> str:
    if not run.fault or len(run.calls) < 2:
        return ""
    if run.fault.is_proved:
        return run.fault.evidence
    return (
        f"{run.fault.evidence} If it received what you meant it to, the fault is in "
        f"`{run.fault.call.answer.name}`. If not, look at the step that made that."
    )


def _inside(call: Call, most: int) -> list[str]:
    link, lines = call.answer.link, []
    with leaving_no_trace(link):
        order = (call.answer.as_argument, call.args, call.keywords)
        results, _ = link.call(variables.assignments, [order] if call.answer.is_editable else [])
        for change in results[0] if results and type(results[0]) is list else ():
            match change:
                case (int(number), str(text)):
                    lines.append(f"  line {number}: {text[:WIDEST]}")
    if len(lines) > most:
        lines[1 : 2 - most] = ["  …"]
    return [f"Inside {call.answer.name}:", *lines] if lines else []


def _look_at(places: list[Place]) -> str:
    where = "there" if len(places) == 1 else "on any one of these lines"
    lines = [*map(str, places), f"One small change {where} makes this test pass. {_OR_NEARBY}"]
    return "\n".join(lines) if places else ""
