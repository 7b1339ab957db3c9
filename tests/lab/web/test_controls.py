"""The page's layout on each size of screen, and its response to the mouse, keys and fingers."""

import re

import pytest
from lab_page import drag, outcome, point, saved, serving
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
MINE = """
import wayout

class Straight(wayout.PathFindingStrategy):
    def search(self, query):
        return query.result("mine", "found", [query.start, query.goals[0]], 1)

class Broken(wayout.PathFindingStrategy):
    def search(self, query):
        return 1 / 0
"""


def in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("size", [(1366, 657), (1024, 768)])
def test_all_of_a_small_window_is_readable(visit, size):
    page = visit(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.select_option("#moves", "8")
    page.mouse.move(*point(page, 2, 3))
    expect(page.locator(".readout").last).to_contain_text("expanded at step")
    in_view(page, "tbody tr:last-child", ".pane:last-child .readout span:last-child")
    page.click("#save-menu summary")
    in_view(page, ".menu")
    assert page.locator(".menu").evaluate("menu => menu.scrollWidth <= menu.clientWidth")


def test_a_finger_scrolls_unless_it_holds(visit):
    page = visit(**PHONE)
    in_view(page, ".tools", "[name=seed]", "#name", ".pane")
    session = page.context.new_cdp_session(page)

    def swipe(begin, end, hold_ms=0):
        (x, y), (_, to_y) = point(page, *begin), point(page, *end)
        points = [{"x": x, "y": y + (to_y - y) * step / 8} for step in range(9)]
        session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points[:1]})
        page.wait_for_timeout(hold_ms)
        for each in points[1:]:
            session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [each]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe((3, 4), (1, 4), hold_ms=600)
    outcome(page, "cost 10")
    assert page.evaluate("scrollY") == 0
    page.click("#undo")
    swipe((4, 4), (0, 4))
    page.wait_for_function("scrollY > 0")
    outcome(page, "cost 6")
    expect(page.locator("#undo")).to_be_disabled()


def test_a_drag_from_a_wall_paints_and_a_click_erases(visit):
    page = visit()
    drag(page, (1, 4), (1, 4))
    drag(page, (1, 4), (3, 4))
    outcome(page, "cost 10")
    drag(page, (2, 4), (2, 4))
    outcome(page, "cost 6")


def test_a_line_by_keys_is_one_undo_and_space_plays_from_a_list(visit):
    page = visit()
    page.locator(".pane canvas").first.focus()
    for key in ("ArrowUp", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.keyboard.down("Shift")
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    page.keyboard.up("Shift")
    outcome(page, "cost 10")
    page.keyboard.press("Control+z")
    expect(page.locator("#undo")).to_be_disabled()
    page.focus("#speed")
    page.select_option("#speed", "2/s")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")


def test_jumps_and_straight_lines_are_told_as_they_are(visit):
    page = visit()
    page.select_option("#moves", "8")
    for name in ("jps", "theta"):
        page.check(f"[value={name}]")
    steps = page.locator("tbody tr:last-child td").nth(2)
    expect(steps).to_have_text("1 line")
    expect(steps.locator(".best")).to_have_count(0)
    page.mouse.move(*point(page, 2, 4))
    expect(page.locator(".readout").nth(2)).to_contain_text("on the path, jumped over")


def test_hexagons_and_their_replay(visit, tmp_path):
    page = visit()
    page.select_option("#moves", "6")
    page.locator(".pane canvas").first.click()
    outcome(page, "cost 7")
    expect(page.locator(".readout").first).to_have_text("(2, 4) wall")
    page.select_option("#heuristic", "euclidean")
    replay = visit(saved(page, "[data-save=html]", tmp_path / "m.html").as_uri(), offline=True)
    outcome(replay, "cost 7")
    expect(replay.locator("#rules")).to_have_text("hexagons (odd-r), euclidean heuristic")
    assert saved(replay, "#picture", tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")


def test_a_students_algorithms(visit, tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    with serving(tmp_path, "--algorithms", "mine.py:Straight,mine.py:Broken,astar") as address:
        page = visit(address)
        panes = page.locator(".pane")
        expect(panes.filter(has_text="Straight")).to_contain_text("Wrong: ")
        expect(panes.filter(has_text="Broken")).to_contain_text("ZeroDivisionError")
        expect(page.locator("tbody tr", has_text="A*").locator("td").last).to_have_text(
            re.compile("s$")
        )
        expect(page.locator("#fairness")).to_contain_text("plain Python")
