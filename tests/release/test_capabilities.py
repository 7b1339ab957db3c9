"""Each cell of the table in docs/capabilities.md works, or is refused with a clear error."""

import pytest
from capabilities import INEXACT, JOBS, SPACES
from support import ROOT

import wayout

HEADINGS, *ROWS = (
    [cell.strip(" `") for cell in line.strip("|").split("|")]
    for line in (ROOT / "docs/capabilities.md").read_text("utf-8").splitlines()
    if line.startswith("| ")
)
CELLS = [
    pytest.param(job, space, verdict, marks=[pytest.mark.stress] * (job == "warm_up"))
    for job, *verdicts in ROWS
    for space, verdict in zip(HEADINGS[1:], verdicts, strict=True)
]


def test_the_table_is_whole():
    assert HEADINGS[1:] == list(SPACES) and sorted(row[0] for row in ROWS) == sorted(JOBS)


@pytest.mark.parametrize(("job", "name", "verdict"), CELLS)
def test_a_cell(job, name, verdict, tmp_path):
    space, start, goal = SPACES[name]()
    if verdict == "no" and job == "prepare":
        assert not hasattr(space, "prepare")
    elif verdict == "no":
        with pytest.raises(wayout.InputError, match=r"needs|only|not"):
            JOBS[job](space, start, goal, tmp_path)
    elif (cost := JOBS[job](space, start, goal, tmp_path)) is not None:
        least = wayout.solve(*SPACES[name](), algorithm="dijkstra").cost
        if job == '"theta"':
            assert cost <= least
        else:
            assert cost >= least - 1e-9 if job in INEXACT else cost == pytest.approx(least)
