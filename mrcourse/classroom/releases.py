"""What a class has released. A handout has that, and all else is a draft."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mrcourse import paths
from mrcourse.classroom import stored
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.course import Course
from mrcourse.classroom.lessons import updated_lessons
from mrcourse.errors import BadInput, suggestion

FILE = "released.json"
ALL = "all"


@dataclass
class Releases:
    names: list[str] = field(default_factory=list)  # of lessons and assignments
    solutions: list[str] = field(default_factory=list)
    # It tells this class's handouts from another's. One made from the seed could give that away.
    class_id: str = field(default_factory=lambda: secrets.token_hex(8))

    @classmethod
    def load(cls, course: Course) -> "Releases | None":
        """Return None if the class has never released or handed out anything."""
        if_deleted = "then run `class release` again for all that has gone out."
        return stored.load(course.root / FILE, lambda values: cls(**values), if_deleted)

    def save(self, course: Course) -> None:
        stored.save(course.root / FILE, self)


class Material:
    """All that a class could hand out. No draft is read here, so a broken one stops nothing."""

    def __init__(self, course: Course) -> None:
        self.lessons = updated_lessons(course)
        sources = {name: course.notebook("source", ".", name) for name in course.source_names()}
        self.exams = [name for name, source in sources.items() if paths.is_exam(source)]
        self.assignments = {name: s for name, s in sources.items() if name not in self.exams}
        self.names = [*self.lessons, *self.assignments]

    def whole_course(self) -> Releases:
        """Choose for a class that hands out before it has released anything."""
        stock = [lesson.stem for lesson in paths.lessons() if lesson.stem in self.lessons]
        return Releases([*stock, *self.assignments])

    def named(self, text: str) -> str:
        """Find a lesson by its number, or anything by its name or its path."""
        name = Path(text).stem
        numbered = [lesson for lesson in self.lessons if lesson[:2] == name.zfill(2)]
        if name in self.names or len(numbered) == 1:
            return name if name in self.names else numbered[0]
        if name in self.exams:
            raise BadInput(f"{name} is an exam. Its papers go out only by `class exam`.")
        if numbered:
            raise BadInput(f"Several lessons have that number. Name one: {', '.join(numbered)}.")
        raise BadInput(
            f"There is no lesson or assignment {text!r}. A lesson is lessons/NN_NAME.ipynb, and an "
            f"assignment source/NAME/NAME.ipynb. {suggestion(name, self.names)}"
        )

    def kept_back(self, releases: Releases) -> list[str]:
        return [name for name in (*self.names, *self.exams) if not self.is_out(name, releases)]

    def is_out(self, name: str, releases: Releases) -> bool:
        return name in releases.names and name in self.names


def release(
    record: ClassRecord, texts: Sequence[str], of_solutions: bool = False, withdraw: bool = False
) -> Iterator[str]:
    """Change what is released, or with no texts change nothing. Say what a handout now has."""
    material, releases = Material(record.course), Releases.load(record.course)
    if texts:
        releases = releases or Releases()
        chosen = releases.solutions if of_solutions else releases.names
        if withdraw:
            names = set(chosen if ALL in texts else map(material.named, texts))
        else:
            names = set(map(material.named, texts))
            for name in sorted(names) if of_solutions else ():
                _refuse_solutions(record, material, releases, name)
        chosen[:] = sorted(set(chosen) - names if withdraw else {*chosen, *names})
        releases.solutions = [name for name in releases.solutions if name in releases.names]
        releases.save(record.course)
    if releases is None:
        yield "Nothing is released yet, so a first handout would have the whole course."
        return
    yield f"Released: {_listed([n for n in material.names if n in releases.names])}."
    for name in releases.solutions:
        yield f"The solutions of {name} {why_solutions_wait(record, name) or 'are released'}."
    yield f"Kept back: {_listed(material.kept_back(releases))}."


def why_solutions_wait(record: ClassRecord, name: str) -> str:
    """Say which due date or extension the solutions wait for, or nothing if all have passed."""
    records, for_all = record.records, record.records.of_assignment(name).due_date
    if for_all is None:
        return "wait for a due date, which `class due` sets"
    own = {student: records.of(name, student).due(for_all) for student in records.people}
    last, student = max([(for_all, ""), *((d, s) for s, d in own.items() if d and d > for_all)])
    if last < datetime.now(UTC):
        return ""
    whose = f"the extension of {student}" if student else "the due date"
    return f"wait for the first handout after {record.course.deadlines.show(last)}, {whose}"


def note_solutions_out(record: ClassRecord, name: str) -> None:
    """Remember when they first went out, and which attempts cannot have drawn on them."""
    records, for_all = record.records, record.records.of_assignment(name)
    if not for_all.solutions_out:
        for_all.solutions_out = datetime.now(UTC).isoformat()
        theirs = (records.of(name, student) for student in records.students_in(name))
        for_all.before_solutions = sorted({id_ for one in theirs for id_ in one.attempts})


def _refuse_solutions(
    record: ClassRecord, material: Material, releases: Releases, name: str
) -> None:
    if name not in material.assignments:
        raise BadInput(f"{name} is a lesson. Only an assignment has solutions.")
    if name not in releases.names:
        raise BadInput(f"{name} itself has not been released, so its solutions cannot be.")
    if not record.records.of_assignment(name).due:
        raise BadInput(
            f"Solutions go out after the due date, and {name} has none. Set it with `class due`."
        )


def _listed(names: list[str]) -> str:
    return ", ".join(names) or "nothing"
