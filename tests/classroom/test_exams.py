"""Each student sits a paper of their own, and is graded by it."""

import shutil
from pathlib import Path

import nbformat
import pytest

from mrcourse.classroom import exams
from mrcourse.classroom.class_record import opened
from mrcourse.classroom.collection import collect, enrol_rosters
from mrcourse.classroom.creation import new_course
from mrcourse.classroom.handout import check_class
from mrcourse.classroom.papers import Papers, with_texts
from mrcourse.errors import BadInput
from mrcourse.notebook_files import file_bytes, grade_id, read_notebook
from mrcourse.practice import exam
from mrcourse.practice.notebook import text_cell
from mrcourse.practice.orders import ORDERS, OrderedQuestion
from mrcourse.practice.parameters import question_of, round_of
from mrcourse.practice.topics import TOPICS
from mrcourse.practice.wording import example_rows
from tests.classroom.test_releases import handout, release
from tests.helpers.classes import exported, feedback, grade_all, scores
from tests.helpers.support import cell_called

EXAM, ON = "midterm", ["partials", "mend"]
USABLE = [name for name in TOPICS if name not in ("counters", "predict")]


def given(course, *students, out="papers"):
    """Returns each student's file, and what was said."""
    roster, said = course.root.parent / "roster.csv", []
    roster.write_text("\n".join(["id", *students]))
    exams.set_exam(course, EXAM, ON)
    with opened(course, print) as record:
        enrol_rosters(record, EXAM, [roster], print)
        rows = list(exams.give_papers(record, EXAM, course.root.parent / out, said.append))
    return {student: Path(file) for student, *_, file in rows}, "\n".join(said)


def solved(course, file, by):
    """Fill a paper in with the right answers to this student's."""
    texts = exam.paper_texts(Papers.load(course, EXAM).given[by].problems, solved=True)
    answers = {name: text for name, text in texts.items() if name.endswith("-answer")}
    return file_bytes(with_texts(read_notebook(file), answers))


def stated_result(parameters, example):
    if parameters["form"] == "round":
        one = round_of(parameters)
        return one.serial(example), {"changed": one.changes(example)}
    question = question_of(parameters)
    if parameters["form"] == "sort":
        return OrderedQuestion(question, ORDERS[parameters["order"]]).serial(example)
    return pytest.approx(question.serial(example_rows(question)))


@pytest.mark.parametrize("topic", USABLE)
def test_all_papers_have_the_samples_tests_and_a_trial_that_gives_the_examples_result(topic):
    sample = exam.sample_paper(EXAM, [topic, topic])
    for seed in range(0, 10**13, 10**13 // 7):
        problems = exam.draw_paper([topic, topic], seed)
        assert problems[0]["statistic"] != problems[1]["statistic"]
        for test in exam._tests("q1", problems[0]):
            assert cell_called(sample, grade_id(test)).source == test.source
        texts, names = exam.paper_texts(problems, True), {}
        *before, last = texts["q1-demo"].splitlines()
        imports = cell_called(sample, "setup").source.partition("\n")[2]
        exec("\n".join([imports, texts["q1-answer"], *before]), names)
        assert eval(last, names) == stated_result(problems[0], names["example"])


def test_a_paper_has_nothing_that_leads_to_its_solution(new_class):
    course = new_class()
    files, _ = given(course, "ada", "ben")
    text, paper = files["ada"].read_text("utf-8"), Papers.load(course, EXAM).given["ada"]
    nbformat.validate(notebook := nbformat.reads(text, 4))
    assert "There are 4 automatic points. Each" in text
    for secret in (course.seed(), paper.problems[0]["seed"], "practice", "check.", "Hint"):
        assert str(secret) not in text
    assert "NotImplementedError" in cell_called(notebook, "q1-answer").source
    assert paper.questions.isdisjoint(Papers.load(course, EXAM).given["ben"].questions)


def test_papers_stay_as_they_were_and_no_answer_is_overwritten(new_class, tmp_path):
    course = new_class()
    files, _ = given(course, "ben", "cy")
    first = {student: file.read_bytes() for student, file in files.items()}
    files["ben"].write_bytes(answered := solved(course, files["ben"], "ben"))
    files, said = given(course, "ada", "ben", "cy")
    assert (files["ben"].read_bytes(), files["cy"].read_bytes()) == (answered, first["cy"])
    assert "may hold answers" in said
    (course.root / f"attempts/{EXAM}/papers.json").unlink()
    assert given(course, "ben", out="again")[0]["ben"].read_bytes() == first["ben"]
    next_year = new_course(tmp_path / "next", last=course)
    assert given(next_year, "ben")[0]["ben"].read_bytes() != first["ben"]


def test_an_exam_never_goes_into_a_handout(new_class):
    course = new_class()
    for name in course.sources():
        shutil.rmtree(course.source(name).parent)
    exams.set_exam(course, EXAM, ON)
    files, said = handout(course)
    assert not [name for name in files if EXAM in name]
    assert EXAM in said.splitlines()[-1]
    with pytest.raises(BadInput, match="is an exam"):
        release(course, EXAM)


@pytest.mark.parametrize(
    ("name", "topics", "cause"),
    [
        ("mid term", ON, "cannot name an exam"),
        ("keys_and_counts", ON, "is there already"),
        (EXAM, ["laws"], "is there already"),
        ("final", ["08"], "only predictions"),
        ("final", ["18"], "only predictions"),
        ("final", ["lwas"], "There is no topic"),
    ],
)
def test_an_exam_that_cannot_be_set_is_refused(new_class, name, topics, cause):
    course = new_class()
    before = exams.set_exam(course, EXAM, ON).read_bytes()
    with pytest.raises(BadInput, match=cause):
        exams.set_exam(course, name, topics)
    assert (len(course.sources()), course.source(EXAM).read_bytes()) == (3, before)


@pytest.mark.slow
def test_each_is_graded_by_their_own_paper_and_anothers_is_flagged(new_class, monkeypatch):
    course = new_class()
    monkeypatch.setattr(type(course), "seed", lambda _: 123456789012)
    for name in course.sources():
        shutil.rmtree(course.source(name).parent)
    source = read_notebook(exams.set_exam(course, EXAM, ON))
    essay = text_cell("why-answer", "Because the partials merge in any order.")
    essay.metadata.nbgrader |= {"solution": True, "grade": True, "locked": False, "points": 3}
    source.cells += [text_cell("why-prompt", "## Why?"), essay]
    cell_called(source, "q2-test-mended").metadata.nbgrader.points = 5
    nbformat.write(source, course.source(EXAM))
    check_class(course, 2, print)

    files, _ = given(course, "ada", "ben", "cy", "di")
    assert "7 automatic points, and 3 for" in files["ada"].read_text("utf-8")
    assert essay.source not in files["ada"].read_text("utf-8")
    folder, adas = files["ada"].parents[1], solved(course, files["ada"], "ada")
    files["cy"].write_bytes(solved(course, files["cy"], "ada"))
    (folder / "stranger").mkdir()
    for student in ("ada", "ben", "stranger"):
        (folder / student / f"{EXAM}.ipynb").write_bytes(adas)
    collect(course, EXAM, folder, [], print)
    grade_all(course)
    assert {s: (r["status"], r["auto_score"]) for s, r in exported(course).items()} == {
        "ada": ("graded", "7"),
        "ben": ("review", "0"),
        "cy": ("graded", "0"),
        "di": ("graded", "0"),
        "stranger": ("unreadable", ""),
    }
    assert "the paper of ada" in exported(course)["ben"]["note"]
    assert "the paper of ada" not in feedback(course, "ben", EXAM)
    wanted = Papers.load(course, EXAM).given["di"].texts["q1-prompt"].split("**")[1]
    assert wanted in feedback(course, "di", EXAM)
    shutil.rmtree(course.private / "papers")
    assert "0 to grade" in grade_all(course)[0]
    assert not (course.private / "papers").exists()

    with opened(course, print) as record:
        exams.grade_by_paper_of(record, EXAM, "ben", "ada")
    grade_all(course)
    assert scores(course, "ben") == ("graded", "7", "0")
