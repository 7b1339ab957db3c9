"""The report's findings and recommendations agree with the measured results and with each other."""

import pytest
from support import maze

import wayout
from wayout.lab.contenders import built_in, own, textbook_version
from wayout.lab.experiment import findings
from wayout.lab.experiment.recommendations import recommendations
from wayout.lab.experiment.trials import Row, Trial

SPECIAL = {
    "mine": own(wayout.BFSStrategy(), "mine"),
    "beam": built_in("beam:2"),
    "textbook": textbook_version(built_in("astar")),
}


def trial(text, spread=0.01, **algorithms):
    best = min(cost or 0 for _, _, cost in algorithms.values())
    contenders = [SPECIAL.get(name) or built_in(name) for name in algorithms]
    rows = [
        Row("m", each.name, ms, spread, expanded, 3, cost, cost and cost / best - 1, 1)._replace(
            plain_python=each.is_python
        )
        for each, (ms, expanded, cost) in zip(contenders, algorithms.values(), strict=True)
    ]
    return Trial("m", maze(text), rows, contenders, bool(best))


def test_the_winner_is_whoever_won():
    for bfs_ms, winner in (
        (1, "BFS. On 1 such maze, A* took 2.00"),
        (8, "A*. On 1 such maze, BFS took 4.00"),
        (2.1, "BFS or A*"),
    ):
        assert winner in next(recommendations([trial("S.E", bfs=(bfs_ms, 9, 2), astar=(2, 3, 2))]))


@pytest.mark.parametrize(
    ("dfs_ms", "spread", "is_real"),
    [(0.8, 0.01, True), (0.8, 0.15, False), (0.95, 0.001, False), (0.5, None, False)],
)
def test_what_is_noise_in_the_findings_is_not_recommended(dfs_ms, spread, is_real):
    shut = trial("S#E", spread, bfs=(1, 9, None), dfs=(dfs_ms, 9, None))
    assert ("DFS was quickest" in list(findings.about_maze(shut))[-1]) is is_real
    assert ("no path: DFS." in next(recommendations([shut]))) is is_real
    assert ("longer" in next(findings.about_algorithms([shut]))) is is_real


def test_luck_is_not_recommended():
    lucky = trial("S2E", bfs=(1, 9, 3), dfs=(2, 3, 3), beam=(0.1, 3, 3), mine=(0.01, 3, 3))
    cheapest, any_path, own_left_out = recommendations([lucky])
    assert "none of these" in cheapest and "any path at all: BFS." in any_path
    assert own_left_out.startswith("mine is left out")


def test_plain_python_is_timed_against_plain_python():
    both = trial("S.E", astar=(1, 3, 2), mine=(800, 0, 2), textbook=(400, 3, 2))
    assert "mine took 2.00 times as long" in list(findings.about_maze(both))[-1]
    assert list(findings.about_algorithms([both]))[1].endswith(
        "took 100% longer than each maze's quickest in plain Python."
    )


def test_one_maze():
    assert list(findings.about_maze(trial("S2E", bfs=(1, 9, 15), astar=(1.01, 3, 10)))) == [
        "A* found a cheapest path, of cost 10.",
        "BFS paid 15 (+50%).",
        "A* expanded the fewest cells, 3; BFS the most, 9.",
        "Their times differ by no more than noise.",
    ]
