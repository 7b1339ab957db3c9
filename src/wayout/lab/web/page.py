"""Builds a self-contained HTML page, with its scripts, styles and recorded searches inline."""

import base64
import html
import json
import re
import zlib
from importlib.resources import files
from typing import Any

from wayout.grid import access
from wayout.grid.model import Grid
from wayout.lab.trace import Trace
from wayout.lab.web import mazes, runs, wire
from wayout.search.solver import solve

STATIC = files(__package__) / "static"

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:"
)


def scene(
    grid: Grid, name: str, recorded: list[dict[str, Any]], heuristic: str | None = None
) -> dict[str, Any]:
    return {"maze": mazes.to_message(grid, name), "runs": recorded, "heuristic": heuristic}


def of_trace(trace: Trace) -> bytes:
    """The page for one search."""
    grid = trace.grid
    name = access.info_of(grid).name
    maze = mazes.to_message(grid, name) | {"start": trace.start, "goals": trace.goals}
    optimum = None
    if trace.result and trace.goals:
        optimum = solve(
            grid, trace.start, goals=[g for g in trace.goals if grid[g] < float("inf")]
        ).cost
    return self_contained(
        [{"maze": maze, "runs": [runs.recorded(trace, optimum)]}], name or "A search"
    )


def self_contained(scenes: list[dict[str, Any]], title: str, script: str = "offline.js") -> bytes:
    """The page for `scenes`, each a maze and its runs. User text is escaped or base64-encoded."""
    imports = {}
    for module in sorted(file.name for file in STATIC.iterdir() if file.name.endswith(".js")):
        source = _read(module).replace('from "./', 'from "wayout/')
        imports[f"wayout/{module}"] = "data:text/javascript;base64," + _base64(source.encode())
    data = _base64(zlib.compress(wire.pack({"scenes": scenes})))
    head = f"""<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{html.escape("".join(filter(str.isprintable, title)))} - wayout</title>
<style>{_read("lab.css")}</style>
<script type="importmap">{json.dumps({"imports": imports})}</script>
<script type="application/octet-stream" id="recording">{data}</script>
<script type="module">import "wayout/{script}";</script>"""
    page = _read("index.html").replace("<body>", '<body class="offline">')
    return re.sub("<title>.*</script>", lambda _: head, page, count=1, flags=re.DOTALL).encode()


def _read(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
