"""Checks for the total that counts each task once, whenever its keeper crashes."""

import random
from functools import partial
from itertools import count

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    Lent,
    Mistake,
    Section,
    check,
    plain,
    same,
    show,
)
from mrcourse.checks.disk import Disk
from mrcourse.engine import Job, Schedule, run_job
from mrcourse.engine.records.attempts import Outcome

from .story import Story

MOST_FILES = 3
TASKS = 12
# Late repeats, and numbers that are parts of each other.
LONG_HISTORY = [21, 11, 1, 12, 2, 0, *range(100, 220), 1, 100, 21, 0]
LONGER_PASTS = [([7], []), ([4, 5], [2, 6]), ([5, 0, 4], []), ([9, 8, 7, 6, 10], [0])]
_TWICE = Mistake("The last task was added twice: your code did not recognise it on the disk.")
_LOST = Mistake("The last task was not added, although it is new.")
_TWO_STEPS = Mistake(
    "The disk is changed in two steps, and a crash fell between them. The total and the note that "
    "a task is done must change together, in one rename, with nothing taken away first."
)
_IN_MEMORY = Mistake(
    "Nothing reached the disk, although the task is new. The disk alone must say what is done, and "
    "no variable that outlives a call."
)
_HALF_WRITTEN = Mistake(
    "The total depends on a half-written file. Write a draft, and rename it.",
    section=Section.ATOMIC,
)
_RULE = "The disk must say which tasks are in the total, by their numbers. JSON changes some types."
_CRASH_RULE = "Wherever a call crashes, its retry must leave the task counted exactly once."


@check
def ledger_ignores_duplicates(add_once: Answer, read_total: Answer, seed: int) -> str:
    _replay(add_once, read_total, [0, 1, 1, 0, 2], seed)
    for number in range(seed % 1000, seed % 1000 + 4):
        try:
            _replay(add_once, read_total, _arrivals(Schedule(number)), seed)
        except CheckFailed as failure:
            origin = f"This order of reports comes from {Schedule(number)}"
            raise failure.revised(steps=[*failure.finding.steps, origin]) from None
    _replay(add_once, read_total, LONG_HISTORY, seed)
    return "a task that reports again, however late, is counted once."


@check
def ledger_survives_crashes(add_once: Answer, read_total: Answer, seed: int) -> str:
    _try_every_crash(add_once, read_total, seed)
    return "whenever a call crashes, the total is sound, and the retry counts its task once."


@check
def ledger_stays_tidy(add_once: Answer, read_total: Answer, seed: int) -> str:
    _try_every_crash(add_once, read_total, seed)
    for moment in count():
        ledger = _Ledger(add_once, read_total, seed)
        ledger.add(0)
        crashes = [ledger.story.attempt("", ledger.work(task), moment) for task in range(1, TASKS)]
        _verify_few(ledger.story.files)
        if not any(crashes):
            break
    return f"it survives crashes with no more than {MOST_FILES} files."


def _verify_few(files: dict[str, str]) -> None:
    if len(files) > MOST_FILES:
        raise CheckFailed(
            f"The total is right, but {TASKS} tasks that may crash can leave {len(files)} files.",
            f"at most {MOST_FILES}",
            show(sorted(files)),
            advice="Keep everything in one file, and always use the same draft for it.",
        )


def _arrivals(schedule: Schedule) -> list[int]:
    """List the tasks whose attempts get as far as writing, in the order in which they do."""
    partitions = [[0] * (1 + task * 7 % 5) for task in range(TASKS)]
    trace = run_job(Job(lambda record: [], lambda key, values: None), partitions, schedule)
    wrote = [attempt for attempt in trace.maps if attempt.outcome != Outcome.CRASHED_EARLY]
    return [int(attempt.task.split()[1]) for attempt in sorted(wrote, key=lambda a: a.end)]


def _replay(add_once: Answer, read_total: Answer, tasks: list[int], seed: int) -> "_Ledger":
    ledger = _Ledger(add_once, read_total, seed)
    with ledger.story.told(Section.ONE_ATTEMPT):
        ledger.verify()
        for task in tasks:
            ledger.add(task)
    return ledger


def _try_every_crash(add_once: Answer, read_total: Answer, seed: int) -> None:
    _replay(add_once, read_total, [0, 1, 0, 2, 3], seed)
    # The tasks before the one that crashes, and those between the crash and its retry.
    for before, between in (([], []), ([0], []), ([0], [2]), ([1], []), *LONGER_PASTS):
        for moment in count():
            ledger = _replay(add_once, read_total, before, seed)
            try:
                with ledger.story.told(Section.ATOMIC):
                    crashed = ledger.add(1, moment)
                    for task in (*between, 1, 3):
                        ledger.add(task)
            except CheckFailed as failure:
                raise failure.revised(cause=ledger.cause_after_crash()) from None
            if not crashed:
                break


class _Ledger:
    def __init__(self, add_once: Answer, read_total: Answer, seed: int) -> None:
        self.story, self._add, self._read = Story(), add_once, read_total.elsewhere()
        add_once.result_is_used = False
        amounts = random.Random(seed).sample(range(100, 1000, 10), TASKS)
        amounts[2] = amounts[0]  # two tasks may report the same
        self._amounts = dict(enumerate(amounts)) | dict.fromkeys(range(TASKS, 220), 1_000_003)
        self._amounts |= {12: 0, 21: 2}  # nothing at all, and another task's number
        self._last = 0  # by how much the last call errs, if it takes its task for new or for old
        self._cut_short: list[str] = []  # the operations of the call that crashed
        self._done: set[int] = set()
        self._in_doubt: set[int] = set()

    def work(self, task: int) -> Function:
        return lambda disk: self._add(disk, task, self._amounts[task])

    def add(self, task: int, crash_at: int | None = None) -> bool:
        call = f"{self._add.name}(disk, {task}, {self._amounts[task]})"
        start, was_done = len(self.story.done), task in self._done
        crashed = self.story.attempt(call, self.work(task), crash_at)
        self._last = self._amounts[task] if was_done else -self._amounts[task]
        if crashed:
            self._cut_short = [moment.operation for _, moment in self.story.done[start:]]
        (self._in_doubt if crashed else self._done).add(task)
        self.verify()
        return crashed

    def verify(self) -> None:
        """Check the total. A call that crashed may have counted or not, until it is retried."""
        choices = (self._done, self._done | self._in_doubt)
        allowed = sorted({sum(self._amounts[task] for task in tasks) for tasks in choices})
        files = dict(self.story.files)
        total = plain(self._read(Lent(Disk(files, partial(self.story.note, "")))))
        if files != self.story.files:
            raise CheckFailed(f"`{self._read.name}` changed the disk, and it must only read.")
        if not any(same(number, total) for number in allowed):
            raise CheckFailed(
                f"`{self._read.name}` gives the wrong total.",
                " or ".join(map(str, allowed)),
                show(total),
                rule=_CRASH_RULE if self._cut_short else _RULE,
                cause=self._cause(total, allowed[-1]),
            )

    def cause_after_crash(self) -> Mistake | None:
        if self.story.used_half_written:
            return _HALF_WRITTEN
        has_changed = {"rename", "delete"} & set(self._cut_short)
        return _TWO_STEPS if has_changed and self._in_doubt else None

    def _cause(self, total: object, expected: int) -> Mistake | None:
        if not isinstance(total, int | float) or self._in_doubt or not self._last:
            return None
        if not self.story.files:
            return _IN_MEMORY
        if total == expected + self._last:
            return _TWICE if self._last > 0 else _LOST
        return None
