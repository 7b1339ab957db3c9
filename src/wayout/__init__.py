"""Find the way out of a maze, a map or any other state space.

>>> import wayout
>>> grid = wayout.Grid([[1, 1, 1], [0, 0, 1], [1, 1, 1]])
>>> wayout.solve(grid, (0, 0), (2, 0)).steps
6
"""

from importlib import import_module as _import_module

from wayout._core.garbage import CollectionPaused as _CollectionPaused

__version__ = "0.2.0"

# Each name is imported when it is first used, so `import wayout` loads neither NumPy nor Numba.
# `__init__.pyi` lists the same names.
_NAMES_BY_MODULE = {
    "_core.errors": "InputError LimitError WayoutError",
    "_core.source": "Source",
    "agents.crowd": "Crowd",
    "agents.plan": "Plan",
    "agents.together": "solve_together",
    "formats.builder": "Blueprint MazeBuilder",
    "formats.graphs.loader": "load_graph",
    "formats.loader": "load register_builder",
    "formats.writer": "save",
    "graph.model": "Graph",
    "grid.generators.catalogue": "generate",
    "lab.game.commands": "Command CommandHistory MoveCommand Player",
    "lab.experiment.comparison": "Comparison compare",
    "lab.exports": "save_route save_surface",
    "lab.pictures": "PictureView",
    "formats.drawn.text": "TextFileMazeBuilder",
    "search.batch.batch": "Batch",
    "search.batch.cost_matrix": "cost_matrix",
    "search.batch.solve_many": "solve_many",
    "grid.fields": "GridDistances",
    "grid.path": "GridPath",
    "grid.model": "Grid",
    "lab.console": "ConsoleView",
    "lock.model": "Lock open_lock",
    "search.shortest_paths": "ShortestPaths",
    "search.distances": "Distances",
    "search.compiled.decorator": "compiled",
    "search.surveys": "distances level_sizes shortest_paths",
    "search.events": "Event Observer",
    "search.query": "Query",
    "search.result": "Result Status",
    "search.solver": "Solver solve",
    "search.space": "Space",
    "search.strategies": (
        "AStarStrategy BFSStrategy BeamStrategy BidirectionalStrategy DFSStrategy DijkstraStrategy "
        "GreedyStrategy IDAStarStrategy JumpPointStrategy PathFindingStrategy ThetaStarStrategy"
    ),
    "warmup.plan": "warm_up",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

__all__ = sorted([*_MODULE_OF, "rules"])


def __getattr__(name: str) -> object:
    if name == "rules":
        return _import_module("wayout.rules")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'wayout' has no attribute {name!r}")
    with _CollectionPaused():
        globals()[name] = value = getattr(_import_module(f"wayout.{_MODULE_OF[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
