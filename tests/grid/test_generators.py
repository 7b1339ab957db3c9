import collections
import hashlib
import itertools

import numpy as np
import pytest
from scipy import ndimage, stats

import wayout
from wayout import _jit as jit
from wayout.grid.generators.catalogue import KINDS, MAZES

SIZES = [
    (r, c) for r, c in itertools.product([1, 2, 3, 4, 5, 6, 7, 10, 21], repeat=2) if max(r, c) > 2
]


def doors(is_open):
    return (
        ndimage.convolve(is_open.astype(int), [[0, 1, 0], [1, 0, 1], [0, 1, 0]], mode="constant")
        * is_open
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_size(kind):
    for seed, size in enumerate(SIZES):
        maze = wayout.generate(kind, size, seed=seed)
        is_open = np.isfinite(maze.costs)
        assert (
            maze.shape == size
            and maze.start not in maze.goals
            and maze[maze.start] == maze[maze.goals[0]] == 1
        )
        assert wayout.solve(maze).found == (kind != "no-exit")
        if min(size) >= 5:
            assert not is_open[[0, -1]].any() and not is_open[:, [0, -1]].any()
        if kind in MAZES:  # A tree: connected, with one edge fewer than it has cells.
            assert ndimage.label(is_open)[1] == 1 and doors(is_open).sum() == 2 * (
                is_open.sum() - 1
            )


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_fixes_the_maze_however_it_is_run(kind):
    options = {"loops": 0.4} if kind in MAZES else {}
    with jit.interpreted():
        slowly = wayout.generate(kind, (30, 41), seed=7, **options).costs
    assert np.array_equal(wayout.generate(kind, (30, 41), seed=7, **options).costs, slowly)
    differs = not np.array_equal(wayout.generate(kind, (30, 41), seed=8, **options).costs, slowly)
    assert differs == (kind not in ("empty", "no-exit"))


def test_seeds_keep_their_mazes():
    """People keep seeds as they keep files."""
    digest = hashlib.sha256()
    for kind in KINDS:
        digest.update(wayout.generate(kind, 40, seed=1).costs.astype("<f8").tobytes())
    assert digest.hexdigest()[:16] == "b4b90736866a0b7a"


@pytest.mark.parametrize("kind", MAZES)
def test_a_maze_that_takes_many_slices(kind):
    is_open = np.isfinite(wayout.generate(kind, 1301, seed=1).costs)
    assert is_open.sum() == 2 * 650**2 - 1 and ndimage.label(is_open)[1] == 1


@pytest.mark.parametrize("share", [0.25, 0.5, 1])
def test_loops_open_that_share_of_dead_ends(share):
    before, after = (
        (doors(np.isfinite(wayout.generate("prim", 61, seed=1, loops=loops).costs)) == 1).sum()
        for loops in (0, share)
    )
    assert abs(after - before * (1 - share)) <= 1.5


def test_wilson_is_uniform():
    seen = collections.Counter(
        wayout.generate("wilson", (5, 7), seed=seed).costs.tobytes() for seed in range(1500)
    )
    assert len(seen) == 15 and stats.chisquare(list(seen.values())).pvalue > 0.001


def test_terrain_and_density():
    assert np.unique(wayout.generate("terrain", 40, seed=1).costs).tolist() == [1, 2, 3, np.inf]
    walls = np.isinf(wayout.generate("obstacles", 202, seed=1, density=0.3).costs[1:-1, 1:-1])
    assert walls.mean() == pytest.approx(0.3, abs=0.01)
    assert wayout.solve(wayout.generate("caves", 20, density=1))


@pytest.mark.parametrize(
    ("kind", "size", "options", "words"),
    [
        ("eller", 9, {}, "choose from prim"),
        ("prim", (0, 9), {}, "1 or more"),
        ("prim", "9x9", {}, "rows, cols"),
        ("prim", 2, {}, "too small"),
        ("prim", 10**6, {}, "limit"),
        ("prim", 9, {"seed": -1}, "seed"),
        ("prim", 9, {"loops": 20}, "0 to 1"),
        ("prim", 9, {"density": 0.2}, "no density"),
        ("empty", 9, {"loops": 0.2}, "no dead ends"),
    ],
)
def test_bad_arguments(kind, size, options, words):
    with pytest.raises(wayout.WayoutError, match=words):
        wayout.generate(kind, size, **options)
