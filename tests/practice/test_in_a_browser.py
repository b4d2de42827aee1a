"""Practice in JupyterLab, in headless Chromium."""

import pytest

from mrcourse.notebook_files import read_notebook
from tests.helpers import lab
from tests.helpers.browser import browsing, needs_browser
from tests.helpers.practice import solution_of

pytestmark = [pytest.mark.slow, needs_browser]


def test_from_a_lessons_link_to_a_solved_problem_and_on_from_the_map(tmp_path):
    expect, root = pytest.importorskip("playwright.sync_api").expect, tmp_path / "work"
    with browsing(tmp_path, "start", root) as (page, address):
        practice = page.locator("#mrcourse-map .practice")
        lab.ready(page, "00_start_here").get_by_role("link", name="open a short problem").click()
        panel = lab.ready(page, "totals_")
        [path] = root.glob("practice/*.ipynb")
        cells = panel.locator(".jp-CodeCell")
        setup, answer, test = (cells.nth(n) for n in range(3))
        lab.run_cell(page, setup)
        lab.run_cell(page, answer, "partial, merge = len, max")
        expect(lab.run_cell(page, test).locator(".mrcourse")).to_contain_text("Expected")
        expect(practice).to_contain_text("1 failing")

        lab.run_cell(page, answer, solution_of(read_notebook(path).metadata.mrcourse.practice))
        expect(lab.run_cell(page, test)).to_contain_text("Passed")
        expect(practice).to_contain_text("1 solved")
        following = f"totals_{int(path.stem.removeprefix('totals_')) + 1}"
        practice.get_by_role("button", name="Practice").click()
        lab.ready(page, following)
        expect(page.get_by_text('The topic is "totals"')).to_be_visible()

        practice.get_by_text("Choose a topic").click()
        practice.get_by_text("Predict the counters").click()
        panel = lab.ready(page, "predict_")
        panel.get_by_role("link", name="another problem on this topic").click()
        lab.wait_for(page, lambda: len(list(root.glob("practice/predict_*.ipynb"))) == 2)

        # The browser is logged in, but this request lacks the header that JupyterLab's own have.
        forged = page.request.post(f"{address}mrcourse/practice", data={"topic": "keys"})
        assert forged.status == 403
    assert not list(root.glob("practice/keys_*"))
