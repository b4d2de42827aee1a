"""Which of the marks on record belong to the attempt that counts."""

from collections.abc import Container
from dataclasses import dataclass, field

from mrcourse.classroom.records import StudentRecord, Values

Answers = dict[str, dict[str, str]]  # a digest for each attempt and task


@dataclass
class MarksShown:
    values: Values = field(default_factory=dict)
    outdated: set[str] = field(default_factory=set)  # tasks that were marked on another answer
    borrowed: set[str] = field(default_factory=set)  # tasks that were marked for the group


def marks_for(
    attempt_id: str, record: StudentRecord, group: list[StudentRecord], answers: Answers
) -> MarksShown:
    """Take the student's own marks for this very answer, or else the group's, or else any."""
    shown = MarksShown()
    own, own_newest = _fitting(record, attempt_id, answers), _newest(record, None)
    of_group = _agreed([_fitting(member, attempt_id, answers) for member in group])
    groups_newest = _agreed([_newest(member, answers) for member in group])
    for task in {*own_newest, *of_group, *groups_newest}:
        if task in own:
            values = own[task]
            if not _scores(values) and (scores := _scores(of_group.get(task, {}))):
                values = _joined(scores, values)
                shown.borrowed.add(task)
        elif values := of_group.get(task, {}):
            shown.borrowed.add(task)
        elif values := own_newest.get(task) or groups_newest.get(task, {}):
            shown.outdated.add(task)
            shown.borrowed |= set() if own_newest.get(task) else {task}
        shown.values |= values
    return shown


def given_out_of(
    records: list[StudentRecord], attempt_id: str, cell: str, score: float
) -> list[float]:
    """List what the cell was worth whenever it got this score, for this attempt if it did."""
    same = [m for one in records for m in one.marks if m.score(cell) == score and cell in m.out_of]
    return [marks.out_of[cell] for marks in [m for m in same if m.attempt == attempt_id] or same]


def _newest(record: StudentRecord, attempts: Container[str] | None) -> dict[str, Values]:
    """Find the newest marks of each task, among those for these attempts or for any."""
    given = (marks for marks in record.marks if attempts is None or marks.attempt in attempts)
    return {marks.task: marks.values for marks in given}


def _agreed(members: list[dict[str, Values]]) -> dict[str, Values]:
    """Keep the scores that all scored members have, and the comments that all marked ones have."""
    agreed = {}
    for task in {task for marks in members for task in marks}:
        marked = [marks[task] for marks in members if marks.get(task)]
        agreed[task] = _joined(_common(list(filter(None, map(_scores, marked)))), _common(marked))
    return agreed


def _scores(values: Values) -> Values:
    scores = {c: {n: v for n, v in values[c].items() if n != "manual_comment"} for c in values}
    return {cell: given for cell, given in scores.items() if given}


def _common(members: list[Values]) -> Values:
    items = [{(c, *item) for c in values for item in values[c].items()} for values in members]
    return _joined(*({c: {n: v}} for c, n, v in (set.intersection(*items) if items else ())))


def _joined(*parts: Values) -> Values:
    joined: Values = {}
    for cell, given in (item for values in parts for item in values.items()):
        joined[cell] = joined.get(cell, {}) | given
    return joined


def _fitting(record: StudentRecord, attempt_id: str, answers: Answers) -> dict[str, Values]:
    """Find the newest marks of each task that were given for the same answer as this attempt's."""
    ours, fitting = answers[attempt_id], {}
    for marks in record.marks:
        marked = answers.get(marks.attempt, {}).get(marks.task)
        if marks.attempt == attempt_id or (marked and marked == ours.get(marks.task)):
            fitting[marks.task] = marks.values
    return fitting
