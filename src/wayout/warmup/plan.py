"""`warm_up`: works out which rehearsals some spaces need, and runs them."""

from collections.abc import Iterator, Sequence
from functools import partial

from wayout import _jit as jit
from wayout._core.errors import InputError, warn_caller
from wayout._jit.cache import why_code_is_not_saved
from wayout.graph.model import Graph
from wayout.grid.generators.catalogue import MAZES, generate
from wayout.grid.model import Grid
from wayout.search.compiled.decorator import CompiledFunction
from wayout.search.solver import solve
from wayout.search.space import Space, State, as_space
from wayout.warmup import agents, compiled_spaces
from wayout.warmup.graphs import graph_rehearsals
from wayout.warmup.grids import GridKind
from wayout.warmup.rehearsal import Rehearsal

_finished: set[Rehearsal] = set()


def warm_up(*spaces: object, start: State = None) -> None:
    """Compile or load all the machine code that these spaces can need, so no later call waits.

    For a grid that covers every algorithm, whatever "auto" may choose, fields, batches, `prepare`,
    links, agents, and edits to any cost. It covers other grids that have the same options too.
    The first time on a machine takes about a minute, and later ones less than a second. One graph
    covers all graphs.

    Args:
        spaces: With none, it covers plain grids of 4 and 8 moves, graphs, `generate` and
            `@compiled`.
        start: Any state of a `@compiled` function. The function itself can be compiled only if the
            shape of its states is known.

    >>> import wayout
    >>> level = wayout.Grid([[1, 1], [0, 1]])
    >>> wayout.warm_up(level)
    >>> level[0, 1] = 1.5
    >>> wayout.solve(level, (0, 0), (1, 1)).cost
    2.5
    """
    if spaces[1:] and isinstance(spaces[0], CompiledFunction) and type(spaces[1]) in (int, tuple):
        raise InputError("warm_up takes any number of spaces, so pass a state as start=")
    checked = list(map(as_space, spaces))
    functions = [space for space in checked if isinstance(space, CompiledFunction)]
    if start is not None and not functions:
        raise InputError("start is for a @wayout.compiled function; pass one, or leave start out")
    run_rehearsals(rehearsals_for(checked))
    for function in functions if start is not None else ():
        solve(function, start, start)
    if problem := why_code_is_not_saved():
        warn_caller(problem)


def rehearsals_for(spaces: Sequence[Space]) -> list[Rehearsal]:
    """What `warm_up` has yet to do in this process for these spaces, or with none for all."""
    needed = [each for space in spaces for each in _for_space(space)] if spaces else _for_all()
    return [each for each in dict.fromkeys(needed) if each not in _finished]


def run_rehearsals(rehearsals: Sequence[Rehearsal]) -> None:
    with jit.machine_code_only():
        for rehearsal in rehearsals:
            rehearsal.run()
            _finished.add(rehearsal)


def generator_rehearsals() -> list[Rehearsal]:
    return [Rehearsal(f"{kind} mazes", partial(generate, kind, 9, loops=1)) for kind in MAZES]


def _for_space(space: Space) -> list[Rehearsal]:
    """A lock, or a space of plain Python, has no kernels."""
    if isinstance(space, Grid):
        return GridKind.of(space).rehearsals() + agents.REHEARSALS
    if isinstance(space, Graph):
        return graph_rehearsals() + agents.REHEARSALS
    return compiled_spaces.REHEARSALS if isinstance(space, CompiledFunction) else []


def _for_all() -> Iterator[Rehearsal]:
    for moves in (4, 8):
        yield from GridKind(moves).rehearsals()
    yield from graph_rehearsals()
    yield from agents.REHEARSALS
    yield from generator_rehearsals()
    yield from compiled_spaces.REHEARSALS
