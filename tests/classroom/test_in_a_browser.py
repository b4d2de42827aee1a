"""Formgrader, the report and the feedback, in headless Chromium."""

import pytest

from tests.helpers.browser import browsing, needs_browser, new_page
from tests.helpers.classes import (
    FILE,
    HAS_SANDBOX,
    NAME,
    TENTH_A_DAY,
    collect_files,
    due,
    export_text,
    feedback,
    grade_all,
    hand_in,
    mark,
    notebook,
    scores,
    version,
)
from tests.helpers.lab import wait_for

pytestmark = [pytest.mark.slow, needs_browser]
LONG = "a.very.long.address.of.a.student.with.no.spaces@students.university.example.org"


def test_a_mark_in_formgrader_reaches_the_pages_and_no_button_does_harm(new_class, tmp_path):
    from playwright.sync_api import expect

    course = new_class(TENTH_A_DAY, f"c.GradeSubmission.sandbox = {HAS_SANDBOX}")
    hand_in(course, "ada", notebook(written="Rides weigh equally, and not <b>customers</b>."))
    hand_in(course, "ada", b"2030-01-02 10:00", "timestamp.txt")
    hand_in(course, "ben", b"%PDF", "scan.pdf")
    due(course, "2030-01-01")
    grade_all(course)
    hand_in(course, "ada", b"{")
    hand_in(course, "ada", b"2030-01-03 10:00", "timestamp.txt")
    with browsing(tmp_path, "class", "mark", course.root) as (page, address):
        expect(page.get_by_role("heading", name="Manual Grading")).to_be_visible()
        for link in (NAME, NAME, "Submission #1"):
            page.locator("#main-table").get_by_role("link", name=link).click()
        page.wait_for_function("window.formgrader?.grades?.loaded")  # until then, fields are dead
        expect(page.get_by_text("Rides weigh equally")).to_contain_text("b>customers")
        expect(page.get_by_text("Late penalty: 1.5")).to_be_visible()
        title = page.locator("li.live-notebook")  # nbgrader's link to run it outside the sandbox
        assert title.locator("[href], [data-link]").count() == 0
        title.get_by_text("Submission #1").click()
        title.locator(".glyphicon-eye-open").click()
        title.get_by_text("ada").click()
        assert [tab.url for tab in page.context.pages] == [page.url]
        assert "/formgrader/submissions/" in page.url
        expect(page.get_by_text("attempt 2 cannot be graded")).to_be_visible()
        page.locator("input#written-answer").fill("2.5")
        page.locator("input#written-answer").blur()
        wait_for(page, lambda: "Written: 2.5 of 3" in feedback(course, "ada"))
        page.keyboard.press("Control+Shift+F")  # with no network, and so no MathJax
        wait_for(page, lambda: "is to look at" not in feedback(course, "ada"))
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("link", name="Submission #1")).to_be_visible()

        page.goto(f"{address}formgrader/manage_submissions/{NAME}")
        expect(page.locator("tr", has_text="ada")).to_contain_text("14.5 / 15")
        before = feedback(course, "ada")
        for place, row, button, says in (
            ("manage_assignments", NAME, "assign", "is up to date"),
            ("manage_assignments", NAME, "generate-feedback", "are up to date"),
            ("manage_assignments", NAME, "release-feedback", "Send the pages"),
            (f"manage_submissions/{NAME}", "ada", "autograde", "cannot be graded"),
            (f"manage_submissions/{NAME}", "ben", "autograde", "no notebook of this assignment"),
        ):
            page.goto(f"{address}formgrader/{place}")
            page.locator("tr", has_text=row).locator(f"td.{button} a").click()
            expect(page.locator(".modal")).to_contain_text(says)
            expect(page.locator(".modal")).not_to_contain_text("most recent call last")
    assert feedback(course, "ada") == before
    assert scores(course, "ada") == ("graded", "10.5", "2.5")


@pytest.mark.parametrize("width", [320, 1200])
def test_from_a_mistake_in_the_report_to_the_work_with_no_sideways_scrolling(new_class, width):
    from playwright.sync_api import expect

    course = new_class(TENTH_A_DAY)
    due(course, "2030-01-01")
    for day, name in ((2, "weak"), (3, "blank")):
        files = {f"{LONG}/{FILE}": version(name), f"{LONG}/timestamp.txt": f"2030-01-0{day}"}
        collect_files(course, files | {f"ada/{FILE}": version("good")})
    mark(course, LONG, 1, "A table:\n\n| a | b |\n|---|---|\n| `" + "x" * 99 + "` | 2 |")
    export_text(course)

    def fits():
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        return page.evaluate("document.documentElement.scrollWidth") <= width

    with new_page(course.root.as_uri(), width) as page:
        page.goto((course.root / "report.html").as_uri())
        mistake = page.locator("details.mistake").first
        mistake.locator("summary").click()
        expect(mistake.get_by_role("link", name=LONG)).to_be_visible()
        assert fits()
        mistake.get_by_role("link", name=LONG).click()
        expect(page.get_by_role("heading", name="Task 2. One entry")).to_be_in_viewport()
        expect(page.locator("#task-index_reduce")).to_contain_text("return []")
        expect(page.locator("#points .total")).to_contain_text("9.5 of 15")
        assert fits()
