"""Watch an attempt's disk, and note what a crash or a reader would find at each moment."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from mrcourse.checks import CheckFailed, Lent, Mistake, Section, show
from mrcourse.checks.disk import Disk, Moment

Files = dict[str, str]
Work = Callable[[Lent], object]  # one attempt, given the disk that it writes on
MOST_MOMENTS = 300
_IN_PLACE = Mistake(
    "The output is written in place, and `write` is not atomic. Write a draft, and rename it.",
    section=Section.ATOMIC,
)
_TAKEN_AWAY = Mistake(
    "The file is taken away first. `rename` replaces a file by itself, in one step.",
    section=Section.ATOMIC,
)


class Snapshot(NamedTuple):
    moment: Moment
    files: Files


def watched(work: Work, files: Files) -> list[Snapshot]:
    """Run an attempt on a copy of these files. The last snapshot is of what it leaves."""
    files = dict(files)
    snapshots: list[Snapshot] = []

    def note(moment: Moment) -> None:
        if len(snapshots) > MOST_MOMENTS:
            raise RuntimeError(f"One attempt takes over {MOST_MOMENTS} steps on the disk.")
        snapshots.append(Snapshot(moment, dict(files)))

    work(Lent(Disk(files, note)))
    return [*snapshots, Snapshot(Moment("after its last step"), dict(files))]


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_list(values: Any) -> list[Any]:
    """Refuse a generator, which would work in a notebook and could not be sent to a grader."""
    if not isinstance(values, list | tuple):
        raise TypeError("A combiner or a reducer must be given its values in a list.")
    return list(values)


def pairs_in(files: Files, name: str, advice: str = "") -> list[list[Any]]:
    if name not in files:
        got = f"the files {show(sorted(files))}"
        raise CheckFailed(f"There is no file {name!r}.", got=got, advice=advice)
    pairs = parsed(files[name])
    if not isinstance(pairs, list) or not all(isinstance(p, list) and len(p) == 2 for p in pairs):
        raise CheckFailed(
            f"The file {name!r} does not hold a JSON list of pairs.",
            got=show(files[name]),
            advice="`json.dumps` turns a list of pairs into that text.",
        )
    return pairs


def verify_every_crash(work: Work, names: Collection[str], verify: Callable[[Files], None]) -> None:
    """Fail unless each of `names` is always whole or absent, and every retry ends well."""
    snapshots = watched(work, {})
    verify(snapshots[-1].files)
    verify_whole_or_absent(snapshots, names)
    for moment, left in snapshots:
        try:
            retry = watched(work, left)
            verify(retry[-1].files)
            verify_whole_or_absent(retry, names)
        except CheckFailed as failure:
            steps = [f"An attempt stopped {moment}, and the task was run again."]
            raise failure.completed(steps=[*steps, f"The retry found {show(left)}"]) from None


def verify_whole_or_absent(snapshots: list[Snapshot], names: Collection[str]) -> None:
    final = snapshots[-1].files
    for name in names:
        has_appeared = False
        for moment, files in snapshots:
            if name in files and _contents(files[name]) != _contents(final[name]):
                written = {m.names[0] for m, _ in snapshots if m.operation == "write"}
                raise CheckFailed(
                    f"If the attempt crashes {moment}, a reader finds {name!r} unfinished.",
                    "the whole file, or none",
                    show(files[name]),
                    cause=_IN_PLACE if name in written else None,
                )
            if has_appeared and name not in files:
                headline = f"If the attempt crashes {moment}, {name!r} was there and is gone."
                raise CheckFailed(headline, cause=_TAKEN_AWAY)
            has_appeared = name in files


def _contents(text: str) -> list[str] | None:
    """Two attempts may write the same pairs in another order."""
    pairs = parsed(text)
    return sorted(map(repr, pairs)) if isinstance(pairs, list) else None
