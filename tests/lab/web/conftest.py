import os
import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """The URL of a `wayout serve` started on a small maze that has an image file next to it."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "room.txt").write_text(".........\n" * 2 + ".S.....E.\n" + ".........\n" * 2)
    (folder / "beside.pgm").write_text("P2 2 1 255 254 254\n")
    command = [sys.executable, "-m", "wayout", "serve", "room.txt", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if program is None:
        give_up = pytest.fail if os.environ.get("WAYOUT_NEEDS_BROWSER") else pytest.skip
        give_up("no browser for the end-to-end tests: install Chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)  # The first search of each kind compiles.
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=program))
        browser.close()
