"""Open a zip or a folder of submissions, and sort its files by who handed them in, and when."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from mrcourse.classroom import inbound
from mrcourse.classroom.attempts import Arrival, Sender
from mrcourse.classroom.handed_in import (
    SECRET,
    TIMESTAMP,
    HandedIn,
    files_in_folder,
    files_in_zip,
    files_inside,
)
from mrcourse.classroom.lms import brightspace, exchange
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.lms.systems import labels_of
from mrcourse.classroom.people import Person
from mrcourse.classroom.times import in_utc_by_default
from mrcourse.classroom.wrappers import unwrapped
from mrcourse.errors import BadInput
from mrcourse.grading.submission import MOST_BYTES, Unreadable

MOST_FILES = 50_000
MOST_UNPACKED = 4 * 2**30


@dataclass
class Download:
    hand_ins: dict[Arrival, list[HandedIn]] = field(default_factory=dict)  # by their own names
    strays: list[HandedIn] = field(default_factory=list)  # which should be somebody's
    clutter: list[HandedIn] = field(default_factory=list)


@contextmanager
def opened(download: Path) -> Iterator[list[HandedIn]]:
    if download.is_dir():
        folder = download.resolve()
        yield inbound.files_of(folder) if inbound.is_live(folder) else files_in_folder(folder)
        return
    try:
        archive = zipfile.ZipFile(download, metadata_encoding="utf-8")
    except (zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise BadInput(
            f"{download} cannot be read as a zip file ({error}). Download it again, or unpack it "
            "and name the folder."
        ) from error
    with archive:
        yield files_in_zip(archive)


def sort_out(
    files: list[HandedIn],
    source: str,
    assignment: str,
    people: Collection[Person],
    groups: set[str],
) -> Download:
    """Sort files by hand-in. Known people and groups help where a name can be read in two ways."""
    ids, download = {id_ for person in people for id_ in person.ids}, Download()
    files = [file for file in files if not exchange.is_for_another(file.top, assignment)]
    download.strays = [file for file in files if file.is_stray]
    files = [file for file in files if not file.is_stray]
    files, unclaimed = unwrapped(files, assignment, lambda name: name.casefold() in ids)
    canvas_ids = {person.lms_user_id for person in people if not person.is_stand_in}
    top = replace(TopLevel.of(files, assignment), groups=groups, canvas_ids=canvas_ids)
    # A user name or a made-up time could look like another system's, which would skip the checks.
    is_live = any(file.changed for file in files)
    labels, by_arrival = exchange.labels(top) if is_live else labels_of(top), defaultdict(list)
    for file in _within_limits(source, files):
        if label := labels.get(file.top) or _by_folder(file):
            own = PurePosixPath(label.file, *file.path.parts[1:])
            arrival = Arrival(label.sender, source, time=label.time, late=label.late)
            arrival = replace(arrival, address=label.address)
            by_arrival[arrival].append(replace(file, path=own, upload=label.upload))
        elif not exchange.PATTERN.fullmatch(file.top):  # which also holds other assignments
            unclaimed.append(file)
    for arrival, own_files in by_arrival.items():
        sender = arrival.sender
        if (
            sender.system == "folder"
            and sender.name.casefold() not in ids
            and _has_senders(own_files)
        ):
            refusal = "is in a download of its own; collect that by itself"
            unclaimed += [replace(f, path=sender.name / f.path, refusal=refusal) for f in own_files]
        else:
            # nbgrader's notes are read here, and need no line each among what is passed over.
            notes = (SECRET, TIMESTAMP) if sender.system == "exchange" else ()
            work = [file for file in own_files if str(file.path) not in notes]
            download.hand_ins[_with_notes(arrival, own_files, assignment)] = work
    for file in unclaimed:
        is_clutter = file.is_clutter or file.top == brightspace.INDEX
        (download.clutter if is_clutter else download.strays).append(file)
    return download


def _within_limits(name: str, files: list[HandedIn]) -> list[HandedIn]:
    # One oversized file is refused by itself, and must not cost the others their turn.
    unpacked = sum(file.size for file in files if file.size <= MOST_BYTES)
    if len(files) > MOST_FILES or unpacked > MOST_UNPACKED:
        raise BadInput(
            f"{name} holds {len(files):,} files of {unpacked / 2**30:.1f} GB, and the limits "
            f"are {MOST_FILES:,} and {MOST_UNPACKED // 2**30} GB. Collect it in parts."
        )
    return files


def _by_folder(file: HandedIn) -> Label | None:
    """Take a folder or a zip that no system has named to be named after its student."""
    if file.top.startswith((".", "/", "__MACOSX")) or exchange.PATTERN.fullmatch(file.top):
        return None
    if len(file.path.parts) > 1:
        return Label(Sender("folder", file.top))
    return Label(Sender("folder", file.top[: -len(".zip")]), file.top) if file.is_zip else None


def _has_senders(files: list[HandedIn]) -> bool:
    """Tell whether these files, which seemed one student's, have the names of several."""
    with suppress(Unreadable):
        files = files_inside(files[0]) if len(files) == 1 and files[0].is_zip else files
    return len({label.sender for label in labels_of(TopLevel.of(files, "")).values()}) > 1


def _with_notes(arrival: Arrival, files: list[HandedIn], assignment: str) -> Arrival:
    """Read the notes beside the work, but not from a learning system, where a student made them."""
    by_path = {str(file.path): file for file in files}
    if arrival.sender.system == "exchange":
        secret = by_path[SECRET].text() if SECRET in by_path else ""
        return inbound.with_true_time(replace(arrival, secret=secret), files)
    if arrival.sender.system != "folder":
        return arrival
    beside = [file.path.with_name(TIMESTAMP) for file in files if file.path.stem == assignment]
    places = [f"{assignment}/{TIMESTAMP}", *map(str, beside), TIMESTAMP]
    stamp = next((by_path[place] for place in places if place in by_path), None)
    return replace(arrival, time=in_utc_by_default(stamp.text())) if stamp else arrival
