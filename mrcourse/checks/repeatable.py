"""Call an answer in new processes, which the trusted side starts."""

from typing import Any

from mrcourse.boundary.responder import export_function, import_function, listed
from mrcourse.boundary.stand_ins import Reference
from mrcourse.checks.answer import Answer
from mrcourse.checks.current import current
from mrcourse.checks.failure import CheckFailed, InputIndependentFailure, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.values import plain, same, show

Calls = list[tuple[Any, ...]]
_BY_HISTORY = "It depends on more than its arguments, as on `random`, the clock or an earlier call."
_BY_PROCESS = (
    "It depends on the process, as Python's `hash` of text and the order of a set do. "
    "`stable_hash` is the same everywhere."
)


def verify_same_everywhere(answer: Answer, calls: Calls, section: str) -> None:
    """Make the calls here, and then backwards and twice over in a process with other hashes."""
    here = plain(answer.each(calls))
    twice = plain(in_a_new_process(answer, calls[::-1] * 2))[::-1]
    later, first = twice[: len(calls)], twice[len(calls) :]
    _verify_alike(answer, calls, (first, later), "later", Mistake(_BY_HISTORY, section=section))
    if not same(first, here):  # one more process tells which of the two differences matters
        forwards = plain(in_a_new_process(answer, calls))
        by_history, by_hashes = (Mistake(c, section=section) for c in (_BY_HISTORY, _BY_PROCESS))
        _verify_alike(answer, calls, (first, forwards), "after other calls", by_history)
        _verify_alike(answer, calls, (first, here), "in another process", by_hashes)


def _verify_alike(
    answer: Answer, calls: Calls, runs: tuple[list[Any], list[Any]], where: str, cause: Mistake
) -> None:
    for call, one, other in zip(calls, *runs, strict=True):
        if not same(one, other):
            raise CheckFailed(
                f"`{answer.name}` gave two different answers for {show(call[0])}.",
                got=f"{show(one)} at first, and {show(other)} {where}",
                rule="Any task may run on any machine, and more than once.",
                cause=cause,
            )


def verify_importable(answer: Answer) -> Any:
    """Return what another process needs in order to import the answer."""
    results, raised = answer.link.call(export_function, [(answer.as_argument,)])
    if raised:
        raise InputIndependentFailure(raised.message, section=Section.WORKER_CELLS)
    return results[0]


def in_a_new_process(answer: Answer, calls: Calls) -> list[Any]:
    """Make the calls in a process that imports the answer, and hashes text in its own way."""
    if current.is_edited:
        return answer.each(calls)
    exported = verify_importable(answer)
    with answer.link.new_process(hash_seed=1) as link:
        results, raised = link.call(import_function, [exported], Reference)
        if not raised:
            results, raised = link.call(listed, [(results[0], call) for call in calls])
    if raised:
        raise CheckFailed(f"`{answer.name}` failed in a new process.", got=raised.description)
    return results
