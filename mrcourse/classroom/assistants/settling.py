"""From all the marks that an answer has got to the one that goes on record."""

from dataclasses import dataclass

from mrcourse.classroom.assistants.ledger import Entered, Mark, SharedAnswer
from mrcourse.classroom.export import as_points

HOW_TO_SETTLE = (
    "To settle a conflict, mark the answer in Formgrader, or run `class import` again with "
    "`--prefer MARKER` or `--keep-mine`. Add `--student ID` to settle one student's."
)
VERDICTS = {1: "✓ Met", 0.5: "½ Half met", 0: "✗ Not met"}


@dataclass
class Decisions:
    """What the instructor has said of conflicts and of a changed rubric."""

    prefer: str = ""  # a marker
    keep_mine: bool = False
    student: str = ""  # if only their conflicts are meant
    old_rubric: bool = False


def settle(answer: SharedAnswer, decisions: Decisions) -> str:
    """End a conflict if the instructor has said how, and say what was done."""
    before = f"Settled: {answer.student}, {answer.cell}: {who_gave_what(answer)}"
    if decisions.prefer in answer.standing:
        answer.overrule(but=decisions.prefer)
        dropped = ""
        if answer.is_in_conflict:  # with the instructor, whose comment explains another mark
            dropped = answer.own.comment and f" The comment was: {answer.own.comment!r}"
            answer.own = Entered()
        return f"{before}. {decisions.prefer}'s mark stands.{dropped}"
    if decisions.keep_mine and answer.own.score is not None:
        answer.overrule()
        return f"{before}. The gradebook's mark stands."
    return ""


def outcome(answer: SharedAnswer) -> Entered:
    """Choose the mark: the instructor's, or else the markers' if they agree."""
    marks = list(answer.standing.values())
    if answer.own.score is not None or answer.is_in_conflict or not marks:
        return answer.own
    rubric = next(filter(None, (_rubric(answer, mark) for mark in marks)), "")
    texts = [rubric, *(text for mark in marks for text in _comments(mark)), answer.own.comment]
    return Entered(marks[0].points, "\n\n".join(dict.fromkeys(filter(None, texts))))


def conflict_line(answer: SharedAnswer) -> str:
    result = "It has no mark" if answer.own.score is None else "The gradebook's mark stands"
    return f"Conflict: {answer.student}, {answer.cell}: {who_gave_what(answer)}. {result}."


def who_gave_what(answer: SharedAnswer) -> str:
    given = [f"{marker} gave {as_points(mark.points)}" for marker, mark in answer.standing.items()]
    if answer.own.score is not None:
        given.insert(0, f"the gradebook has {as_points(answer.own.score)}")
    return ", ".join(given)


def _rubric(answer: SharedAnswer, mark: Mark) -> str:
    """Tell the student which criteria they met, unless the marker only typed the points."""
    if not answer.criteria or (mark.points and not any(mark.ticks)):
        return ""
    ticked = zip(mark.ticks, answer.criteria, strict=True)
    lines = [f"{VERDICTS[tick]}: {criterion}" for tick, criterion in ticked]
    by_ticks = round(answer.out_of * sum(mark.ticks) / len(mark.ticks), 2)
    if abs(by_ticks - (mark.points or 0)) > 0.015:  # more than rounding
        lines.append(f"Adjusted from {as_points(by_ticks)} to {as_points(mark.points)}.")
    return "\n".join(lines)


def _comments(mark: Mark) -> list[str]:
    reused = (comment["text"] for _, comment in sorted(mark.reused.items()))
    return [text.strip() for text in (*reused, mark.comment)]
