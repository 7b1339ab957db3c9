"""Writes a graph's paths and fields as CSV or GeoJSON."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout.formats import geojson
from wayout.formats.records.writing import csv_line, plain_cost
from wayout.graph import access
from wayout.graph.model import Graph
from wayout.search.result import Result


def require_positions(graph: Graph, purpose: str) -> NDArray[np.float64]:
    positions = access.positions_of(graph)
    if positions is None or np.isnan(positions).all():
        raise InputError(
            f"{purpose} needs the nodes' positions, and this graph has none; "
            "give them with positions= (--positions)"
        )
    return positions


def line_of(graph: Graph, path: Sequence[Any]) -> NDArray[np.float64]:
    """The points that a path passes: its nodes, and any bends in the edges between them."""
    if not len(path):
        return np.empty((0, 2))
    points, shapes = graph.to_world(graph.path_of(path)), access.info_of(graph).shapes
    if shapes is None:
        return points
    parts = [points[:1]]
    for step, (tail, head) in enumerate(pairwise(map(graph.nodes.index, path)), 1):
        parts += shapes.bends(tail, head, graph.directed), points[step : step + 1]
    return np.concatenate(parts)


def world_length(graph: Graph, path: Sequence[Any]) -> float | None:
    """The path's length in map units. None if it is empty or in degrees."""
    if not len(path) or access.info_of(graph).is_in_degrees:
        return None
    return float(np.hypot(*np.diff(line_of(graph, path), axis=0).T).sum())


def step_costs(graph: Graph, path: Sequence[Any]) -> list[float]:
    """The cost of each step. It is an error if the path is not one of this graph's."""
    costs = []
    for tail, head in pairwise(path):
        cost = dict(graph.successors(tail)).get(head)
        if cost is None:
            raise InputError(
                f"this graph has no edge from {brief(tail)} to {brief(head)}; "
                "pass the one that was searched"
            )
        costs.append(cost)
    return costs


def as_csv(graph: Graph, result: Result) -> bytes:
    """One line for each node of the path, with the cost so far."""
    numbers = list(map(graph.nodes.index, result.path))
    costs = list(accumulate(step_costs(graph, result.path), initial=0))
    return _node_table(graph, numbers, costs[: len(numbers)])


def as_geojson(graph: Graph, result: Result) -> bytes:
    """A single feature, in longitude and latitude (RFC 7946) if the graph's CRS is known."""
    require_positions(graph, "GeoJSON")
    info, points = access.info_of(graph), line_of(graph, result.path)
    properties = geojson.properties_of(result, world_length(graph, result.path))
    properties["nodes"] = list(result.path)
    return geojson.line_collection(points, info.crs, False, properties)


def field_as_csv(graph: Graph, costs: NDArray[np.float64]) -> bytes:
    """One line for each node that is within reach."""
    reached = np.flatnonzero(np.isfinite(costs))
    return _node_table(graph, reached.tolist(), costs[reached].tolist())


def field_as_geojson(graph: Graph, costs: NDArray[np.float64]) -> bytes:
    """A point for each node that is within reach and has a position."""
    positions, nodes = require_positions(graph, "GeoJSON"), list(graph.nodes)
    shown = np.flatnonzero(np.isfinite(costs) & ~np.isnan(positions).any(axis=1))
    points = geojson.in_degrees_if_known(positions[shown], access.info_of(graph).crs)
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": point},
            "properties": {"node": nodes[number], "cost": plain_cost(costs.item(number))},
        }
        for number, point in zip(shown.tolist(), points.tolist(), strict=True)
    ]
    return geojson.collection(features)


def _node_table(graph: Graph, numbers: Sequence[int], costs: Sequence[float]) -> bytes:
    """As a grid's table does, it begins with x and y if there are positions."""
    nodes, positions = list(graph.nodes), access.positions_of(graph)
    rows: list[tuple[Any, ...]] = [("node", "cost")]
    rows += [(nodes[at], plain_cost(cost)) for at, cost in zip(numbers, costs, strict=True)]
    if positions is not None:
        chosen = positions[np.array(numbers, np.int64)]
        points = [("x", "y"), *np.where(np.isnan(chosen), np.array(None), chosen).tolist()]
        rows = [(*point, *row) for point, row in zip(points, rows, strict=True)]
    return "".join(map(csv_line, rows)).encode(errors="replace")
