"""Checks for the reduce task. Each input is made by dealing out values whose keys are known."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Lent, Mistake, Section, check, show
from mrcourse.checks.disk import Disk
from mrcourse.engine import Job

from .watching import Files, as_list, pairs_in, verify_every_crash, verify_whole_or_absent, watched

_SKIPPED = Mistake(
    "A missing file is passed over, so a part of the input is silently left out.",
    section=Section.LOST_OUTPUT,
)
_SHARED_DRAFT = Mistake(
    "Two attempts use one draft. Put both the task's number and the attempt's into its name.",
    section=Section.ATOMIC,
)
# Two attempts, each as a task and a number. The last two read alike without a separator.
RIVALS = [((1, 0), (1, 1)), ((1, 0), (2, 0)), ((0, 1), (1, 0)), ((1, 11), (11, 1))]


@check
def reduce_gathers_each_key(reduce_task: Answer, seed: int) -> str:
    for case in _cases(reduce_task, seed):
        case.verify(watched(case.work, {})[-1].files)
    return "the reducer gets all the values of each key, and the results are in order of key."


@check
def reduce_survives_crashes(reduce_task: Answer, seed: int) -> str:
    case = list(_cases(reduce_task, seed))[1]
    verify_every_crash(case.work, [case.name], case.verify)
    for missing in range(len(case.holders)):
        _verify_gives_up(case, missing)
    return "neither a crash nor a lost input leaves a wrong file on the shared disk."


@check
def reduce_survives_overlaps(reduce_task: Answer, seed: int) -> str:
    case = list(_cases(reduce_task, seed))[1]
    for rivals in RIVALS:
        first, second = (replace(case, number=number, attempt=n) for number, n in rivals)
        _verify_apart(first, second)
    return "attempts that run at once, at one task or at two, leave each other's files alone."


def _cases(answer: Answer, seed: int) -> Iterator["_Case"]:
    answer.result_is_used, rng = False, random.Random(seed)
    yield _Case(answer, 0, {"taxi": [1, 2]}, [0, 1])
    yield _Case(answer, 2, {"taxi": [1, 1, 5], "late": [4]}, [1, 0, 1])
    yield _Case(answer, 1, {}, [0])
    for keys in (["the", "Zoë's", "taxi", "", "7", "a b"], [10, 264, 9, 0, -1]):
        groups = {key: rng.choices(range(4), k=rng.randint(1, 14)) for key in keys}
        yield _Case(answer, rng.randint(10, 99), groups, rng.choices(range(3), k=12))
    yield _Case(answer, 3, {"taxi": [2, 3], "even": [1, -1]}, [0, 1], sums=True)


@dataclass
class _Case:
    answer: Answer
    number: int
    groups: dict[Any, list[int]]
    holders: list[int]
    attempt: int = 0
    sums: bool = False  # so that a result can be 0

    @property
    def name(self) -> str:
        return f"part-{self.number}"

    def reducer(self, key: Any, values: Any) -> Any:
        return sum(as_list(values)) if self.sums else [key, sorted(as_list(values))]

    def inputs(self) -> list[tuple[str, str]]:
        """Return the name and the text of the file from each map task."""
        pairs = [[key, value] for key, values in self.groups.items() for value in values]
        maps = len(self.holders)
        return [(f"map-{n}-for-{self.number}", json.dumps(pairs[n::maps])) for n in range(maps)]

    def work(self, shared: Lent, missing: int | None = None) -> None:
        """Run an attempt, on disks that also have other files and what crashes have left."""
        inputs, disks = self.inputs(), dict[int, Files]()
        for holder in self.holders:
            disks[holder] = {f"map-{n}-for-100": '[["other", 1]]' for n in range(len(inputs))}
            disks[holder] |= {
                name if self.holders[n] == holder else f"{name}.draft": text
                for n, (name, text) in enumerate(inputs)
                if n != missing
            }
            disks[holder] |= dict(inputs[:1] if missing != 0 else ())  # map 0 has run everywhere
        before = json.dumps(disks)
        job = Job(lambda record: [], lambda key, values: self.reducer(key, values), reducers=101)
        sources = [Lent(Disk(disks[holder])) for holder in self.holders]
        self.answer(job, self.number, self.attempt, sources, shared)
        if json.dumps(disks) != before:
            rule = "Another attempt may need them. Read the sources, and write on the shared disk."
            raise CheckFailed("The map tasks' files have been changed.", rule=rule)

    def verify(self, files: Files) -> None:
        try:
            self._verify_results(pairs_in(files, self.name))
        except CheckFailed as failure:
            given = [f"{name} holds {show(json.loads(text))}" for name, text in self.inputs()]
            given[3:] = [f"and there are {len(given) - 3} more files"] if given[3:] else []
            shows = "[key, sorted(values)], to show what it was given"
            given += [f"This job's reducer returns {'sum(values)' if self.sums else shows}."]
            raise failure.completed(input=given, section=Section.INTERMEDIATE_FILES) from None

    def _verify_results(self, pairs: list[Any]) -> None:
        keys = [key for key, _ in pairs]
        if keys != sorted(self.groups):
            raise CheckFailed(
                f"{self.name!r} must have each key once, in ascending order.",
                f"the keys {show(sorted(self.groups))}",
                show(keys),
                cause=self._misordered(keys),
            )
        for key, result in pairs:
            if result != (wanted := self.reducer(key, self.groups[key])):
                raise CheckFailed(
                    f"The result for the key {key!r} is wrong.",
                    show(wanted),
                    show(result),
                    rule="Call the reducer once for a key, with its values from every map task.",
                )

    def _misordered(self, keys: list[Any]) -> Mistake | None:
        if keys == sorted(self.groups, key=str):
            return Mistake("The keys are sorted as text, which puts 10 before 9.")
        is_unsorted = sorted(map(repr, keys)) == sorted(map(repr, self.groups))
        return Mistake("The results are not sorted by key.") if is_unsorted else None


def _verify_gives_up(case: _Case, missing: int) -> None:
    files: Files = {}
    headline = f"The file from map task {missing} has been lost, and yet"
    try:
        case.work(Lent(Disk(files)), missing)
    except CheckFailed:  # which is how its error arrives
        if case.name in files:
            raise CheckFailed(f"{headline} {case.name!r} is written.") from None
    else:
        raise CheckFailed(
            f"{headline} the attempt raises no error.",
            rule="An attempt that returns is reported as complete.",
            cause=_SKIPPED if case.name in files else None,
        )


def _verify_apart(first: _Case, second: _Case) -> None:
    """Whenever the first attempt stalls, the second can run without touching its draft."""
    who = f"attempt {first.attempt} at reduce {first.number}"
    other = f"attempt {second.attempt} at reduce {second.number}"
    snapshots = watched(first.work, {})
    first.verify(snapshots[-1].files)
    verify_whole_or_absent(snapshots, [first.name])
    own = {name for _, files in snapshots for name in files} - {first.name, second.name}
    for moment, left in snapshots:
        meanwhile = watched(second.work, left)
        changes = [m for m, _ in meanwhile if m.operation in ("write", "rename", "delete")]
        if touched := sorted(own & {name for change in changes for name in change.names}):
            is_draft = any(m.operation == "write" and m.names[0] in own for m in changes)
            raise CheckFailed(
                f"While {who} stalls {moment}, {other} changes {touched[0]!r}, which the first "
                "needs.",
                rule="Either attempt could rename a draft that the other has just emptied.",
                cause=_SHARED_DRAFT if is_draft else None,
            )
        second.verify(meanwhile[-1].files)
        verify_whole_or_absent(meanwhile, [second.name])
        if first.name in left:
            first.verify(meanwhile[-1].files)
