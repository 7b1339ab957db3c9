"""What `save_route` and `save_surface` write for a graph."""

import io
import os

import numpy as np

from wayout._core.errors import InputError, brief
from wayout._core.files import suffix_of
from wayout.formats.graphs import routes
from wayout.graph import access
from wayout.graph.fields import GraphDistances
from wayout.graph.model import Graph
from wayout.graph.path import GraphPath
from wayout.lab.graph_trace import PICTURE_SUFFIXES, GraphTrace
from wayout.search.result import Result

FIELD_SUFFIXES = (".csv", ".geojson", ".npy", *PICTURE_SUFFIXES)


def route_file(graph: object, result: Result, suffix: str) -> bytes:
    if not isinstance(graph, Graph):
        raise InputError(
            f"a route is a Result on a Grid or a Graph, not {brief(result)} on {brief(graph)}"
        )
    _check_route(graph, result)
    if suffix not in PICTURE_SUFFIXES:
        return (routes.as_csv if suffix == ".csv" else routes.as_geojson)(graph, result)
    from wayout.lab.graph_pictures import route_picture  # Matplotlib is slow to load.

    ends = [*result.path[:1], *result.path[-1:]]
    return route_picture(GraphTrace(graph, ends), result, suffix[1:])


def field_file(field: object, path: str | os.PathLike[str], route: Result | None) -> bytes:
    if not isinstance(field, GraphDistances):
        raise InputError(
            f"save_surface takes the distances of a Grid or a Graph, not {brief(field)}"
        )
    suffix, graph, costs = (
        suffix_of(path, FIELD_SUFFIXES),
        access.graph_of(field),
        np.asarray(field),
    )
    if suffix == ".npy":
        np.save(file := io.BytesIO(), costs)
        return file.getvalue()
    if suffix not in PICTURE_SUFFIXES:
        return (routes.field_as_csv if suffix == ".csv" else routes.field_as_geojson)(graph, costs)
    from wayout.lab.graph_pictures import field_picture

    if route is not None:
        _check_route(graph, route)
    return field_picture(graph, costs, () if route is None else route.path, suffix[1:])


def _check_route(graph: Graph, result: Result) -> None:
    if not (isinstance(result, Result) and isinstance(result.path, GraphPath)):
        raise InputError(f"a route is a Result on a Graph, not {brief(result)} on {brief(graph)}")
    if result and not result.path:
        raise InputError("this result has a cost but no path; solve it with paths=True")
    routes.step_costs(graph, result.path)
