"""Which attempt counts, what becomes of its marks, and how a review ends."""

import itertools

import pytest
from nbgrader.api import MissingEntry

from mrcourse.errors import BadInput
from tests.helpers.classes import (
    FILE,
    NAME,
    TENTH_A_DAY,
    ZERO,
    collect_files,
    decide,
    due,
    export_text,
    exported,
    feedback,
    grade_all,
    hand_in,
    mark,
    notebook,
    scores,
    version,
)
from tests.helpers.support import assert_refused, cell_called, mrcourse

pytestmark = pytest.mark.slow


def on_day(course, day, name):
    content = b"{" if name == "cut off" else version(name)
    stamp = {"ada/timestamp.txt": f"2030-01-{day:02} 10:00:00"} if day else {}
    collect_files(course, {f"ada/{FILE}": content} | stamp)


@pytest.mark.parametrize(
    ("policy", "attempts", "expected", "says"),
    [
        ("", {1: "blank", 2: "good"}, ("graded", "12"), ""),
        ("", {1: "good", 2: "weak"}, ("review", "12"), "attempt 2 earns 10 automatic points"),
        ("", {1: "good", 2: "cut off"}, ("review", "12"), "attempt 2 cannot be graded"),
        ("", {1: "cut off", 2: "weak"}, ("graded", "10"), ""),
        ("", {1: "good", 2: "no essay"}, ("review", "12"), "leaves a written answer blank"),
        ("", {1: "weak", 2: "no essay"}, ("review", "12"), "attempt 1 may earn more"),
        ("", {1: "weak", 6: "good"}, ("graded", "12"), "penalty 0"),
        (ZERO, {1: "weak", 6: "good"}, ("review", "10"), "attempt 2 is late"),
        (ZERO, {1: "good", 6: "good"}, ("graded", "12"), ""),
        (TENTH_A_DAY, {1: "weak", 6: "good"}, ("graded", "10.5"), "penalty 1.5"),
        (TENTH_A_DAY, {1: "weak", 7: "good"}, ("review", "10"), "attempt 2 is late"),
        ("", {0: "weak", 1: "good"}, ("review", "12"), "nothing says whether"),
        ("", {1: "good", 2: "weak", 3: "good"}, ("graded", "12"), ""),
    ],
)
def test_the_latest_counts_unless_it_is_worse_in_either_order(
    new_class, policy, attempts, expected, says
):
    exports = set()
    for order in (attempts.items(), reversed(attempts.items())):
        course = new_class(policy)
        due(course, "2030-01-05")
        for day, name in order:
            on_day(course, day, name)
        exports.add(export_text(course))
    assert (len(exports), scores(course, "ada")[:2]) == (1, expected)
    assert says in exported(course)["ada"]["note"]
    kept = {path.read_bytes() for path in course.root.glob(f"attempts/{NAME}/ada/*.ipynb")}
    assert kept == {b"{" if name == "cut off" else version(name) for name in attempts.values()}


def test_a_number_in_a_name_orders_only_files_that_came_together(new_class):
    course = new_class()
    collect_files(course, {f"ada/{NAME} (1).ipynb": version("good")})
    collect_files(course, {f"ada/{FILE}": version("reworded")})
    assert "nothing says whether" in exported(course)["ada"]["note"]


@pytest.mark.parametrize("later", ["reworded", "cut off"])
def test_a_marked_attempt_outlives_a_late_or_unreadable_one(new_class, later):
    course = new_class(ZERO)
    due(course, "2030-01-05")
    on_day(course, 1, "good")
    mark(course, "ada", 2, "Well put")
    on_day(course, 6, later)
    assert scores(course, "ada") == ("review", "12", "2")
    decide(course, "accept", "ada", attempt=2)
    assert scores(course, "ada") == (
        ("graded", "0", "0") if later == "reworded" else ("unreadable", "", "")
    )
    decide(course, "accept", "ada", attempt=1)
    assert scores(course, "ada") == ("graded", "12", "2")
    assert "Well put" in feedback(course, "ada")


def test_canvas_says_late_and_the_policy_is_zero(new_class):
    course = new_class(ZERO)
    collect_files(course, {f"ada_LATE_1_9_{FILE}": version("good")})
    collect_files(course, {f"ada_1_5_{FILE}": version("weak")})
    assert scores(course, "ada_1") == ("review", "10", "")


def test_each_answer_keeps_its_own_marks(new_class):
    course = new_class()
    on_day(course, 1, "weak")
    mark(course, "ada", 1, "First")
    on_day(course, 2, "good")  # the same essay
    assert scores(course, "ada") == ("graded", "12", "1")
    on_day(course, 3, "reworded")
    assert scores(course, "ada") == ("review", "12", "1")
    assert "changed after it was marked by hand: Task 5." in exported(course)["ada"]["note"]
    mark(course, "ada", 3, "Second")
    assert scores(course, "ada") == ("graded", "12", "3")
    decide(course, "accept", "ada", attempt=2)
    assert scores(course, "ada") == ("graded", "12", "1")
    assert ("First" in feedback(course, "ada"), "Second" in feedback(course, "ada")) == (
        True,
        False,
    )


def test_a_blank_essay_does_not_get_another_attempts_mark(new_class):
    course = new_class()
    on_day(course, 1, "good")
    mark(course, "ada", 3)
    on_day(course, 2, "no essay")
    for attempt, written in ((2, "0"), (1, "3")):
        decide(course, "accept", "ada", attempt=attempt)
        assert scores(course, "ada") == ("graded", "12", written)


def test_a_score_set_by_hand_is_doubted_when_its_test_comes_to_pass(new_class):
    course, answer = new_class(), "def index_reduce(word, names):\n    return tidy(names)"
    for helper in ("list", "lambda names: sorted(set(names))"):
        work = notebook(index_reduce=answer)
        cell_called(work, "index_map-answer").source += f"\ntidy = {helper}"
        hand_in(course, "ada", work)
        grade_all(course)
        if helper == "list":
            mark(course, "ada", 0.5, cell="index_reduce-test-order")
    assert scores(course, "ada")[:2] == ("review", "11.5")


def test_a_tab_that_shows_an_earlier_attempt_cannot_mark_the_later(new_class):
    course = new_class()
    on_day(course, 1, "good")
    with course.gradebook() as book:
        in_the_tab = book.find_grade("written-answer", NAME, NAME, "ada").id
    on_day(course, 2, "reworded")
    with course.gradebook() as book, pytest.raises(MissingEntry):
        book.find_grade_by_id(in_the_tab)


def unflag(course):
    with course.gradebook() as book:
        book.find_submission_notebook(NAME, NAME, "ada").flagged ^= True
        book.db.commit()


@pytest.mark.parametrize(
    "end", [unflag, lambda c: decide(c, "accept", "ada"), lambda c: mark(c, "ada", 2)]
)
def test_three_ways_to_let_an_old_mark_stand(new_class, end):
    course = new_class()
    on_day(course, 1, "good")
    mark(course, "ada", 2)
    on_day(course, 2, "reworded")
    end(course)
    for _ in range(2):
        assert scores(course, "ada") == ("graded", "12", "2")
        on_day(course, 1, "good")
    with course.gradebook() as book:
        entry = book.find_submission_notebook(NAME, NAME, "ada")
        assert (entry.flagged, entry.needs_manual_grade) == (False, False)


def test_a_flag_is_a_review_each_time_that_it_is_set(new_class):
    course = new_class()
    on_day(course, 1, "good")
    for _ in range(2):
        unflag(course)
        assert exported(course)["ada"]["note"] == "flagged in Formgrader"
        decide(course, "accept", "ada")
        assert scores(course, "ada")[0] == "graded"


def test_a_decision_lasts_until_there_is_something_new(new_class):
    course = new_class()
    on_day(course, 1, "good")
    on_day(course, 2, "weak")
    decide(course, "accept", "ada", attempt=2)
    on_day(course, 1, "good")
    assert scores(course, "ada") == ("graded", "10", "")
    on_day(course, 3, "blank")
    assert scores(course, "ada") == ("review", "10", "")
    on_day(course, 4, "reworded")
    assert scores(course, "ada") == ("graded", "12", "")


def test_files_put_into_submitted_are_attempts_too(new_class):
    course, seen = new_class(), []
    for content in (version("good"), version("weak"), b"{", version("good")):
        hand_in(course, "ada", content)
        seen.append(scores(course, "ada")[:2])
    assert seen == [("graded", "12"), ("review", "12"), ("review", "12"), ("graded", "12")]


def test_new_work_is_neither_exported_nor_accepted_before_it_is_graded(new_class):
    course = new_class()
    on_day(course, 1, "weak")
    hand_in(course, "ada", notebook(written="Never seen."))
    for command in (exported, lambda course: decide(course, "accept", "ada")):
        with pytest.raises(BadInput, match="class grade"):
            command(course)
    assert "has not been graded yet" in feedback(course, "ada")
    assert grade_all(course)[0] == "1 to grade, 1 unchanged."


def test_accept_from_the_command_line(new_class):
    course = new_class()
    for student, (upload, name) in itertools.product("abc", enumerate(("good", "weak"), 1)):
        collect_files(course, {f"{student}_{ord(student)}_{upload}_{FILE}": version(name)})

    def accept(*arguments):
        return mrcourse("class", "accept", course.root, NAME, *arguments)

    assert_refused(accept("a_97", "--attempt", 3), "has 2 attempt")
    assert_refused(accept("a_9"), "Did you mean 'a_97'")
    assert_refused(accept("--every", "atempt"), "Did you mean 'attempt'")
    assert_refused(accept(), "Name the students")
    assert "a_97: graded, attempt 2 of 2, automatic 10" in accept("a_97", "--attempt", 2).stdout
    assert accept("--every", "attempt").stdout.count("accepted: attempt 1 counts") == 2
    assert "no review to end" in accept("b_98").stdout
    assert [row["auto_score"] for row in exported(course).values()] == ["10", "12", "12"]
    assert {row["status"] for row in exported(course).values()} == {"graded"}
