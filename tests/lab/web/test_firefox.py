"""The main jobs of the page in Firefox, which is driven by Mozilla's Marionette client."""

import os
import shutil
import socket
import subprocess
import time

import pytest

import wayout

pytestmark = [
    pytest.mark.stress,
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),  # They are the client's own.
]


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("WAYOUT_NEEDS_BROWSER") else pytest.skip)("no Firefox")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    preferences = {
        "marionette.port": port,
        "browser.download.folderList": 2,
        "browser.download.dir": f'"{tmp_path}"',
        "browser.download.alwaysOpenPanel": "false",
        # With these, it can reach nothing but the lab.
        "network.dns.disabled": "true",
        "network.connectivity-service.enabled": "false",
        "network.captive-portal-service.enabled": "false",
    }
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {value});\n' for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--profile", profile, "about:blank"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))  # The client's own wait leaves sockets open.
            browser = Marionette("127.0.0.1", port)
            browser.start_session(timeout=120)
            browser.set_window_rect(width=1300, height=900)
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(test):
    deadline = time.monotonic() + 90
    while not test():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_drawing_touch_reloading_saving_and_the_offline_page(firefox, lab, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def outcome(text):
        script = "return [...document.querySelectorAll('.outcome')].at(-1)?.textContent"
        eventually(lambda: firefox.execute_script(script) == text)

    def save(button, name):
        find("#save-menu summary").click()
        assert find(".menu").rect["width"] > 100
        find(button).click()
        eventually(lambda: (tmp_path / name).exists() and (tmp_path / name).stat().st_size)
        return tmp_path / name

    firefox.navigate(lab)
    outcome("cost 6")
    finger = firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"})
    finger.pointer_move(0, 0, origin=find(".pane canvas")).pointer_down().pointer_up().perform()
    outcome("cost 8")
    find("#moves [value='6']").click()
    outcome("cost 7")
    firefox.refresh()
    outcome("cost 7")
    grid = wayout.load(save("[data-save=wayout]", "room.wayout"))
    assert (grid.hex, grid[2, 4]) == ("odd-r", float("inf"))
    firefox.navigate(save("[data-save=html]", "room.html").as_uri())
    outcome("cost 7")
    assert save("#picture", "room.png").read_bytes().startswith(b"\x89PNG")
