import os
import shutil

import pytest
from lab_page import serving
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """The URL of a `wayout serve` started on a small maze that has an image file next to it."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "beside.pgm").write_text("P2 2 1 255 254 254\n")
    with serving(folder) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if program is None:
        give_up = pytest.fail if os.environ.get("WAYOUT_NEEDS_BROWSER") else pytest.skip
        give_up("no browser for the end-to-end tests: install Chromium")
    expect.set_options(timeout=90_000)  # The first search of each kind compiles.
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=program))
        browser.close()


@pytest.fixture
def visit(browser, lab):
    """Opens a page. A script error, a pop-up or a request to another origin fails the test."""
    contexts, faults = [], []

    def visit(address=lab, **options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1280, "height": 860}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on(
            "request", lambda r: r.url.startswith((address, "data:", "blob:")) or faults.append(r)
        )
        page.goto(address)
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
