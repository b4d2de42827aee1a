"""Find the attempts at an assignment among the files that somebody handed in together."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode

from mrcourse.classroom.attempts import Arrival
from mrcourse.classroom.handed_in import HandedIn, with_zips_opened
from mrcourse.classroom.stored import digest
from mrcourse.grading.submission import Unreadable, parse_cells, recognise

_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".tgz", ".gz")


@dataclass
class Found:
    arrival: Arrival
    content: bytes | None  # None if nothing could be read

    @property
    def id(self) -> str:
        return digest(self.arrival.problem.encode() if self.content is None else self.content)


@dataclass
class Sifted:
    found: list[Found] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # why, by file


def sift(
    files: list[HandedIn], arrival: Arrival, assignment: str, outlines: Mapping[str, NotebookNode]
) -> Sifted:
    """Complete `arrival` for each attempt. Files that hold none make one unreadable attempt."""
    sifted, refused = Sifted(), []
    for file in with_zips_opened(files):
        if why := _why_no_attempt(file, assignment, outlines):
            sifted.passed_over[str(file.path)] = why
            refused += [f"{file.path} {file.refusal}"] if file.refusal else []
        else:
            sifted.found.append(_as_attempt(file, arrival))
    if not sifted.found:
        reasons = [f"{path} ({why})" for path, why in sifted.passed_over.items()]
        listed = ", ".join(reasons[:5]) or "no files"
        problem = f"no notebook of this assignment was handed in: {listed}"
        upload = max((file.upload for file in files), default=arrival.upload)
        sifted.found, refused = [Found(replace(arrival, problem=problem, upload=upload), None)], []
    batch = arrival.batch or digest(" ".join(sorted(f.id for f in sifted.found)).encode())
    for found in sifted.found:
        found.arrival = replace(found.arrival, batch=batch, notes=tuple(refused))
    return sifted


def _why_no_attempt(file: HandedIn, assignment: str, outlines: Mapping[str, NotebookNode]) -> str:
    if file.is_clutter:
        return "a hidden or helper file"
    name = file.path.name
    if file.is_zip and not file.refusal:
        return "a zip with no notebook in it"
    try:
        theirs = recognise(parse_cells(file.content()), name, outlines)
    except Unreadable:
        is_another = any(other in name for other in outlines) and assignment not in name
        is_meant = ".ipynb" in name.lower() and not name.lower().endswith((".pdf", ".html"))
        if (is_meant or name.lower().endswith(_ARCHIVES)) and not is_another:
            return ""  # an attempt that cannot be read
        return file.refusal or "not a notebook"
    if theirs == assignment:
        return ""
    return f"a notebook of {theirs}" if theirs else "a notebook of no assignment"


def _as_attempt(file: HandedIn, arrival: Arrival) -> Found:
    content, problem = None, ""
    try:
        if file.path.name.lower().endswith(_ARCHIVES):
            raise Unreadable(file.refusal or "is packed, but not as a zip")
        content = file.content()
        parse_cells(content)
    except Unreadable as error:
        problem = f"{file.path.name} {error}"
    step = arrival.step + file.repeat
    upload = file.upload or arrival.upload
    own = replace(arrival, file=str(file.path), upload=upload, step=step, problem=problem)
    return Found(own, content)
