"""The manual's shell and Python blocks run, and its links lead somewhere. Doctest has the rest."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCKS = [
    pytest.param(kind, code, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (kind, code) in enumerate(
        re.findall(r"^```(sh|console|python)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    )
]


def run(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, env=os.environ | {"PATH": path}, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(("kind", "code"), BLOCKS)
def test_a_block_runs(as_in_a_clone, kind, code):
    if kind == "python":
        Path("block.py").write_text(code)
        run(sys.executable, "block.py")
    elif code.startswith("make"):  # They set up and run these very tests, so CI calls them itself.
        assert set(re.findall(r"^make \w+", code, re.M)) <= set(
            (ROOT / ".ci/run").read_text().splitlines()
        )
    elif kind == "sh":
        run("bash", "-eo", "pipefail", "-c", code)
    else:
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.M):
            assert run("bash", "-c", command) == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", words).replace(" ", "-") for words in headings]
    indexes = PAGES[0], page.parent / "README.md"
    assert page == PAGES[0] or any(
        index.exists() and f"({page.relative_to(index.parent)})" in index.read_text("utf-8")
        for index in indexes
    )


def test_the_pictures_of_how_it_works_can_be_made_again(tmp_path):
    folder = ROOT / "docs/how-it-works"
    runpy.run_path(str(folder / "make_pictures.py"))["main"](tmp_path)
    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(folder / "pictures"))  # noqa: PTH208
