"""Set an exam, give each student a paper, and make the source by which that paper is graded."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode, v4

from mrcourse import paths, release
from mrcourse.classroom import stored
from mrcourse.classroom.class_record import ClassRecord
from mrcourse.classroom.course import Course, Say
from mrcourse.classroom.papers import Paper, Papers, with_texts
from mrcourse.classroom.people import Person
from mrcourse.errors import BadInput
from mrcourse.notebook_files import file_bytes, grade_id, is_test, read_notebook, task_of
from mrcourse.points import state_points
from mrcourse.practice import exam

_NO_WRITTEN_PART = ", and 0 for written answers"


def set_exam(course: Course, name: str, topics: Sequence[str]) -> Path:
    """Write the source, unless it is there already with these topics."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise BadInput(f"{name!r} cannot name an exam. Use up to 40 letters, digits and _.")
    source, sample = course.notebook("source", ".", name), exam.sample_paper(name, topics)
    wanted = sample.metadata.mrcourse.exam
    if source.parent.exists():
        if paths.is_exam(source) and topics_of(source) == wanted:
            return source
        raise BadInput(f"{source.parent} is there already. Give the exam another name.")
    for paper in Papers.load(course, name).given.values():
        if [problem["topic"] for problem in paper.problems] != wanted:
            raise BadInput(f"Papers of {name} were made on other topics. Give it another name.")
    paths.write_file(source, file_bytes(sample))
    return source


def topics_of(source: Path) -> list[str]:
    return paths.our_metadata(source)["exam"]


def give_papers(record: ClassRecord, name: str, out: Path, say: Say) -> Iterator[list[str]]:
    """Write a folder for each student, who keeps the paper that they have. Yield a row for each."""
    course, source = record.course, _exam_source(record, name)
    people = [p for _, p in sorted(record.records.people.items()) if not p.is_stand_in]
    if not people:
        raise BadInput("The class has no students yet. Give a list of them with --roster.")
    if out.resolve().is_relative_to(course.root):
        raise BadInput(f"{out} is inside the class. Name a folder outside it for the papers.")
    papers, files = Papers.load(course, name), release.released(source)
    template = _students_version(files.pop(source.name))
    for person in (person for person in people if person.id not in papers.given):
        papers.given[person.id] = _draw(course, source, person)
    papers.save(course, name)
    for person in people:
        notebook = out / person.id / source.name
        content = _printed(template, papers.given[person.id])
        if not notebook.exists():
            paths.write_file(notebook, content)
            for file, given in files.items():
                paths.write_file(notebook.parent / file, given)
        elif notebook.read_bytes() != content:
            say(f"{notebook} differs, and may hold answers, so it is left as it is.")
        yield [person.id, person.name, person.email, str(notebook.resolve())]


def grade_by_paper_of(record: ClassRecord, name: str, student: str, holder: str) -> str:
    """Settle a mix-up, in which a student was handed another's paper."""
    _exam_source(record, name)
    papers, holder = Papers.load(record.course, name), record.student(holder)
    if holder not in papers.given:
        raise BadInput(f"No paper of {name} was made for {holder}.")
    papers.swapped[student] = holder
    papers.save(record.course, name)
    record.assignment(name).papers = papers
    return f"{student}: is now graded by the paper of {holder}. Run `class grade`."


def source_of_paper(course: Course, source: Path, paper: Paper) -> Path:
    """Write the exam's source again, with this paper's problems in place of the sample's."""
    notebook = with_texts(read_notebook(source), exam.paper_texts(paper.problems, solved=True))
    unloaded, cells = exam.numbered(paper.problems), []
    for cell in filter(lambda cell: not _loads_checks(cell), notebook.cells):
        if is_test(cell) and (problem := unloaded.pop(task_of(grade_id(cell) or ""), None)):
            cells.append(exam.checks_cell(problem))
        cells.append(cell)
    notebook.cells = cells
    folder = course.private / "papers" / paper.id / source.stem
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source.parent, folder)
    paths.write_file(folder / source.name, file_bytes(notebook))
    return folder / source.name


def _exam_source(record: ClassRecord, name: str) -> Path:
    assignment = record.assignment(name, may_wait=False)
    if assignment.papers is None:
        raise BadInput(f"{name} is not an exam. To set one, give a new name and its topics.")
    if not assignment.source:
        raise BadInput(f"{name} has left source/. Put it back first.")
    return assignment.source


def _draw(course: Course, source: Path, person: Person) -> Paper:
    seed = int(stored.digest(f"{course.seed()} {source.stem} {person.id}".encode())[:12], 16)
    problems = exam.draw_paper(topics_of(source), seed)
    who = f"{person.name} ({person.id})" if person.name else person.id
    line = "This paper is for `{}`. If that is not you, say so now.".format(who.replace("`", "'"))
    return Paper(problems, exam.paper_texts(problems) | {exam.holder_cell(source.stem): line})


def _students_version(released: bytes) -> NotebookNode:
    notebook = v4.reads(released)
    notebook.cells = [cell for cell in notebook.cells if not _loads_checks(cell)]
    notebook.metadata.pop("mrcourse")
    return notebook


def _printed(template: NotebookNode, paper: Paper) -> bytes:
    """Drop the drawn questions' tests, once their points are stated."""
    notebook, drawn = with_texts(template, paper.texts), exam.numbered(paper.problems)
    state_points(notebook.cells)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not (is_test(cell) and task_of(grade_id(cell) or "") in drawn)
    ]
    for cell in notebook.cells:
        cell.source = cell.source.replace(_NO_WRITTEN_PART, "")
        cell.metadata.get("nbgrader", {}).pop("checksum", None)  # it is the sample's
    return file_bytes(notebook)


def _loads_checks(cell: NotebookNode) -> bool:
    return not grade_id(cell) and "practice_checks(" in cell.source
