"""Headless Chromium against the JupyterLab that our commands open."""

import json
import os
import shutil
from contextlib import contextmanager

import pytest

from tests.helpers.classes import NAME, exported, grade_all, hand_in, notebook, small_class
from tests.helpers.server import jupyter_server
from tests.helpers.support import PATIENCE, wait_until

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (CHROMIUM or os.environ.get("MRCOURSE_NEED_BROWSER")), reason="there is no chromium"
    ),
]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
WORKER = """%%worker
from workers.taxi import read_partition
def map_partition(task):
    trips = read_partition(task, ["PULocationID", "trip_distance"])
    totals = trips.groupby("PULocationID")["trip_distance"].agg(["sum", "{}"])
    return totals.set_axis(["sum", "count"], axis=1)"""


@contextmanager
def browsing(scratch, *command):
    """Yields the page that the command opens, and the server's address."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    settings = (
        scratch / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    )
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # or cells out of view are not in the page
    with jupyter_server(scratch, *command), sync_playwright() as playwright:
        server = json.loads(next(scratch.glob("runtime/jpserver-*.json")).read_text())
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(PATIENCE * 1000)
        page.route(lambda url: not url.startswith(server["url"]), lambda route: route.abort())
        page.goto(f"{server['url']}?token={server['token']}")
        yield page, server["url"]
        browser.close()


def open_notebook(page, address, path):
    page.goto(f"{address}lab/tree/notebooks/{path}?reset")
    page.locator(".jp-StatusBar-TextItem", has_text="| Idle").wait_for()
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")


def choose(page, menu, item):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page, panel):
    choose(page, "Run", "Run All Cells")
    prompts = panel.locator(".jp-CodeCell .jp-InputPrompt")
    wait_until(lambda: all(text.strip("[]:").isdigit() for text in prompts.all_inner_texts()))


def run_cell(page, cell, code=None):
    cell.locator(".cm-content").click()
    if code:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(code)
    page.keyboard.press("Control+Enter")


def test_a_student_runs_lessons_and_mends_an_answer(tmp_path):
    from playwright.sync_api import expect

    with browsing(tmp_path, "start", tmp_path / "work") as (page, address):
        expect(page.locator("h1", has_text="00. Start here")).to_be_visible()

        panel = open_notebook(page, address, "04_partials.ipynb")
        run_all(page, panel)
        pictures = panel.locator(".jp-OutputArea img")
        expect(pictures).to_have_count(3)
        assert pictures.evaluate_all("all => all.every(img => img.naturalWidth > 500 && img.alt)")
        expect(panel.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

        panel = open_notebook(page, address, "01_word_count.ipynb")
        run_all(page, panel)
        step = panel.locator(".mrcourse-steps .frame:visible")
        expect(step).to_contain_text("Step 1 of 10")
        for button, then in (("Next", "the rider pays"), ("Next", "Step 3"), ("Back", "Step 2")):
            step.get_by_text(button, exact=True).click()
            expect(step).to_contain_text(then)

        panel = open_notebook(page, address, "exercises/distance_means/distance_means.ipynb")
        cells = panel.locator(".jp-CodeCell")
        setup, answer, test = cells.nth(0), cells.nth(1), cells.nth(3)
        run_cell(page, setup)
        for counting, says in (("size", "Likely cause"), ("count", "Passed")):
            run_cell(page, answer, WORKER.format(counting))
            run_cell(page, test)
            expect(test.locator(".jp-OutputArea")).to_contain_text(says)
        panel.get_by_text("Validate", exact=True).click()
        verdict = page.locator(".jp-Dialog")
        expect(verdict).to_contain_text("`reduce_partials` is not written yet")
        expect(verdict).not_to_contain_text("check.map_")


def test_an_instructor_marks_a_written_answer(tmp_path):
    from playwright.sync_api import expect

    course = small_class(tmp_path / "class")
    hand_in(course, "ada", notebook(written="Rides weigh equally, and not <b>customers</b>."))
    grade_all(course)
    with browsing(tmp_path, "class", "mark", course.root) as (page, address):
        expect(page.get_by_role("link", name=NAME)).to_be_visible()
        page.goto(f"{address}formgrader/gradebook/{NAME}/{NAME}")
        page.get_by_role("link", name="Submission #1").click()
        expect(page.get_by_text("Rides weigh equally")).to_contain_text("b>customers")
        page.wait_for_load_state("networkidle")  # the fields work once the grades have loaded
        points = page.locator("input#written-answer")
        points.fill("2.5")
        with page.expect_response(lambda reply: reply.request.method == "PUT"):
            points.blur()
    row = exported(course)["ada"]
    assert (row["status"], row["auto_score"], row["manual_score"]) == ("graded", "12", "2.5")
