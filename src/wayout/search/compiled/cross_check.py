"""Runs a few of a search's states through the Python too, and warns if it gives other results.

This catches whatever makes machine code differ, such as an int that outgrows 64 bits.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import brief, warn_caller
from wayout.search.compiled.context import Job
from wayout.search.compiled.program import Program
from wayout.search.space import State

_LARGEST_SAMPLE = 48
_STATES_PER_SAMPLE = 4000  # A search takes about a hundredth longer for it.
_MOST_SECONDS = 0.05
_TOLERANCE = 1e-6  # NumPy may keep in 32 bits a float that machine code has in 64.

_checked: WeakKeyDictionary[object, int] = WeakKeyDictionary()  # States, for each machine code.


def cross_check(
    program: Program, rows: NDArray[np.int64], expanded: Sequence[int] | NDArray[Any]
) -> None:
    """`expanded` are positions in `rows`, roughly in order. The last is always in the sample.

    New machine code has all its states checked, until it has had the largest sample.
    """
    codes = [adapter.machine_code for adapter in program.adapters.values()]
    owed = _LARGEST_SAMPLE - min(_checked.get(code, 0) for code in codes)
    size = min(max(owed, 1 + len(expanded) // _STATES_PER_SAMPLE), _LARGEST_SAMPLE)
    deadline = time.perf_counter() + _MOST_SECONDS
    for position in range(len(expanded) - 1, -1, -max(math.ceil(len(expanded) / size), 1)):
        words = rows[expanded[position]]
        (state,) = program.layout.states_of(words.reshape(1, -1))
        for job in program.originals:
            if difference := _difference(program, job, state, words):
                _warn(f"at the state {brief(state)}, {difference}")
                return
        _checked.update({code: _checked.get(code, 0) + 1 for code in codes})
        if time.perf_counter() > deadline:
            return


def _warn(difference: str) -> None:
    warn_caller(
        f"the compiled search may be wrong: {difference}. Compiled ints have 64 bits, and sets "
        "have another order; mend the function, or remove @wayout.compiled",
        RuntimeWarning,
    )


def _difference(program: Program, job: Job, state: State, words: NDArray[np.int64]) -> str | None:
    compiled: Any = (
        program.moves_from(words) if job == "successors" else program.evaluate(job, words)
    )
    if compiled is None:  # The search did not need this, or it would have failed too.
        return None
    try:
        given = program.originals[job](state)
        if job == "successors":
            expected = _by_state((move[0], move[1]) for move in given)
    except Exception as error:
        return f"only the Python raises {brief(error)}"
    if job == "goal":
        is_same = bool(given) == bool(compiled)
        return None if is_same else f"the goal test gives {bool(given)} only in Python"
    if job == "heuristic":
        is_same = _are_close([max(given, 0)], [compiled])
        return None if is_same else f"the heuristic is {given} in Python and {compiled:g} compiled"
    found = _by_state(zip(program.layout.states_of(compiled[0]), compiled[1], strict=True))
    for next_state in expected | found:
        if not _are_close(expected[next_state], found[next_state]):
            in_python, in_code = _costs(expected[next_state]), _costs(found[next_state])
            difference = (
                f"the move to {brief(next_state)} {in_python} in Python and {in_code} compiled"
            )
            others = [each for each in found if found[each] and not expected[each]]
            is_replaced = others and not found[next_state]
            return difference + (f", where one leads to {brief(others[0])}" if is_replaced else "")
    return None


def _by_state(moves: Iterable[tuple[State, float]]) -> defaultdict[State, list[float]]:
    costs = defaultdict(list)
    for next_state, cost in moves:
        costs[next_state].append(cost)
    return costs


def _are_close(a: list[float], b: list[float]) -> bool:
    pairs = zip(sorted(a), sorted(b), strict=False)
    return len(a) == len(b) and all(math.isclose(x, y, rel_tol=_TOLERANCE) for x, y in pairs)


def _costs(costs: list[float]) -> str:
    return f"costs {' or '.join(f'{float(cost):g}' for cost in costs)}" if costs else "is absent"
