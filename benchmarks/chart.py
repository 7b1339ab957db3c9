"""Draws docs/pictures/speed.png: `python -m benchmarks.chart`."""

import numpy as np
from matplotlib.figure import Figure

import wayout
from benchmarks.grids import EIGHT_MAPS, pyastar_on, scenarios
from benchmarks.harness import ROOT, race

LOOKS = {
    "pyastar2d": ("#777777", "X"),
    "wayout, A*": ("#0072B2", "s"),
    'wayout, "auto"': ("#009E73", "D"),
    "wayout, prepared, in a batch": ("#D55E00", "o"),
}


def microseconds(name: str) -> np.ndarray:
    costs, pairs = scenarios(name)
    grid, prepared = wayout.Grid(costs, moves=8), wayout.Grid(costs, moves=8)
    wayout.warm_up(grid)
    prepared.prepare()
    times = race(
        pyastar_on(costs, 8, pairs),
        lambda: [wayout.solve(grid, *pair, algorithm="astar") for pair in pairs],
        lambda: [wayout.solve(grid, *pair) for pair in pairs],
        lambda: wayout.solve_many(prepared, pairs, workers=1),
        rounds=3,
    )
    return np.array(times) * 1e6 / len(pairs)


figure = Figure((8, 3.8), layout="constrained")
axes = figure.subplots()
for (label, (colour, marker)), times in zip(
    LOOKS.items(), np.transpose(list(map(microseconds, EIGHT_MAPS))), strict=True
):
    axes.plot(times, EIGHT_MAPS, marker, color=colour, markersize=8, label=label)
axes.set(xscale="log", xlabel="Microseconds a query, 8-way, with its path (less is better)")
axes.xaxis.set_major_formatter("{x:,.0f}")
axes.invert_yaxis()
axes.grid(color="#e4e4e4")
axes.spines[["top", "right"]].set_visible(False)
figure.legend(loc="outside upper center", ncols=len(LOOKS), frameon=False)
figure.savefig(ROOT / "docs/pictures/speed.png", dpi=110)
