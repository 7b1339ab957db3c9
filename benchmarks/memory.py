"""Peak memory, as the growth of a new process's resident set. It needs Linux."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import Figure

_MEASURE = """
import ctypes, re, numpy as np, wayout, wayout._jit
wayout._jit.thread_state.interpreting = False
def trim():
    ctypes.CDLL(None).malloc_trim(0)
def kibibytes(field):
    trim()
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
{warm_up}
before = kibibytes("VmRSS")
open("/proc/self/clear_refs", "w").write("5")  # The peak starts again from here.
{work}
print(1024 * (kibibytes("VmRSS") - before), 1024 * (kibibytes("VmHWM") - before))
"""


def bytes_used(warm_up: str, work: str) -> tuple[int, int]:
    """How much more the process holds after `work`, and how much more it held at most."""
    command = [sys.executable, "-c", _MEASURE.format(warm_up=warm_up, work=work)]
    kept, peak = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return int(kept), int(peak)


def run() -> Iterator[Figure]:
    for algorithm in ("astar", "dijkstra"):  # Dijkstra's touches every cell.
        work = (
            "grid = wayout.Grid(np.ones(({0}, {0}), bool))\n"
            "assert wayout.solve(grid, (0, 0), ({0} - 1, {0} - 1), algorithm={1!r})"
        )
        _, peak = bytes_used(work.format(9, algorithm), work.format(10_000, algorithm))
        yield Figure(
            f"10,000x10,000, corner to corner, {algorithm}", peak / 1e8, "B/cell", at_most=16
        )

    # Just past a doubling of the table is the worst case.
    for states in (3 * 2**21 + 1, 10**7):
        warm_up = (
            "last = np.full(10**6, 5000)\n"
            "@wayout.compiled\n"
            "def tree(n):\n"
            "    for child in (2 * n, 2 * n + 1):\n"
            "        if child <= last[0]: yield child, 1\n"
            "wayout.level_sizes(tree, 1)"
        )
        _, peak = bytes_used(
            warm_up, f"last[0] = {states}; assert sum(wayout.level_sizes(tree, 1)) == {states}"
        )
        yield Figure(f"level_sizes, {states:,} int states", peak / states, "B/state", at_most=40)
