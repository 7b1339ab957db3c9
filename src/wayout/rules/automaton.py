"""Deterministic automata as tables, and their product."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import LimitError

DEAD = 0
START = 1

_CELLS_PER_CHUNK = 1 << 20
# Building a state has a fixed overhead, so its row counts as at least this many cells.
_MIN_COLUMNS = 64
_MOST_ROUNDS = 100


class Scope(NamedTuple):
    """Compilation parameters: the alphabet, the maximum string length and the size limit."""

    alphabet: Sequence[str]
    depth: int
    max_size: int

    def check(self, size: float, what: str) -> None:
        if size > self.max_size:
            raise LimitError(
                f"{what} is too large to compile: it is past max_size, {self.max_size:,} "
                "(--max-size); "
                "use fewer rules, a smaller alphabet or a shorter length, or raise the limit"
            )


class Automaton(NamedTuple):
    """A DFA as a transition table, with a row per state and a column per range of symbols.

    Adjacent symbols share a column if they have the same transitions in every state.

    Every state except `DEAD`, and possibly `START`, can reach an accepting or unexplored state. A
    state first reached at the compilation's depth limit is *unexplored*: its transitions are not
    computed and loop back to itself, since no string within the limit uses them.
    """

    table: NDArray[np.int32]
    edges: NDArray[Any]  # Each column's first symbol, followed by the size of the alphabet.
    accepting: NDArray[np.bool_]
    unexplored: NDArray[np.bool_]

    @classmethod
    def of(
        cls,
        rows: NDArray[np.int32],
        accepting: NDArray[np.bool_],
        columns: NDArray[Any] | None = None,
        unexplored: NDArray[np.bool_] | None = None,
    ) -> "Automaton":
        """Build from a table. `columns` has each symbol's column, if there is not one for each.

        By default the unexplored states are those without a row.
        """
        if unexplored is None:
            unexplored = np.arange(len(accepting)) >= len(rows)
        if columns is None:
            return _trimmed(rows, np.arange(rows.shape[1] + 1), accepting, unexplored)
        edges = np.flatnonzero(np.concatenate([[True], columns[1:] != columns[:-1], [True]]))
        return _trimmed(rows[:, columns[edges[:-1]]], edges, accepting, unexplored)

    def columns(self) -> NDArray[Any]:
        """The column of each symbol."""
        return np.repeat(np.arange(self.table.shape[1]), np.diff(self.edges))

    def symbol_classes(self) -> tuple[NDArray[np.int32], list[int]]:
        """The table with each distinct column once, and where each column is in that."""
        numbers: dict[bytes, int] = {}
        classes = [numbers.setdefault(column.tobytes(), len(numbers)) for column in self.table.T]
        return np.array([np.frombuffer(each, self.table.dtype) for each in numbers]).T, classes


def _trimmed(
    rows: NDArray[np.int32],
    edges: NDArray[Any],
    accepting: NDArray[np.bool_],
    unexplored: NDArray[np.bool_],
) -> Automaton:
    """Drop the states that cannot reach an accepting state, and merge equal adjacent columns."""
    table = np.empty((len(accepting), rows.shape[1]), np.int32)
    table[: len(rows)], table[len(rows) :] = rows, np.arange(len(rows), len(table))[:, None]
    kept = _live_states(table, accepting | unexplored)
    if np.count_nonzero(kept) < len(kept) - 1:
        numbers = np.zeros(len(kept), np.int32)
        is_possible = kept[START]
        kept[DEAD] = kept[START] = True
        numbers[kept] = np.arange(np.count_nonzero(kept))
        numbers[START] = START if is_possible else DEAD
        table, accepting, unexplored = numbers[table[kept]], accepting[kept], unexplored[kept]
    begins_run = np.concatenate([[True], (table[:, 1:] != table[:, :-1]).any(axis=0)])
    table = np.ascontiguousarray(table[:, begins_run])
    return Automaton(table, edges[np.append(begins_run, True)], accepting, unexplored)


def _live_states(table: NDArray[np.int32], is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Extend `is_live`, in place, to every state that can reach a live state.

    A round over the whole table settles most states, but only one of a long chain. So the states
    that are left after a few rounds are settled by a search backwards along their transitions.
    """
    undecided = np.flatnonzero(~is_live)
    for _ in range(_MOST_ROUNDS):
        if not (found := is_live[table[undecided]].any(axis=1)).any():
            return is_live
        is_live[undecided[found]] = True
        undecided = undecided[~found]
    arcs = sorted_distinct(table[undecided].astype(np.int64) * len(table) + undecided[:, None])
    heads, tails = np.divmod(arcs, len(table))
    first = np.searchsorted(heads, np.arange(len(table) + 1)).data
    frontier, live, predecessors = np.flatnonzero(is_live).tolist(), is_live.data, tails.data
    for state in frontier:  # It grows as it is read.
        for predecessor in predecessors[first[state] : first[state + 1]]:
            if not live[predecessor]:
                live[predecessor] = True
                frontier.append(predecessor)
    return is_live


def product(
    automata: Sequence[Automaton], scope: Scope, skips_too_large: bool = False
) -> tuple[Automaton, list[int]]:
    """The intersection of the automata, and the indices of those that were used to build it.

    Small, restrictive automata are intersected first, which keeps the intermediate products small.
    If a product becomes empty, the remaining automata are skipped.
    """
    order = list(range(len(automata)))
    if len(order) > 1:
        order.sort(key=lambda i: (automata[i].table != DEAD).mean(1).sum())
    rows, edges = np.array([[DEAD], [START]], np.int32), np.array([0, len(scope.alphabet)])
    so_far = Automaton(rows, edges, np.array([False, True]), np.array([False, False]))
    used: list[int] = []
    for index in order:
        if not so_far.accepting.any():
            break
        with suppress(*[LimitError] * skips_too_large):
            so_far = _intersection(so_far, automata[index], scope) if used else automata[index]
            used.append(index)
    return so_far, sorted(used)


def complement(automaton: Automaton) -> Automaton:
    """It accepts the strings that the other does not. A new state takes the place of `DEAD`."""
    table, edges, accepting, unexplored = automaton
    rows = np.where(table == DEAD, len(table), table).astype(np.int32)
    rows = np.concatenate([table[:1], rows[1:], rows[:1]])
    # A blocklist marks only its start when it has left words out, and any state may then be wrong.
    unexplored = np.concatenate([[False], unexplored[1:] | unexplored[START], [False]])
    return _trimmed(rows, edges, np.concatenate([[False], ~accepting[1:], [True]]), unexplored)


def union(a: Automaton, b: Automaton, scope: Scope) -> Automaton:
    return complement(_intersection(complement(a), complement(b), scope))


def _intersection(a: Automaton, b: Automaton, scope: Scope) -> Automaton:
    """The product construction, restricted to the reachable pairs of states."""
    edges = np.array(sorted({*a.edges.tolist(), *b.edges.tolist()}))
    columns_a, columns_b = (np.searchsorted(one.edges, edges[:-1], "right") - 1 for one in (a, b))
    base = len(b.table)  # A pair of states is encoded as `state_a * base + state_b`.
    numbers = {0: DEAD, START * base + START: START}
    rows = [np.zeros((1, len(columns_a)), np.int32)]
    level = [START * base + START]
    for _ in range(scope.depth):
        found: list[int] = []
        chunk_size = max(_CELLS_PER_CHUNK // len(columns_a), 1)
        for first in range(0, len(level), chunk_size):
            states_a, states_b = np.divmod(level[first : first + chunk_size], base)
            next_a, next_b = a.table[states_a][:, columns_a], b.table[states_b][:, columns_b]
            codes = np.where(
                (next_a == DEAD) | (next_b == DEAD), 0, next_a.astype(np.int64) * base + next_b
            )
            distinct = sorted_distinct(codes)
            new = [code for code in distinct.tolist() if code not in numbers]
            numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
            scope.check(len(numbers) * max(len(columns_a), _MIN_COLUMNS), "the policy")
            found += new
            renumbered = np.array([numbers[code] for code in distinct.tolist()], np.int32)
            rows.append(renumbered[np.searchsorted(distinct, codes)])
        if not (level := found):
            break
    states_a, states_b = np.divmod(list(numbers), base)
    unexplored = a.unexplored[states_a] | b.unexplored[states_b]
    unexplored[len(numbers) - len(level) :] = True
    return _trimmed(
        np.concatenate(rows), edges, a.accepting[states_a] & b.accepting[states_b], unexplored
    )


def sorted_distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Equivalent to `np.unique`, but faster and without its slow import on the first call."""
    ordered = np.sort(values, axis=None)
    return np.compress(np.append(True, ordered[1:] != ordered[:-1]), ordered)
