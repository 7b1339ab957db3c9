"""The report's findings agree with the measured results."""

from support import maze

from wayout.lab.experiment import findings
from wayout.lab.experiment.trials import Row, Trial


def trial(text, **algorithms):
    best = min(cost for _, _, cost in algorithms.values())
    rows = [
        Row("m", name, ms, 0.01, expanded, 3, cost, cost / best - 1, 1)
        for name, (ms, expanded, cost) in algorithms.items()
    ]
    return Trial("m", maze(text), rows)


def test_the_winner_is_whoever_won():
    for bfs_ms, winner in (
        (1, "BFS. On 1 such maze, A* took 2.00"),
        (8, "A*. On 1 such maze, BFS took 4.00"),
        (2.1, "A* or BFS"),
    ):
        assert winner in next(
            findings.recommendations([trial("S.E", bfs=(bfs_ms, 9, 2), astar=(2, 3, 2))])
        )


def test_luck_on_weighted_ground_is_not_recommended():
    assert "none of these" in next(
        findings.recommendations([trial("S2E", bfs=(1, 9, 3), dfs=(2, 3, 3))])
    )


def test_one_maze():
    assert list(findings.about_maze(trial("S2E", bfs=(1, 9, 15), astar=(1.01, 3, 10)))) == [
        "A* found a cheapest path, of cost 10.",
        "BFS paid 15 (+50%).",
        "A* expanded the fewest cells, 3; BFS the most, 9.",
        "Their times differ by no more than their spread.",
    ]
