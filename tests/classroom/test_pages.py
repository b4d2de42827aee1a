"""The feedback and the report, as text. tests/classroom/test_in_a_browser.py looks at them."""

import html
import re
from urllib.parse import unquote

import pytest
from nbformat import v4

from mrcourse.notebook_files import is_answer, with_titles
from tests.helpers.classes import (
    NAME,
    TENTH_A_DAY,
    VERSIONS,
    due,
    exported,
    feedback,
    grade_all,
    hand_in,
    mark,
    notebook,
    version,
)

pytestmark = pytest.mark.slow

ODD = "o'#?% <b>&李"


def text_of(page):
    return " ".join(
        html.unescape(re.sub(r"<[^>]+>", " ", page.partition("<body>")[2] or page)).split()
    )


def section(page, task):
    return text_of(page.split(f'<section id="task-{task}">')[1].partition("</section>")[0])


def report(course):
    return (course.root / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def course(new_class):
    course = new_class(TENTH_A_DAY)
    for student, name in (*zip(VERSIONS, VERSIONS, strict=True), (ODD, "weak")):
        hand_in(course, student, version(name))
    hand_in(course, "good", b"2030-01-02 10:00", "timestamp.txt")
    due(course, "2030-01-01 12:00")
    return course


def test_feedback_explains_every_point(course):
    mark(course, "good", 0, cell="index_map-test-pairs")
    mark(course, "good", 3, "**Good**, see <i>[this](javascript:x)</i> ![a](http://x/y)", extra=2)
    assert exported(course)["good"]["auto_score"] == "8.5"
    page = feedback(course, "good")
    assert "Late penalty \N{MINUS SIGN}1.5 Total 13.5 of 15" in text_of(page)
    assert "Task 1. Where is each word? 0 of 2" in text_of(page)
    assert (
        "Due Tue 2030-01-01 12:00 UTC. Handed in Wed 2030-01-02 10:00 UTC. It was late by 22:"
        in text_of(page)
    )
    assert "set this to 0 by hand. The test itself passed, and gave 2." in section(
        page, "index_map"
    )
    assert "loses 10% of the full points for each day begun" in text_of(page)
    assert "Passed" not in section(page, "index_map")
    assert "3 of 3, and 2 extra" in section(page, "written")
    assert "Rubric. One point each" in section(page, "written")
    assert "<strong>Good</strong>, see &lt;i&gt;[this](javascript:x)" in page
    assert "<img" not in page


@pytest.mark.parametrize("keeps", ["every cell", "the text", "only the answers", "one cell"])
def test_pasted_answers_are_shown_under_their_own_tasks(new_class, keeps):
    course, work = new_class(), notebook(blank=True)
    answers = [cell for cell in notebook().cells if is_answer(cell)]
    pasted = [v4.new_code_cell(c.source) for c in answers[:-1]] + [v4.new_markdown_cell("Essay")]
    if keeps == "every cell":
        places = [at for at, cell in enumerate(work.cells) if is_answer(cell)]
        for at, cell in reversed(list(zip(places, pasted, strict=True))):
            work.cells[at] = cell
    elif keeps == "the text":
        work = notebook(written="Essay")
        for cell in work.cells:
            cell.metadata = {}
    elif keeps == "one cell":
        work.cells = [v4.new_code_cell("\n".join(cell.source for cell in pasted[:-1]))]
        work.cells += pasted[-1:]
    else:
        work.cells = pasted
    hand_in(course, "ada", work)
    grade_all(course)
    page = feedback(course, "ada")
    assert "def index_map" in section(page, "index_map")
    assert "def price_map" in section(page, "price")
    assert ("def price_map" in section(page, "rides")) == (keeps == "one cell")
    assert "Essay" in section(page, "written")
    assert "Essay" not in section(page, "price")


def test_every_link_of_the_report_leads_to_work(course):
    links = [html.unescape(link) for link in re.findall(r'href="([^"]+)"', report(course))]
    for file, _, place in (link.partition("#") for link in links):
        content = (course.root / unquote(file)).read_text(encoding="utf-8")
        assert not place or f'id="{place}"' in content
    pages = {unquote(link.partition("#")[0]) for link in links if link.startswith("feedback")}
    assert pages == {f"feedback/{s}/{NAME}/{NAME}.html" for s in (*VERSIONS, ODD)}
    assert "<b>" not in report(course)


def test_the_report_names_who_made_a_mistake_and_counts_blanks_apart(course):
    for student in (*VERSIONS, ODD):
        mark(course, student, 3, extra=2)
    exported(course)
    mistakes = [text_of(m) for m in re.findall(r'(?s)"mistake">(.*?)</details>', report(course))]
    assert mistakes
    assert all(m.startswith("2 in Task 2. One") and m.endswith(f"{ODD} , weak") for m in mistakes)
    tasks = [text_of(task) for task in re.findall(r'(?s)"task">(.*?)</details>', report(course))]
    assert tasks[0].startswith("50% Task 2. One entry of the index (1 did not write it)")
    assert tasks[-1].startswith("100% Task 5. In your own words")


def test_the_export_the_report_and_the_feedback_agree_after_every_change(course):
    changes = [
        lambda: mark(course, "good", 2.5),
        lambda: mark(course, "weak", 1 / 3, cell="index_reduce-test-order"),
        lambda: due(course, "2029-12-25 12:00"),
        lambda: due(course, "2030-01-09", "good"),
    ]
    for change in changes:
        change()
        for student, row in exported(course).items():
            parts = text_of(feedback(course, student))
            assert f"utomatic points: {row['auto_score']} of 12." in parts
            assert f"Written: {row['manual_score']} of 3." in parts or not row["manual_score"]
            assert ("not been marked" in parts) == (not row["manual_score"])
            lines = map(text_of, re.findall(r"(?s)<tr>(.*?)</tr>", report(course)))
            [line] = [
                line
                for line in lines
                if line.startswith(f"{student} {row['status']} ")
                or line.startswith(f"{student} {row['status']},")
            ]
            assert line.endswith(f"{row['note']} {row['auto_score']} {row['manual_score']}".strip())


@pytest.mark.parametrize(
    ("ids", "shown"),
    [
        ("sum-answer", '"Task 1. Add" (answer)'),
        ("sum-test-a, sum-test-b, max-test", '"Task 1. Add" (test-a, test-b), max-test'),
        ("my-sum-answer, sum-final.ipynb, other-test", None),
    ],
)
def test_a_review_calls_cells_by_their_tasks_title(ids, shown):
    titles = {"sum": "Task 1. Add", "max": "max"}  # the second has no heading
    assert with_titles(f"timed out: {ids}", titles) == f"timed out: {shown or ids}"
