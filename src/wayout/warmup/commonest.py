"""Compiles the kernels that are shipped in a wheel. `hatch_build.py` runs this for 4 and 8 moves.

They serve the first calls that most programs make. Compiling every kernel would make an install
from source take minutes.
"""

import sys

from wayout.warmup.graphs import graph_rehearsals
from wayout.warmup.grids import GridKind
from wayout.warmup.plan import generator_rehearsals, run_rehearsals
from wayout.warmup.rehearsal import Rehearsal

_MAPS = "one cost", "whole costs", "fractional costs"
_JOBS = (
    "auto",
    "several goals",
    "batches",
    "named algorithms",
    "partial paths",
    "fields",
    "edits",
    "prepare",
    "a saved index",
)
_GRAPHS = "whole costs", "fractional costs"
_GRAPH_JOBS = {4: ("auto", "batches", "fields"), 8: ("prepare", "a saved index")}


def commonest_rehearsals(moves: int) -> list[Rehearsal]:
    """The graphs and the generators are shared out so that the two runs take about as long."""
    others = graph_rehearsals(_GRAPHS, _GRAPH_JOBS[moves])
    others += generator_rehearsals() if moves == 8 else []
    return GridKind(moves).some_rehearsals(_MAPS, _JOBS) + others


if __name__ == "__main__":
    run_rehearsals(commonest_rehearsals(int(sys.argv[1])))
