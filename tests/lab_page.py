"""Starts the browser lab, and acts on its page."""

import io
import re
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect

ROOM = ".........\n" * 2 + ".S.....E.\n" + ".........\n" * 2
SHAPE = 5, 9


@contextmanager
def serving(folder, *options):
    """Gives the URL of a `wayout serve` that was started on `ROOM`."""
    (folder / "room.txt").write_text(ROOM)
    command = [sys.executable, "-m", "wayout", "serve", "room.txt", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.kill()


def point(page, row, col, pane=0):
    """The screen position of a cell's centre, for the test maze at its initial zoom."""
    box = page.locator(".pane canvas").nth(pane).bounding_box()
    scale = min((box["width"] - 12) / SHAPE[1], (box["height"] - 6) / SHAPE[0])
    x, y = (col + 0.5 - SHAPE[1] / 2) * scale, (row + 0.5 - SHAPE[0] / 2) * scale
    return box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y


def drag(page, begin, end, lift=True):
    page.mouse.move(*point(page, *begin))
    page.mouse.down()
    page.mouse.move(*point(page, *end))
    if lift:
        page.mouse.up()


def outcome(page, text):
    expect(page.locator(".outcome").last).to_have_text(text)


def pixels(page):
    return np.asarray(Image.open(io.BytesIO(page.locator(".pane canvas").first.screenshot())))


def upload(page, *files):
    page.set_input_files(
        "#files",
        [{"name": n, "mimeType": "text/plain", "buffer": text.encode()} for n, text in files],
    )


def saved(page, button, path):
    page.click("#save-menu summary")
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path)
    return path
