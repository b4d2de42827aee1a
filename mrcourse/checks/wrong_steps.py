"""Find the first step of a run that cannot be right.

The learner designs the partials and the pairs, so there is no right one to compare with. But a
step is wrong, whatever comes after it, if it gives the same for two inputs whose results differ.
"""

import copy
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from mrcourse.checks.edits import replaced
from mrcourse.checks.failure import CheckFailed
from mrcourse.checks.mistakes import Serial
from mrcourse.checks.runs import Call, Fault
from mrcourse.checks.showing import shown
from mrcourse.checks.splits import Split
from mrcourse.checks.values import differing_keys, is_number, plain, same, show
from mrcourse.engine.records.stream import Stream

if TYPE_CHECKING:
    from mrcourse.checks.aggregate import Aggregate

MOST_TRIED = 30
REPEATS = 30  # a random choice between two gives the same 30 times once in a billion
MOST_ROWS = 30  # the experiments would take too long on a larger case
Rows = list[Any]


def in_aggregate(job: "Aggregate", split: Split, calls: list[Call], pool: Rows) -> Fault | None:
    """Find an aggregate's faulty step. `pool` has other rows to try in place of the case's."""
    partials, merges, finishes = (
        [call for call in calls if call.answer is answer]
        for answer in (job.partial, job.merge, job.finish)
    )
    if not partials or partials[-1].error or len(split) > MOST_ROWS:
        return None
    fault = _first_unrepeatable(calls)
    if len(partials) == len(split.partitions) and not job.is_estimate:
        fault = fault or _forgetful_partial(job, split, partials, pool)
    if fault := fault or _wrong_merge(job, split, merges):
        return fault
    if len(finishes) != 1 or finishes[0].error:
        return None
    [finish], expected = finishes, plain(job.serial(split.rows))
    if job.is_estimate:
        return Fault(finish, "It is too far off.", is_proved=False)
    if len(partials) == 1 and expected == {}:
        return Fault(partials[0], "These rows must be left out, and it keeps them.")
    if (
        len(partials) == 1
        and is_number(finish.result)
        and same(finish.result, plain(finish.args[0]))
    ):
        return Fault(partials[0], f"`{finish.answer.name}` passes this on as the result.")
    wanted, kept, given = map(_keys, (expected, partials[0].result, finish.result))
    if len(partials) == 1 and None not in (wanted, given) and wanted != given == kept:
        return Fault(partials[0], "Its keys are wrong already, and they pass on to the result.")
    return _wrong_result(finish, expected)


def in_job(
    serial: Serial,
    rows: Rows,
    calls: list[Call],
    actual: Any,
    pool: Rows,
    *,
    blame_combiner: bool,
    regroups: bool,
) -> Fault | None:
    """Find a job's faulty step.

    With `blame_combiner`, the job is known to be right whenever its combiner is skipped.
    If the job `regroups`, its mapper's keys are not those of the reducer or of the result.
    """
    maps, combines, reduces = (
        [call for call in calls if call.answer.role == role]
        for role in ("mapper", "combiner", "reducer")
    )
    if broken := next((call for call in maps if not _are_pairs(call.result)), None):
        return Fault(broken)
    if len(rows) > MOST_ROWS:
        return None
    expected = plain(serial(list(rows)))
    is_keyed = isinstance(expected, dict) and isinstance(actual, dict)
    fault = (
        _first_unrepeatable(maps)
        or (None if regroups else _misplaced_pairs(serial, maps, expected, is_keyed))
        or _forgetful_mapper(serial, rows, maps, pool)
        or (_harmful_combiner(maps, combines, reduces) if blame_combiner and not regroups else None)
        or _first_unrepeatable(reduces)
    )
    if fault or any(call.error for call in calls):
        return fault
    if is_keyed:
        wrong = [key for key in differing_keys(expected, actual) if key in expected]
        lost = [key for key in wrong if key not in actual]
        if drops := [call for call in combines if not call.result and plain(call.args[0]) in lost]:
            return Fault(drops[0], "It passes nothing on, so this key never reaches the reducer.")
        found = ((call, plain(call.args[0])) for call in reduces)
        return next((_wrong_result(c, expected[key]) for c, key in found if key in wrong), None)
    return (
        _wrong_result(reduces[0], expected) if len(reduces) == 1 else _stray_row(reduces, expected)
    )


def _first_unrepeatable(calls: list[Call]) -> Fault | None:
    for call in calls:
        with suppress(CheckFailed):
            repeats = [] if call.error else [_with_own_streams(call.args) for _ in range(REPEATS)]
            for again in call.answer.given().each(repeats):
                if not same(plain(call.result), plain(again)):
                    return Fault(call, f"The same call, made again, gives {shown(again)}.")
    return None


def _with_own_streams(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Calls that shared one stream would find it used up by the first of them."""
    return tuple(copy.copy(arg) if isinstance(arg, Stream) else arg for arg in args)


def _wrong_result(call: Call, expected: Any) -> Fault:
    return Fault(call, f"It must give {show(expected)}.", is_proved=False)


def _forgetful_partial(
    job: "Aggregate", split: Split, partials: list[Call], pool: Rows
) -> Fault | None:
    for place, (rows, call) in enumerate(zip(split.partitions, partials, strict=True)):
        rest = Split(replaced(split.partitions, place)).rows
        for beside in [rest] if rest else [[], *([row] for row in pool[:2])]:
            expected = plain(job.serial(beside + rows))
            others = (other for other in _lists_like(rows, pool) if beside + other)
            for other, result in _that_matter(others, job.serial, beside, expected):
                with suppress(CheckFailed):
                    if same(plain(call.result), plain(job.partials([other])[0])):
                        return Fault(call, _alike(other, beside, expected, result))
    return None


def _wrong_merge(job: "Aggregate", split: Split, merges: list[Call]) -> Fault | None:
    """Find the first merge that cannot be right.

    Each partition alone, and all the rows as one, are right: or the case would be smaller.
    """
    covered: list[Rows] = []
    numbers = [[number] for number in range(len(split.partitions))]
    split.merged(numbers, lambda left, right: _noted(sorted(left + right), covered))
    for call, merged in zip(merges, covered, strict=False):
        rows = [row for number in merged for row in split.partitions[number]]
        with suppress(CheckFailed):
            [whole] = job.partials([rows])
            is_as_good = not call.error and same(plain(call.result), plain(whole))
            if not (is_as_good or (rows and not call.error and job.is_right(call.result, rows))):
                return Fault(call, f"As one partition, its rows have the partial {shown(whole)}.")
    return None


def _misplaced_pairs(
    serial: Serial, maps: list[Call], expected: Any, is_keyed: bool
) -> Fault | None:
    return _wrong_keys(serial, maps, expected) if is_keyed else _kept_apart(maps)


def _wrong_keys(serial: Serial, maps: list[Call], expected: dict[Any, Any]) -> Fault | None:
    emitted = [plain(key) for call in maps for key, _ in call.result]
    for call in maps:
        if stray := [key for key, _ in call.result if plain(key) not in list(expected)]:
            return Fault(call, f"It emits the key {shown(stray[0])}, which the result lacks.")
        alone = plain(serial([call.args[0]]))
        if lost := [key for key in alone if key in expected and key not in emitted]:
            return Fault(call, f"It emits nothing under the key {show(lost[0])}.")
    return None


def _kept_apart(maps: list[Call]) -> Fault | None:
    """Find a record that meets no other. The shrunk case needs them all, so they must meet."""
    keys = [{shown(key) for key, _ in call.result} for call in maps]
    for place in range(1, len(maps)):
        if all(keys) and not any(keys[place] & other for other in keys[:place] + keys[place + 1 :]):
            return Fault(
                maps[place], "Its keys are not those of the other records, so they never meet."
            )
    return None


def _forgetful_mapper(serial: Serial, rows: Rows, maps: list[Call], pool: Rows) -> Fault | None:
    expected = plain(serial(list(rows)))
    for call in maps:
        if (record := call.args[0]) not in rows:
            continue
        rest = list(rows)
        rest.remove(record)
        if not call.result and not same(expected, plain(serial(list(rest)))):
            return Fault(call, "It emits nothing, and yet the result depends on this record.")
        others = ([other] for other in _rows_like(record, pool) if other not in rest)
        for [other], result in _that_matter(others, serial, rest, expected):
            with suppress(CheckFailed):
                if same(plain(call.result), plain(call.answer(other))):
                    return Fault(call, _alike(other, [], expected, result))
    return None


def _stray_row(reduces: list[Call], expected: Any) -> Fault | None:
    """Where the reducers' lists go end to end, find one with a row that does not belong."""
    if not isinstance(expected, list):
        return None
    wanted = set(map(show, expected))
    for call in reduces:
        rows = plain(call.result) if isinstance(call.result, list) else []
        if stray := [r for r in rows if isinstance(r, tuple) and show(r) not in wanted]:
            return Fault(call, f"The row {show(stray[0])} is not in the result.", is_proved=False)
    giving = [call for call in reduces if call.result]
    if len(giving) == 1 and isinstance(rows := plain(giving[0].result), list):
        lost = [row for row in expected if show(row) not in map(show, rows)]
        return Fault(giving[0], f"No step gives the row {show(lost[0])}.", False) if lost else None
    return None


def _harmful_combiner(maps: list[Call], combines: list[Call], reduces: list[Call]) -> Fault | None:
    for call in combines:
        key, given = call.args[:2]
        if not _are_pairs(call.result) or any(new != key for new, _ in call.result):
            return Fault(call)
        returned = [value for _, value in call.result]
        mapped = [value for other in maps for own, value in other.result if own == key]
        for more in ([], mapped[:1], mapped[-1:]) if reduces else ():
            before, after = (_outcome(reduces[0], key, v + more) for v in (given, returned))
            if before != after:
                beside = f", with {shown(more[0])} beside them," if more else ""
                return Fault(
                    call,
                    f"For the values that it received{beside} `{reduces[0].answer.name}` gives "
                    f"{before}. For those that it returned, {after}. So the fault is in one "
                    "of the two: they must agree on what a value means.",
                )
    return None


def _outcome(reduce: Call, key: Any, values: Rows) -> str:
    try:
        return shown(reduce.answer(key, values))
    except CheckFailed:
        return "an error"


def _that_matter(
    others: Iterator[Rows], serial: Serial, beside: Rows, expected: Any
) -> list[tuple[Rows, Any]]:
    """Keep the inputs that change the serial result."""
    found = []
    for other in islice(others, 10 * MOST_TRIED):
        with suppress(Exception):  # a row made of the fields of two may make no sense
            if not same(expected, result := plain(serial(beside + other))):
                found.append((other, result))
    return found[:MOST_TRIED]


def _lists_like(rows: Rows, pool: Rows) -> Iterator[Rows]:
    for place, row in enumerate(rows):
        yield rows[:place] + rows[place + 1 :]
        yield [*rows, row]
    for place, row in enumerate(rows):
        yield from ([*rows[:place], other, *rows[place + 1 :]] for other in _rows_like(row, pool))
    yield from ([*rows, other] for other in pool)


def _rows_like(row: Any, pool: Rows) -> Iterator[Any]:
    """Yield other rows. Of a record, change one field at a time."""
    if not isinstance(row, tuple):
        yield from pool
        return
    make = getattr(type(row), "_make", tuple)
    for place in range(len(row)):
        values = {repr(other[place]): other[place] for other in pool if len(other) == len(row)}
        for value in islice(values.values(), 8):
            yield make((*row[:place], value, *row[place + 1 :]))


def _alike(other: Any, beside: Rows, expected: Any, result: Any) -> str:
    where = f"with the rows {shown(beside)} too, " if beside else ""
    return (
        f"It gives the same for {shown(other)}, and yet {where}the result must then be "
        f"{show(result)} and not {show(expected)}. No later step can tell the two apart."
    )


def _keys(table: Any) -> set[Any] | None:
    entries = plain(table.T if type(table).__name__ == "DataFrame" else table)
    return set(entries) if isinstance(entries, dict) else None


def _are_pairs(result: Any) -> bool:
    is_list = isinstance(result, list | tuple | set)
    return is_list and all(isinstance(p, tuple | list) and len(p) == 2 for p in result)


def _noted(rows: Rows, covered: list[Rows]) -> Rows:
    covered.append(rows)
    return rows
