"""The commands for graphs, volumes and agents, on ten times a usual job, under caps."""

import json
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph
from support import python

import wayout

pytestmark = [
    pytest.mark.stress,
    pytest.mark.skipif(sys.platform != "linux", reason="it needs rlimits"),
]

CAPPED_COMMAND = """
import resource, sys
from wayout.cli import app
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (180, 180))
sys.exit(app.run(sys.argv[1:]))
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def output_of(command):
        settings = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
        done = python("-c", CAPPED_COMMAND, *command.split(), cwd=tmp_path, env=settings)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return output_of


def save_table(name, rows, header=""):
    np.savetxt(name, rows, "%d", ",", header=header, comments="")


def streets(side, rng):
    """A lattice with a third of its streets missing, and with a fast road in every 16th line."""
    nodes = np.arange(side * side).reshape(side, side)
    edges = []
    for lines in (nodes, nodes.T):
        is_fast = np.broadcast_to(np.arange(side)[:, None] % 16 == 0, (side, side - 1))
        costs = np.where(is_fast, 10, rng.integers(30, 60, is_fast.shape))
        kept = is_fast | (rng.random(is_fast.shape) < 2 / 3)
        edges.append(np.column_stack([lines[:, :-1][kept], lines[:, 1:][kept], costs[kept]]))
    return np.concatenate(edges)


def test_half_a_million_junctions_and_a_matrix_of_four_million_costs(run):
    rng = np.random.default_rng(0)
    edges = streets(700, rng)
    places = rng.choice(np.unique(edges[:, 0]), 2000, replace=False)
    save_table("streets.csv", edges, "source,target,weight")
    save_table("places.csv", places)
    run("prepare streets.csv --undirected -o streets.wayout")
    run("matrix streets.wayout places.csv -o costs.npy")
    arcs = sparse.csr_matrix((edges[:, 2], edges[:, :2].T), (700**2, 700**2))
    expected = csgraph.dijkstra(arcs, directed=False, indices=places[::500])[:, places]
    assert np.array_equal(np.load("costs.npy")[::500], expected)


def test_a_volume_of_sixteen_million_cells(run):
    is_open = np.ones((256, 256, 256), bool)
    is_open[128] = False
    is_open[128, 255, 255] = True
    np.save("volume.npy", is_open)
    result = json.loads(run("solve volume.npy --zero wall --start 0,0,0 --goal 255,0,0 --json"))
    assert result["cost"] == 5 * 255


def test_three_thousand_agents(run):
    grid, rng = wayout.generate("obstacles", 200, seed=1), np.random.default_rng(0)
    wayout.save(grid, "floor.txt")
    cells = np.argwhere(np.isfinite(wayout.distances(grid, grid.start)))
    starts, goals = (rng.choice(cells, 3000, replace=False) for _ in range(2))
    save_table("trips.csv", np.hstack([starts, goals]))
    paths = json.loads(run("together floor.txt trips.csv --json"))["paths"]
    longest = max(map(len, paths))
    paths = np.array([path + path[-1:] * (longest - len(path)) for path in paths])
    assert np.array_equal(paths[:, 0], starts) and np.array_equal(paths[:, -1], goals)
    assert abs(np.diff(paths, axis=1)).sum(axis=2).max() == 1
    occupied = np.sort(paths @ [200, 1], axis=0)
    assert np.diff(occupied, axis=0).all()
