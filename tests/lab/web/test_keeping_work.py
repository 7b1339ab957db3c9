"""No drawing is lost to a reload, a saved file, a slow reply or a stopped server."""

from urllib.parse import urlsplit

import pytest
from lab_page import drag, outcome, saved, serving, upload
from playwright.sync_api import expect
from samples import THIN

import wayout

pytestmark = pytest.mark.slow


def test_a_reload_keeps_the_maze_the_settings_and_a_replaced_drawing(visit):
    page = visit()
    drag(page, (1, 4), (3, 4))
    page.select_option("#moves", "8")
    page.select_option("#heuristic", "euclidean")
    page.check("[value=greedy]")
    page.check("[value=sand]")
    outcome(page, "cost 8.24")
    page.reload()
    outcome(page, "cost 8.24")
    expect(page.locator(".pane h2").last).to_have_text("Greedy")
    expect(page.locator("#heuristic")).to_have_value("euclidean")
    expect(page.locator("[value=sand]")).to_be_checked()

    page.fill("[name=seed]", "7")
    page.click("text=Generate")
    expect(page.locator("#name")).to_have_text("terrain, seed 7")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.reload()
    expect(page.locator("#name")).to_have_text("terrain, seed 7")
    page.click("#undo")
    outcome(page, "cost 8.24")


def test_without_storage_it_warns_of_any_unsaved_drawing(visit, tmp_path):
    page = visit()
    page.add_init_script("indexedDB.open = () => { throw new Error() }")
    page.reload()
    outcome(page, "cost 6")

    def would_warn():
        return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    assert not would_warn()
    drag(page, (1, 4), (3, 4))
    saved(page, "[data-save=npy]", tmp_path / "m.npy")
    assert would_warn()
    upload(page, ("other.txt", "S5E"))
    expect(page.locator("#name")).to_have_text("other.txt")
    saved(page, "[data-save=text]", tmp_path / "m.txt")
    assert would_warn()
    page.click("#undo")
    saved(page, "[data-save=wayout]", tmp_path / "m.wayout")
    assert not would_warn()


@pytest.mark.parametrize(("text", "swamp"), [(THIN, 3), ("S,0.25,1.5\n2.125,1,E", 0.75)])
def test_an_edited_maze_comes_back_whole(visit, tmp_path, text, swamp):
    page = visit()
    upload(page, ("m.csv", text))
    expect(page.locator("#name")).to_have_text("m.csv")
    page.select_option("#moves", "8")
    page.locator(".pane canvas").first.focus()
    for key in ("3", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    grid = wayout.load(file := saved(page, "[data-save=wayout]", tmp_path / "m.wayout"))
    assert grid.moves == 8 and grid[grid.start[0], grid.start[1] + 1] == swamp
    page.set_input_files("#files", file)
    expect(page.locator("#name")).to_have_text("m.wayout")
    outcome(page, f"cost {round(wayout.solve(grid).cost, 2):g}")


def test_undoing_generate_keeps_the_rules_and_the_later_request_wins(visit):
    page, held = visit(), []
    page.route("**/api/generate", lambda route: held.append(route), times=1)
    for seed in "12":
        page.fill("[name=seed]", seed)
        page.click("text=Generate")
    expect(page.locator("#name")).to_have_text("terrain, seed 2")
    with page.expect_response("**/api/generate") as late:
        held[0].continue_()
    late.value.finished()
    page.select_option("#moves", "8")
    expect(page.locator("#name")).to_have_text("terrain, seed 2")
    page.click("#undo")
    expect(page.locator("#name")).to_have_text("room.txt")
    expect(page.locator("#moves")).to_have_value("8")


def test_results_return_when_the_server_does(visit, tmp_path):
    with serving(tmp_path) as address:
        page = visit(address)
    drag(page, (1, 4), (3, 4))
    expect(page.locator("#notice")).to_contain_text("does not answer")
    with serving(tmp_path, "--port", str(urlsplit(address).port)):
        outcome(page, "cost 10")
        expect(page.locator("#notice")).to_be_empty()
