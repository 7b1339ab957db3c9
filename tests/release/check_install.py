"""Installs wayout as a user would, outside the checkout, and runs every command: `make installs`.

Each argument is a Python to try; by default, the oldest and the newest that are at hand.
With `--git`, each also installs from the checkout's git URL.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import chdir, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGE = ["solve", "large.txt", "--json", "--algorithm", "bfs"]  # Too long to be interpreted.

LAB_LIBRARIES = {"matplotlib", "PIL", "rich", "textual", "starlette", "uvicorn", "anyio"}
GAME = """
import json, sys, numpy, wayout
json.load
grid = wayout.Grid(numpy.ones((600, 600)))
print(wayout.solve(grid, (0, 0), (599, 599), algorithm="bfs").cost, "numba" in sys.modules)
grid = wayout.Grid(numpy.ones((1500, 1500)))  # Too large to be searched without compiling.
grid.link((0, 0), (1, 1))
wayout.solve(grid, (0, 0), (1499, 1499), algorithm="bfs")
print("numba" in sys.modules)
"""
EDITOR = """
from wayout import Grid, load, save, save_route, solve
save(Grid([[1] * 3] * 3, start=(0, 0), goals=[(2, 2)]), "frozen.png")
result = solve(grid := load("frozen.png"))
for kind in ("png", "svg"):
    save_route(grid, result, f"frozen-route.{kind}")
print(result.cost, solve(load("maze.txt")).found)
"""


def run(*command, status=0, **options):
    options = {"input": "", "text": True, "capture_output": True} | options
    done = subprocess.run(list(map(str, command)), timeout=1200, **options)
    if done.returncode != status or "Traceback" in done.stderr:
        sys.exit(
            f"{command} gave {done.returncode}, not {status}:\n{done.stdout[-2000:]}{done.stderr}"
        )
    return done


def require(holds, what):
    print(f"  {'ok' if holds else 'FAILED'}: {what}", flush=True)
    if not holds:
        sys.exit(1)


def pythons_at_hand():
    folders = [*os.get_exec_path(), *Path.home().glob(".pyenv/versions/*/bin")]
    found = {}
    for program in (each for folder in folders for each in Path(folder).glob("python3.[1-9][0-9]")):
        if subprocess.run([program, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            found.setdefault(int(program.suffix[1:]), program)
    supported = [found[minor] for minor in sorted(found) if minor >= 11] or [sys.executable]
    return list(dict.fromkeys([supported[0], supported[-1]]))


def every_command(wayout):
    Path("queries.csv").write_text("1,1,19,19\n")
    Path("maze.txt").write_text(run(wayout, "generate", "prim", "--size", "21x21").stdout)
    run(
        wayout,
        "solve",
        "maze.txt",
        *(f"--output=a.{kind}" for kind in ("png", "svg", "gif", "html", "csv")),
    )
    run(wayout, "distances", "maze.txt", "-o", "d.png", "-o", "d.asc")
    run(wayout, "compare", "maze.txt", "--repeats", 1, "--out", "results")
    run(wayout, "batch", "maze.txt", "queries.csv", "--prepare")
    Path("places.csv").write_text("1,1\n19,19\n")
    Path("roads.csv").write_text("source,target,weight\nA,B,2\nB,C,3\n")
    run(wayout, "matrix", "maze.txt", "places.csv")
    run(wayout, "together", "maze.txt", "queries.csv", "-o", "plan.gif")
    run(wayout, "prepare", "roads.csv", "--output", "roads.wayout")
    route = run(wayout, "solve", "roads.wayout", "--start", "A", "--goal", "C", "--json")
    require(json.loads(route.stdout)["cost"] == 5, "a graph is prepared, saved and searched")
    run(wayout, "warm-up", "--help")  # Warming up takes a minute, and has its own tests.
    run(wayout, "lock", "0202", "--dead", "0201")
    for action in ("next abcdefgh", "previous abcdefgh", "count --policy pin", "generate"):
        run(wayout, "password", *action.split())
    run(wayout, "password", "check", "--policy", "santa", input="abcdffaa")
    require("Traceback" not in played(wayout), "play draws its screen and quits")
    with subprocess.Popen(
        [wayout, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            require(b"import" in direct.open(address + "live.js").read(), "serve has its page")
        finally:
            server.kill()
    for words, extra in (
        ("distances maze.txt -o d.tif", "geo"),
        ("compare --scheduler nowhere", "cluster"),
    ):
        require(
            f"[{extra}]" in run(wayout, *words.split(), status=2).stderr, f"{extra} is asked for"
        )


def played(wayout):
    """What the game draws on a terminal, until it is told to quit."""
    screen, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(
        [wayout, "play", "maze.txt"], env=os.environ | {"TERM": "xterm"}, **streams
    ) as game:
        os.close(terminal)
        drawn = b""
        while b"undo" not in drawn.lower():
            drawn += os.read(screen, 4096)
        os.write(screen, b"q")
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                drawn += chunk
    os.close(screen)
    return drawn.decode(errors="replace") if game.returncode == 0 else "Traceback"


def caches(wayout, package):
    run(wayout, "generate", "empty", "--size", "1501x1501", "--output", "large.txt")
    empty = os.environ | {"NUMBA_CACHE_DIR": str(Path("empty").resolve())}
    run(wayout, *LARGE, env=empty)
    # A wheel's machine code is for the version of Python that built it.
    if f"python3.{sys.version_info.minor}" in package.parts:
        require(not Path("empty").exists(), "the commonest kernels come precompiled")

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    for cached in package.rglob("*.kernel"):
        cached.unlink()
    racers = [subprocess.Popen([wayout, *LARGE], **pipes) for _ in range(4)]
    (cost,) = {json.loads(racer.communicate()[0])["cost"] for racer in racers}
    is_cached = any(package.rglob("*.kernel")) and "compiling" not in run(wayout, *LARGE).stderr
    require(is_cached, "four at once leave a sound cache")

    # A later version differs in a helper that the cached kernels have compiled in.
    segments = package / "grid/search/segments.py"
    source = segments.read_text()
    segments.write_text(
        source.replace("return (steps - diagonals)", "return 1 + (steps - diagonals)")
    )
    require(json.loads(run(wayout, *LARGE).stdout)["cost"] == cost + 1, "an upgrade is not stale")
    segments.write_text(source)

    homeless = {"HOME": str(package), "PATH": os.defpath}
    run("chmod", "-R", "a-w", package)
    # No permission stops root, so it gives up the power to override them.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (
        os.getuid() == 0
    )
    done = run(*as_user, wayout, *LARGE, env=homeless)
    again = run(*as_user, wayout, *LARGE, env=homeless)
    run(*as_user, wayout, "distances", "maze.txt", "-o", "d.png", env=homeless)
    run("chmod", "-R", "u+w", package)
    require(
        json.loads(done.stdout)["cost"] == cost and "compiling" in again.stderr,
        "read-only, with no home",
    )


def frozen(name, program):
    """Build a program with PyInstaller. Returns a function that runs it, and the bundled names."""
    Path(f"{name}.py").write_text(program)
    run("env/bin/pyinstaller", f"{name}.py")
    home = Path(f"{name}-home").resolve()

    def launch():
        done = run(f"dist/{name}/{name}", env={"HOME": str(home), "PATH": os.defpath})
        return done.stdout.split()

    return launch, set(re.findall(r"\('(\w+)'", Path(f"build/{name}/PYZ-00.toc").read_text()))


def freezing():
    run("env/bin/pip", "install", "pyinstaller")
    launch, bundled = frozen("game", GAME)
    require("numpy" in bundled and not bundled & LAB_LIBRARIES, "a frozen game leaves out the lab")
    require(launch() == ["1198", "False", "True"], "it has the precompiled kernels, and compiles")
    require(launch() == ["1198", "False", "False"], "its second launch compiles nothing")
    launch, bundled = frozen("editor", EDITOR)
    require(
        launch() == ["4", "True"] and "textual" not in bundled, "a frozen program can load and draw"
    )


def check(python, source, with_freezing):
    print(f"{run(python, '--version').stdout.strip()}, from {source}", flush=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(python, "-m", "venv", "env")
        run("env/bin/pip", "install", source)
        wayout = Path("env/bin/wayout").resolve()
        every_command(wayout)
        if with_freezing:
            freezing()
        caches(wayout, next(Path("env").resolve().glob("lib/*/site-packages/wayout")))


if __name__ == "__main__":
    for name in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as dist:
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", dist, ROOT)
        sources = [*Path(dist).glob("*.whl"), *[f"git+{ROOT.as_uri()}"] * ("--git" in sys.argv)]
        for python in [word for word in sys.argv[1:] if word != "--git"] or pythons_at_hand():
            for source in sources:
                check(
                    python, source, with_freezing=f"python3.{sys.version_info.minor}" in str(python)
                )
