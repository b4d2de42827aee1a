"""Read the live `inbound` of nbgrader's exchange, in which students choose every name.

So who handed a folder in, and when, is taken from the file system, which they cannot deceive.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo, available_timezones

from nbgrader.utils import find_owner

from mrcourse.classroom.attempts import Arrival
from mrcourse.classroom.handed_in import HandedIn, files_in_folder
from mrcourse.classroom.lms.exchange import PATTERN
from mrcourse.classroom.times import UnclearTime, read_time
from mrcourse.grading.submission import Unreadable

SLACK = timedelta(minutes=1)  # for copying, and for a file server's clock
NBGRADERS_FORMAT = "%Y-%m-%d %H:%M:%S.%f UTC"
NO_WAITING = getattr(os, "O_NONBLOCK", 0)  # or a named pipe would stop us. Windows has neither


def is_live(folder: Path) -> bool:
    """Tell whether everybody may write to it and not list it, as nbgrader has made it."""
    return folder.stat().st_mode & stat.S_IRWXO == stat.S_IWOTH | stat.S_IXOTH


def files_of(inbound: Path) -> list[HandedIn]:
    """List the hand-ins' files. A folder that cannot be trusted becomes one stray."""
    found = []
    for folder in sorted(inbound.iterdir()):
        try:
            _check_sender(folder)
            found += _own_files(folder)
        except (Unreadable, OSError) as error:
            why = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else str(error)
            name = PurePosixPath(folder.name.encode(errors="backslashreplace").decode())
            found.append(HandedIn(name, 0, bytes, why, is_stray=True))
    return found


def with_true_time(arrival: Arrival, files: list[HandedIn]) -> Arrival:
    """Keep the time in the folder's name only if that is when its files last changed."""
    changed = max((file.changed for file in files if file.changed), default=None)
    if not changed:
        return arrival
    for named in _readings(arrival.time):
        if abs(changed - named) <= SLACK:
            return replace(arrival, time=named.strftime(NBGRADERS_FORMAT))
    reason = (
        f"its folder in the exchange is dated {arrival.time}, but last changed at "
        f"{changed:%Y-%m-%d %H:%M:%S} UTC, which counts; if the exchange was moved or restored "
        "then, give its time with `--handed-in TIME`"
    )
    return replace(arrival, time=changed.strftime(NBGRADERS_FORMAT), review_reasons=(reason,))


def _check_sender(folder: Path) -> None:
    named = PATTERN.fullmatch(folder.name)
    if not named or folder.is_symlink() or not folder.is_dir():
        raise Unreadable("is no folder that nbgrader has made")
    # The instructor may hand in for anybody. In containers, everybody may be that one user.
    is_instructors = folder.lstat().st_uid == folder.parent.stat().st_uid
    if not is_instructors and (owner := _owner(folder)) != named["user"]:
        raise Unreadable(f"names {named['user']}, but belongs to {owner}, so it is refused")


def _owner(path: Path) -> str:
    with suppress(KeyError):
        return find_owner(path)
    return f"user number {path.lstat().st_uid}"


def _own_files(folder: Path) -> list[HandedIn]:
    before, found = folder.lstat(), []
    for file in files_in_folder(folder):
        if not file.refusal:
            status = (path := folder / file.path).lstat()
            if status.st_uid != before.st_uid:
                raise Unreadable(f"holds {file.path}, which belongs to another user")
            # Unlike the time of modification, a file's owner cannot set this one.
            changed = datetime.fromtimestamp(max(status.st_ctime, before.st_ctime), UTC)
            file = replace(file, read=partial(_read_unchanged, path, status), changed=changed)
        found.append(replace(file, path=folder.name / file.path))
    return found


def _read_unchanged(path: Path, listed: os.stat_result) -> bytes:
    """Read the very file that was listed. By now a link to the solutions could have its name."""
    with os.fdopen(os.open(path, os.O_RDONLY | NO_WAITING), "rb") as file:
        if os.path.samestat(listed, os.fstat(file.fileno())):
            content = file.read(listed.st_size)
            if os.fstat(file.fileno()).st_ctime_ns == listed.st_ctime_ns:
                return content
    raise Unreadable("changed while it was being collected")


def _readings(time: str) -> Iterator[datetime]:
    """Yield each moment that a time can mean. nbgrader abbreviates zones, and CST names three."""
    with suppress(UnclearTime):
        yield read_time(time, [UTC])
        return
    for zone in available_timezones():
        with suppress(UnclearTime):
            yield read_time(time, [ZoneInfo(zone)])
