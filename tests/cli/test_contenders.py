"""What `--algorithms` and `compare(algorithms=...)` accept."""

import sys

import pytest

import wayout
from wayout.cli.contenders import parse_algorithms
from wayout.lab.contenders import contenders_of

MINE = """
import wayout
from strategy_parts import WORD

class Greedy(wayout.PathFindingStrategy):
    word = WORD
    def search(self, query):
        return query.result("mine", "gave_up")

class Needy(Greedy):
    def __init__(self, depth):
        pass

class Unfinished(wayout.PathFindingStrategy):
    pass

deep = Needy(9)
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(folder, source=MINE):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "strategy_parts.py").write_text(f"WORD = {folder!r}")
        (tmp_path / folder / "Mine.py").write_text(source)
        return tmp_path / folder / "Mine.py"

    return write


def test_built_in_names():
    found = parse_algorithms(["BFS, a* dfs", "astar:1.50,beam:100,bfs,astar:1", "Theta*,IDA*"])
    names = ["bfs", "astar", "dfs", "astar:1.5", "beam:100", "theta", "idastar"]
    assert [each.name for each in found] == names
    assert [each.name for each in found if each.is_python or each.is_own] == ["idastar"]


def test_strategy_objects():
    class Mine(wayout.AStarStrategy):
        pass

    mine = Mine()
    given = [wayout.AStarStrategy(2), wayout.BeamStrategy(3), wayout.BFSStrategy(), "bfs"]
    found = contenders_of([*given, mine, mine, Mine()])
    assert [each.name for each in found] == ["astar:2", "beam:3", "bfs", "Mine", "Mine-2"]
    assert [each.is_own and each.is_python for each in found] == [False] * 3 + [True] * 2


def test_each_file_gets_its_own_siblings(write):
    first, second = write("Ann Lee"), write("C:b,c")
    found = parse_algorithms([f"greedy,{first}:Greedy,{first}:deep", f"{second}:Greedy"])
    assert [each.title for each in found] == [
        "Greedy",
        "Greedy (yours)",
        "deep",
        "Greedy (yours) 2",
    ]
    assert [each.strategy.word for each in found[1:]] == ["Ann Lee", "Ann Lee", "C:b,c"]


@pytest.mark.parametrize(
    ("source", "value", "words"),
    [
        (MINE, "{}", "needs the name of a strategy; write .*:Greedy or"),
        (MINE, "{}:greedy", "has no greedy"),
        (MINE, "{}:WORD", "is not a strategy"),
        (MINE, "{}:Needy", "make an instance.*depth"),
        (MINE, "{}:Unfinished", "no method search"),
        ("\n1 / 0", "{}:A", r"ZeroDivisionError.*Mine.py, line 2"),
        ("def (", "{}:A", r"SyntaxError.*Mine.py, line 1"),
        ("raise SystemExit", "{}:A", "SystemExit"),
        ("", "nowhere.py:A", "no such file"),
        ("", "beam", "beam:100"),
        ("", "astar:0.5", "1 or more"),
        ("", "bfs:2", "FILE.py:NAME"),
        ("", ",", "empty"),
    ],
    ids=lambda value: value[:12],
)
def test_errors(write, source, value, words):
    with pytest.raises(wayout.InputError, match=words):
        parse_algorithms([value.format(write("work", source))])
