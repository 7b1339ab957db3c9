"""Rehearses plans and crowds. One set of kernels serves every grid and graph."""

from typing import Any

from wayout.agents.crowd import Crowd
from wayout.agents.together import solve_together
from wayout.grid.model import Grid
from wayout.warmup.rehearsal import Rehearsal


def _plan(**options: Any) -> None:
    """Two agents swap ends, so one must go into the siding."""
    siding = Grid([[1, 1, 1], [0, 1, 0]])
    solve_together(siding, [((0, 0), (0, 2)), ((0, 2), (0, 0))], **options)


def rehearse_crowd(space: Any, start: Any, goal: Any) -> None:
    Crowd(space, [start], [goal]).step()


REHEARSALS = [
    Rehearsal("agents: a first plan", _plan),
    Rehearsal("agents: a cheaper plan", lambda: _plan(improve=1e-3)),
    Rehearsal("agents: the cheapest plan", lambda: _plan(optimal=True)),
]
