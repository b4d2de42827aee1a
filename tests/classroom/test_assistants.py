"""Sharing and importing. The files here are written as the page writes them."""

import itertools
import json
import re

import pytest

from mrcourse.classroom import stored
from mrcourse.classroom.assistants import importing
from mrcourse.classroom.assistants.ledger import load_ledger
from mrcourse.classroom.assistants.settling import Decisions
from mrcourse.classroom.assistants.sharing import share
from mrcourse.classroom.class_record import opened, refresh
from mrcourse.cli import main
from mrcourse.errors import BadInput
from tests.helpers.classes import (
    FILE,
    NAME,
    collect_files,
    decide,
    feedback,
    grade_all,
    hand_in,
    mark,
    version,
)

CELL = "written-answer"
CLOCK = itertools.count(1)


def shared(course, *markers, **options):
    with opened(course, print) as record:
        return "\n".join(share(record, NAME, markers, course.root.parent, **options))


def page_of(course, marker):
    return course.root.parent / f"{NAME}-{marker}.html"


def data_of(course, marker):
    text = page_of(course, marker).read_text(encoding="utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


def students_on(course, marker):
    answers = load_ledger(course, NAME).answers
    return sorted(answers[one["token"]].student for one in data_of(course, marker)["answers"])


def saved(course, marker, cell=CELL, comment="", **points):
    """Write a marks file that is later than all before it. Whole points tick the first boxes."""
    data, answers, marks = data_of(course, marker), load_ledger(course, NAME).answers, {}
    for token in (one["token"] for one in data["answers"]):
        if (answer := answers[token]).student in points and answer.cell == cell:
            given = points[answer.student]
            ticks = [int(n < (given or 0)) for n in range(len(answer.criteria))]
            marks[token] = {"time": next(CLOCK), "points": given, "ticks": ticks, "reused": {}}
            marks[token]["comment"] = comment
    assert len(marks) == len(points)
    file = course.root.parent / f"marks-{next(CLOCK)}.json"
    file.write_text(json.dumps(data["file"] | {"marker": marker, "marks": marks}))
    return file


def imported(course, *files, **decisions):
    return importing.import_marks(course, list(files), Decisions(**decisions), print)


def in_gradebook(course, *students, cell=CELL):
    with course.gradebook() as book:
        return [book.find_grade(cell, NAME, NAME, student).manual_score for student in students]


def conflicts_in_report(course):
    page = (course.root / "report.html").read_text(encoding="utf-8")
    return re.findall(r'conflict">.*>(\w+)</a></strong>, Task 5\. .*: (.*)\.</p>', page)


def record_of(course):
    return {file: file.read_bytes() for file in course.root.glob("attempts/**/*.json")}


@pytest.fixture
def class_of(new_class):
    def make(*students):
        course = new_class()
        for student in students:
            hand_in(course, student, version("good"))
        return course

    return make


def test_what_needs_a_mark_is_dealt_evenly_and_late_work_moves_nothing(class_of):
    course = class_of("ada", "ben", "cy", "dee", "eve", "marked")
    hand_in(course, "blank", version("no essay"))
    refresh(course, print)
    mark(course, "marked", 0)
    shared(course, "one", "two")
    first, second = students_on(course, "one"), students_on(course, "two")
    assert (len(first), sorted(first + second)) == (3, ["ada", "ben", "cy", "dee", "eve"])
    tokens = [answer["token"] for answer in data_of(course, "one")["answers"]]
    assert tokens == sorted(tokens)
    file = saved(course, "one", **{first[0]: 0, first[1]: 1.5})
    hand_in(course, "late", version("reworded"))
    shared(course, "One", "two")
    assert students_on(course, "one") == first
    assert students_on(course, "two") == [*second, "late"]
    imported(course, file)
    assert in_gradebook(course, *first) == [0, 1.5, None]
    assert "two still has 3 to mark" in shared(course, "three", take_from=["one"])
    assert students_on(course, "three") == first[2:]


def test_a_newer_file_replaces_marks_and_the_same_or_an_older_changes_nothing(class_of):
    course = class_of("ada")
    shared(course, "one")
    old, new = saved(course, "one", ada=1), saved(course, "one", comment="<b>Ok\ud83d", ada=2)
    imported(course, old)
    assert not imported(course, new).conflicts
    before = record_of(course)
    said = imported(course, new, old).lines
    assert "1 as before" in said[0] and "1 out of date" in said[1]
    assert record_of(course) == before
    assert in_gradebook(course, "ada") == [2]
    page = feedback(course, "ada")
    assert "✓ Met: saying what gets equal weight" in page
    assert "✗ Not met: a second problem" in page and "&lt;b&gt;Ok" in page
    imported(course, saved(course, "one", ada=None))
    assert in_gradebook(course, "ada") == [None]
    assert "Met" not in feedback(course, "ada")


@pytest.mark.parametrize("step", [1, pytest.param(-1, marks=pytest.mark.slow)])
def test_markers_who_differ_leave_no_mark_in_either_order(class_of, step):
    course = class_of("ada", "ben", "cy")
    shared(course, "one", "two", double=3)
    files = saved(course, "one", ada=1, ben=2, cy=3), saved(course, "two", ada=0, ben=2, cy=2)
    for file in files[::step]:
        report = imported(course, file)
    assert in_gradebook(course, "ada", "ben", "cy") == [None, 2, None]
    assert "ada, written-answer: one gave 1, two gave 0" in report.conflicts[0]
    assert conflicts_in_report(course) == [
        ("ada", "one gave 1, two gave 0"),
        ("cy", "one gave 3, two gave 2"),
    ]
    assert len(imported(course, *files, prefer="two", student="ada").conflicts) == 1
    mark(course, "cy", 2.5)
    refresh(course, print)
    assert conflicts_in_report(course) == []
    assert not imported(course, *files).conflicts
    assert in_gradebook(course, "ada", "ben", "cy") == [0, 2, 2.5]


def test_the_instructors_mark_is_never_overwritten_unasked(class_of):
    course = class_of("ada", "ben", "cy")
    shared(course, "one")
    mark(course, "ada", 0, "Mine.")
    mark(course, "cy", None, "See me.")
    first = saved(course, "one", ada=1, ben=1, cy=1)
    assert "the gradebook has 0, one gave 1" in "".join(imported(course, first).conflicts)
    assert "See me." in feedback(course, "cy") and "✓ Met" in feedback(course, "cy")
    mark(course, "ben", 3)  # with the marker's 1 in view, so it is no conflict
    assert len(imported(course, first).conflicts) == 1
    second = saved(course, "one", ben=2)
    assert len(imported(course, second).conflicts) == 2
    assert in_gradebook(course, "ada", "ben") == [0, 3]
    imported(course, second, keep_mine=True, student="ben")
    report = imported(course, second, prefer="one")
    assert "'Mine.'" in "".join(report.lines) and not report.conflicts
    assert in_gradebook(course, "ada", "ben") == [1, 3]


def test_a_faulty_file_is_named_and_nothing_is_imported(class_of):
    course = class_of("ada", "ben")
    shared(course, "one")
    good, text = saved(course, "one", ben=1), saved(course, "one", ada=2).read_text()
    faults = {
        "damaged": [text[:-9], "", "[]", text.replace('"points": 2', '"points": "2"')],
        "not from 0 to 3": [text.replace('"points": 2', f'"points": {n}') for n in (4, -1, "NaN")],
        "another class": [text.replace(load_ledger(course, NAME).id, "0" * 16)],
        "do not fit": [text.replace("[1, 1, 0]", "[1, 1]")],
        "newer course": [text.replace('"format": 1', '"format": 2')],
    }
    before, bad = record_of(course), course.root.parent / "bad.json"
    for cause, contents in faults.items():
        for content in contents:
            bad.write_text(content)
            with pytest.raises(BadInput, match=f"bad.json .*{cause}"):
                imported(course, good, bad)
    assert record_of(course) == before


@pytest.mark.slow
def test_a_mark_follows_the_answer_when_a_student_hands_in_again(class_of):
    course = class_of("ben")
    hand_in(course, "ada", version("weak"))
    shared(course, "one")
    file = saved(course, "one", ada=1, ben=2)
    hand_in(course, "ada", version("good"))  # with the same essay
    hand_in(course, "ben", version("reworded"))
    assert "ben, written-answer: the mark is for an answer that" in imported(course, file).lines[1]
    rows = refresh(course, print).rows
    assert [(row.manual_score, row.status) for row in rows] == [(1, "graded"), (2, "review")]
    assert "1 to mark, 1 of them new" in shared(course, "one")
    assert "Other words." in page_of(course, "one").read_text(encoding="utf-8")
    assert not imported(course, saved(course, "one", ben=0), file).conflicts
    rows = refresh(course, print).rows
    assert [(row.manual_score, row.status) for row in rows] == [(1, "graded"), (0, "graded")]


@pytest.mark.slow
def test_a_mark_follows_work_that_is_moved_and_a_group_is_marked_once(new_class):
    course = new_class()
    files = {f"ada/{FILE}": version("good"), f"dee/{FILE}": version("reworded")}
    collect_files(course, files, "id\nada\nben\ncy\ndee\n")
    shared(course, "one")
    file = saved(course, "one", ada=2, dee=1)
    decide(course, "give_to", "ada", ["ben", "cy"])
    assert "2 to mark, 0 of them new" in shared(course, "one")
    imported(course, file)
    assert in_gradebook(course, "ben", "cy", "dee") == [2, 2, 1]
    imported(course, saved(course, "one", ben=3))
    assert in_gradebook(course, "ben", "cy") == [3, 3]
    mark(course, "ben", 1)
    assert not imported(course, file).conflicts
    assert in_gradebook(course, "ben", "cy") == [1, 1]


@pytest.mark.slow
def test_a_mark_that_the_instructor_clears_stays_away_and_is_shared_again(class_of):
    course = class_of("ada")
    shared(course, "one")
    file = saved(course, "one", comment="First view.", ada=3)
    imported(course, file)
    mark(course, "ada", None)
    imported(course, file)
    assert in_gradebook(course, "ada") == [None]
    shared(course, "two")
    assert not imported(course, saved(course, "two", ada=1), file).conflicts
    assert in_gradebook(course, "ada") == [1]
    assert "First view." not in feedback(course, "ada")


@pytest.mark.slow
def test_marks_by_an_old_rubric_or_old_points_are_held_back(class_of):
    course = class_of("ada", "ben")
    shared(course, "one")
    first, second = saved(course, "one", ada=2), saved(course, "one", ben=2)
    source = course.source(NAME)
    source.write_bytes(source.read_bytes().replace(b"a second problem", b"another problem"))
    with pytest.raises(BadInput, match="class grade"):
        shared(course, "one")
    assert "--old-rubric" in imported(course, first).held_back[0]
    assert in_gradebook(course, "ada") == [None]
    assert not imported(course, first, old_rubric=True).held_back
    notebook = json.loads(source.read_bytes())
    next(c for c in notebook["cells"] if c["id"] == CELL)["metadata"]["nbgrader"]["points"] = 6
    source.write_text(json.dumps(notebook))
    grade_all(course)
    assert "points have changed" in imported(course, second, old_rubric=True).held_back[0]
    assert in_gradebook(course, "ada", "ben") == [2, None]
    assert "1 to mark, 1 of them new" in shared(course, "one")
    assert not imported(course, saved(course, "one", ben=6), second).held_back
    assert in_gradebook(course, "ben") == [6]
    assert [row.status for row in refresh(course, print).rows] == ["review", "graded"]


@pytest.mark.slow
@pytest.mark.parametrize(("file", "writes"), [("record.json", 0), ("assistants.json", 1)])
def test_an_import_that_is_cut_short_can_be_run_again(class_of, file, writes):
    course = class_of("ada")
    shared(course, "one")
    imported(course, saved(course, "one", ada=1))
    newer, write, count = saved(course, "one", ada=2), stored.write, itertools.count()

    def write_until_stopped(path, content):
        if path.name == file and next(count) == writes:
            raise KeyboardInterrupt
        write(path, content)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stored, "write", write_until_stopped)
        imported(course, newer)
    imported(course, newer)
    assert in_gradebook(course, "ada") == [2]
    assert not imported(course, saved(course, "one", ada=3)).conflicts


@pytest.mark.slow
def test_the_commands_exit_with_1_on_a_conflict_and_2_on_bad_input(class_of, monkeypatch, capsys):
    def run(command, *arguments):
        words = ["mrcourse", "class", command, course.root, *arguments]
        monkeypatch.setattr("sys.argv", list(map(str, words)))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    course = class_of("ada")
    code, said = run("share", NAME, "../one", "--out", course.root.parent)
    assert code == 2 and "'../one' cannot be in a file's name" in said
    assert run("share", NAME, "one", "two", "--double", 1, "--out", course.root.parent)[0] == 0
    files = saved(course, "one", ada=1), saved(course, "two", ada=2)
    code, said = run("import", *files)
    assert code == 1 and "--prefer MARKER" in said
    assert run("import", files[0], "--prefer", "two")[0] == 0
    assert in_gradebook(course, "ada") == [2]


def test_an_import_names_those_whose_marks_it_changes_or_removes(new_class):
    course = new_class()
    collect_files(course, {f"{name}/{FILE}": version("good") for name in ("ada", "ben", "cy")})
    shared(course, "ann")
    imported(course, saved(course, "ann", ada=1, ben=1, cy=1))
    lines = imported(course, saved(course, "ann", ada=2, ben=None, cy=1)).lines
    assert lines[0].endswith("1 changed, 1 taken back, 1 with the same points")
    assert lines[1:3] == ["  changed: ada", "  taken back: ben"]
