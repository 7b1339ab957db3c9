"""Writes a plan for many agents as JSON or CSV."""

import json
from typing import Any

import numpy as np

from wayout.agents.plan import Plan
from wayout.formats import routes
from wayout.formats.records.writing import csv_line
from wayout.graph.model import Graph
from wayout.grid import access
from wayout.grid.model import Grid


def as_json(space: Grid | Graph, plan: Plan) -> bytes:
    names = "status", "cost", "lower_bound", "makespan", "cut_off", "seconds"
    fields: dict[str, Any] = {name: getattr(plan, name) for name in names}
    fields["paths"] = [
        np.asarray(path).tolist() if isinstance(space, Grid) else list(path) for path in plan.paths
    ]
    return json.dumps(fields).encode() + b"\n"


def as_csv(space: Grid | Graph, plan: Plan) -> bytes:
    """A line for each agent at each time until it last arrives, with any map coordinates."""
    names, has_units = ["node"], False
    if isinstance(space, Grid):
        has_units = access.info_of(space).frame is not None
        names = ["layer", "row", "col"][-len(space.shape) :] + ["x", "y"] * has_units
    lines = [csv_line(["agent", "time", *names])]
    for agent, path in enumerate(plan.paths):
        places = list(path) if isinstance(space, Grid) else [(node,) for node in path]
        if isinstance(space, Grid) and has_units:
            points = routes.world_points(space, path).tolist()
            places = [(*cell, *point) for cell, point in zip(places, points, strict=True)]
        lines += (csv_line((agent, time, *place)) for time, place in enumerate(places))
    return "".join(lines).encode()
