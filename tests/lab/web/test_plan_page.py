"""The offline page of a plan for many agents."""

import pytest

import wayout
from wayout.lab.plan_pictures import as_page

pytestmark = pytest.mark.slow


def test_the_timeline_moves_the_agents(browser, tmp_path):
    from playwright.sync_api import expect

    grid = wayout.Grid([[1, 1, 1]])
    plan = wayout.solve_together(grid, [((0, 1), (0, 2)), ((0, 0), (0, 1))])
    (tmp_path / "plan.html").write_bytes(as_page(grid, plan, "<b>map"))
    with browser.new_page() as page:
        page.goto((tmp_path / "plan.html").as_uri())
        expect(page.locator("#name")).to_have_text("<b>map")
        expect(page.locator("#panes")).to_contain_text("0 of 2 have arrived")
        page.click("#panes canvas")
        page.click("#next")
        expect(page.locator("#panes")).to_contain_text("2 of 2 have arrived")
        expect(page.locator("#panes")).to_contain_text("Agent 0 arrives at time 1")
