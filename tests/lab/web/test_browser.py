"""The page, driven in headless Chromium."""

import re

import numpy as np
import pytest
from lab_page import drag, outcome, pixels, point, saved, upload
from PIL import Image
from playwright.sync_api import expect

import wayout

pytestmark = pytest.mark.slow

NASTY = '<img src=x onerror="alert(1)">&"<script>.txt'


def test_painting_changes_the_cost_and_can_be_undone(visit):
    page = visit()
    outcome(page, "cost 6")
    drag(page, (1, 4), (3, 4))
    outcome(page, "cost 10")
    drag(page, (0, 2), (4, 2))
    outcome(page, "No path")
    expect(page.locator("tbody tr").first).to_contain_text("No path")
    page.click("#undo")
    page.keyboard.press("Control+z")
    outcome(page, "cost 6")
    page.click("#redo")
    outcome(page, "cost 10")
    page.check("[value=swamp]")
    drag(page, (2, 4), (2, 4))
    outcome(page, "cost 8")


def test_results_follow_an_end_while_it_is_dragged(visit):
    page = visit()
    drag(page, (2, 7), (4, 8), lift=False)
    outcome(page, "cost 9")
    page.mouse.up()
    page.select_option("#moves", "8")
    outcome(page, "cost 7.83")


def test_the_timeline_and_the_readout(visit):
    page = visit()
    end = pixels(page)
    page.fill("#scrub", "3")
    expect(page.locator(".progress").first).to_have_text("3 expanded")
    outcome(page, "")
    early = pixels(page)
    page.click("#next")
    expect(page.locator("#clock")).to_have_text(re.compile("^4 /"))
    page.click("#first")
    page.fill("#scrub", "3")
    assert np.array_equal(pixels(page), early) and not np.array_equal(early, end)
    page.select_option("#speed", "16")
    page.click("#first")
    page.keyboard.press("Space")
    expect(page.locator(".outcome").first).to_have_text("cost 6")
    page.mouse.move(*point(page, 2, 3))
    expect(page.locator(".readout").last).to_have_text(
        "(2, 3) from start 2 + estimate 4 = 6 expanded at step 3"
    )


def test_the_keyboard_alone(visit):
    page = visit()
    page.locator(".pane canvas").first.focus()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    outcome(page, "cost 8")
    for key in ("6", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    outcome(page, "cost 2")
    fitted = pixels(page)
    page.keyboard.press("+")
    assert not np.array_equal(pixels(page), fitted)


def test_touch_in_a_narrow_dark_window(visit):
    page = visit(viewport={"width": 360, "height": 700}, has_touch=True, color_scheme="dark")
    page.touchscreen.tap(*point(page, 2, 4))
    outcome(page, "cost 8")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert np.median(pixels(page)[..., :3]) < 100


def test_an_algorithm_that_does_not_fit_says_why(visit):
    page = visit()
    page.check("[value=jps]")
    expect(page.locator(".misfit").last).to_have_text("JPS does not fit: it needs 8 moves.")
    expect(page.locator(".pane")).to_have_count(4)


def test_generating_and_saving(visit, tmp_path):
    page, expected = visit(), wayout.generate("prim", (21, 45), seed=7)
    page.select_option("[name=kind]", "prim")
    page.fill("[name=seed]", "7")
    page.click("text=Generate")
    outcome(page, f"cost {wayout.solve(expected).cost}")
    for button, name in (
        ("[data-save=text]", "m.txt"),
        ("#picture", "m.png"),
        ("[data-save=html]", "m.html"),
    ):
        saved(page, button, tmp_path / name)
    assert np.array_equal(wayout.load(tmp_path / "m.txt").costs, expected.costs)
    with Image.open(tmp_path / "m.png") as picture:
        assert (np.asarray(picture)[..., :3] == (0, 158, 115)).all(axis=2).any()
    outcome(visit((tmp_path / "m.html").as_uri()), f"cost {wayout.solve(expected).cost}")
    page.click("#undo")
    outcome(page, "cost 6")


def test_uploads(visit):
    page = visit()
    upload(page, (NASTY, "S5E"))
    outcome(page, "cost 6")
    expect(page.locator("#name")).to_have_text(NASTY)
    upload(page, ("empty.txt", ""))
    expect(page.locator("#notice")).to_contain_text("empty.txt: the file is empty")
    upload(page, ("ends.txt", "0 1 2 0\n...\n...\n..."))
    page.click("text=Row first")
    outcome(page, "cost 3")
    upload(page, ("bits.txt", "001\n101\n100"))
    page.click("#typed summary")
    page.fill("dialog [name=wall]", "one")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("'one' is not in bits.txt")
    page.click("text=1 is a wall")
    outcome(page, "cost 4")
    expect(page.locator("#question")).to_be_hidden()


def test_exported_pages_open_offline(visit, cli, tmp_path):
    (tmp_path / NASTY).write_text("S.#\n.3E")
    (tmp_path / "shut.txt").write_text("S#E")
    assert cli("solve", tmp_path / NASTY, "--output", tmp_path / "one.html")[0] == 0
    page = visit((tmp_path / "one.html").as_uri(), offline=True)
    outcome(page, "cost 5")
    page.click("#first")
    expect(page.locator(".progress")).to_have_text("0 expanded")

    cli(
        "compare",
        tmp_path / NASTY,
        tmp_path / "shut.txt",
        "--repeats",
        1,
        "--out",
        tmp_path / "out",
    )
    page = visit((tmp_path / "out/viewer.html").as_uri(), offline=True)
    expect(page.locator(".pane")).to_have_count(4)
    expect(page.locator("#scene option").first).to_have_text(NASTY)
    page.select_option("#scene", "shut.txt")
    outcome(page, "No path")


@pytest.mark.parametrize("shape", [("--hex", "odd-r"), ("--moves", "16")])
def test_solve_writes_a_page_for_any_shape_that_the_lab_shows(visit, cli, tmp_path, shape):
    (tmp_path / "m.txt").write_text("S..E\n....")
    assert cli("solve", tmp_path / "m.txt", *shape, "--output", tmp_path / "m.html")[0] == 0
    outcome(visit((tmp_path / "m.html").as_uri(), offline=True), "cost 3")
