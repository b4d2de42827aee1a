"""What a class has released, as a zip for students."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from mrcourse import paths, release
from mrcourse.classroom.class_record import ClassRecord, opened
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.lessons import refuse_untitled
from mrcourse.classroom.links import Links
from mrcourse.classroom.readiness import validate_all
from mrcourse.classroom.releases import Material, Releases, note_solutions_out, why_solutions_wait
from mrcourse.classroom.settings import TEMPLATES
from mrcourse.classroom.validation import Validation
from mrcourse.errors import BadInput
from mrcourse.leaks import refuse_leaks_in_lessons

TOP = "mapreduce-course"


def check_class(course: Course, jobs: int, say: Say, with_banks: bool = False) -> list[Validation]:
    """Validate every assignment, drafts too, and list what a handout would ship."""
    validations = validate_all(course, list(course.sources().values()), jobs, say, with_banks)
    material = Material(course)
    releases = Releases.load(course) or material.whole_course()
    _course_files(material, releases, releases.solutions, validations, say)
    _say_contents(material, releases, say)
    return validations


def write_handout(course: Course, target: Path, jobs: int, say: Say) -> None:
    paths.refuse_unless_zip(target)
    material = Material(course)
    releases = Releases.load(course) or material.whole_course()
    if not set(material.names) & set(releases.names):
        raise BadInput("Nothing is released. Name lessons and assignments to `class release`.")
    sources = [course.source(name) for name in material.assignments if name in releases.names]
    validations = validate_all(course, sorted(sources, key=paths.lesson_before), jobs, say)
    # The zip appears last, so that no solution is out before the record says so.
    with paths.writing(target) as scratch, opened(course, say) as record:
        released = [source.stem for source in sources if source.stem in releases.solutions]
        solved = _solutions_due(record, released, say)
        files = dict(_program_files()) | _course_files(material, releases, solved, validations, say)
        files[paths.CLASS_ID] = releases.class_id.encode()
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as out:
            for name, content in files.items():
                out.writestr(f"{TOP}/{name}", content)
        releases.save(course)  # from now on, whatever is added to the class is a draft
        for name in solved:
            note_solutions_out(record, name)
    _say_contents(material, releases, say)


def _solutions_due(record: ClassRecord, names: list[str], say: Say) -> list[str]:
    waits = {name: why_solutions_wait(record, name) for name in names}
    for name, why in waits.items():
        say(f"The solutions of {name} {why or 'go out, with its explanations and last hints'}.")
    return [name for name, why in waits.items() if not why]


def _say_contents(material: Material, releases: Releases, say: Say) -> None:
    say(f"In the handout: {', '.join(n for n in material.names if n in releases.names)}.")
    if kept := material.kept_back(releases):
        say(f"Kept back, as `class release` has not released them: {', '.join(kept)}.")


def _program_files() -> Iterator[tuple[str, bytes]]:
    yield "README.md", (TEMPLATES / "handout_readme.md").read_bytes()
    for name in ("start.py", "pyproject.toml", "environment.yml"):
        yield name, (paths.PROJECT_FILES / name).read_bytes()
    for module in paths.code_files():
        if not module.is_relative_to(TEMPLATES.parent):
            yield module.relative_to(paths.ROOT).as_posix(), module.read_bytes()


def _course_files(
    material: Material,
    releases: Releases,
    solved: list[str],
    validations: list[Validation],
    say: Say,
) -> dict[str, bytes]:
    """Gather the released lessons and assignments, with no link to anything else."""
    files = _lesson_files(material, releases, solved)
    in_workspace = {*files, *(f"workers/{module.name}" for module in paths.WORKERS.glob("*.py"))}
    for terms in (validation.terms for validation in validations):
        name, folder = terms.source.stem, f"notebooks/exercises/{terms.source.stem}"
        if material.is_out(name, releases):
            own = release.for_handout(terms.source, terms.inside, with_solutions=name in solved)
            files |= {f"{folder}/{file}": content for file, content in own.items()}
            in_workspace |= {f"{folder}/{file}" for file in release.released(terms.source)}
    links = Links(in_workspace)
    files |= {name: links.mended(name, files[name]) for name in in_workspace & files.keys()}
    stock = [notebook.stem for notebook in (*paths.lessons(), *paths.EXERCISES.iterdir())]
    for name, path in sorted(links.removed):
        if Path(path).stem not in (*material.names, *stock):
            say(f"{Path(name).name} links to {path}, which is not there. It goes out as text.")
    return files


def _lesson_files(material: Material, releases: Releases, solved: list[str]) -> dict[str, bytes]:
    lessons = [lesson for name, lesson in material.lessons.items() if name in releases.names]
    for lesson in lessons:
        refuse_untitled(lesson)
    files = dict(release.lesson_files(lessons))
    secret = [source for name, source in material.assignments.items() if name not in solved]
    refuse_leaks_in_lessons(files, secret)
    return files
