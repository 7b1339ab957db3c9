"""Builds the table of an automaton from its `step` function, or from a table over characters."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, Protocol

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.rules.alphabets import Words
from wayout.rules.automaton import DEAD, START, Automaton, Scope

# The weight of one transition against `max_size`. Here each needs a Python call, which is much
# slower than the vectorised transitions of a product automaton.
PYTHON_TRANSITION_COST = 16


class StateMachine(Protocol):
    start: Any

    def step(self, state: Any, symbol: str) -> Hashable | None: ...

    def accepts(self, state: Any) -> bool: ...


def explore(
    machine: StateMachine,
    scope: Scope,
    what: str,
    class_of: Callable[[str], Hashable] = str,
    extra_cost: Callable[[], float] = float,
) -> Automaton:
    """Find the states that strings of up to `scope.depth` symbols reach, breadth first.

    Args:
        what: Names the machine in a `LimitError`.
        class_of: Symbols of one class have the same transitions, so only one of them is tried.
        extra_cost: The weight of the steps so far, beyond that of a Python call for each.
    """
    classes = list(map(class_of, scope.alphabet))
    examples = dict(zip(classes, scope.alphabet, strict=True))
    states, step = [None, machine.start], machine.step
    numbers: dict[Hashable, int] = {None: DEAD, machine.start: START}
    symbols, cells = list(examples.values()), [DEAD] * len(examples)
    row_cost = max(len(symbols) * PYTHON_TRANSITION_COST, len(classes))
    depth, end_of_level = 0, START + 1
    for number, state in enumerate(islice(states, START, None), START):  # It grows as it is read.
        if number == end_of_level:
            depth, end_of_level = depth + 1, len(states)
        if depth == scope.depth:
            break
        for symbol in symbols:
            after = step(state, symbol)
            try:
                found = numbers.get(after)
            except TypeError:
                raise InputError(
                    f"{type(machine).__name__}.step gave {brief(after)}, which is not hashable; "
                    "use a tuple in place of a list, and a frozenset in place of a set"
                ) from None
            if found is None:
                found = numbers[after] = len(states)
                states.append(after)
            cells.append(found)
        if (size := len(states) * row_cost + extra_cost()) > scope.max_size:
            scope.check(size, what)
    accepting = np.array([False, *map(bool, map(machine.accepts, states[1:]))])
    column_of = {each: column for column, each in enumerate(examples)}
    columns = np.array([column_of[each] for each in classes])
    return Automaton.of(np.array(cells, np.int32).reshape(-1, len(symbols)), accepting, columns)


def read_by_words(by_characters: Automaton, words: Words) -> Automaton:
    """The automaton that reads a word in each step, and the separator before all but the first.

    It has a new start, and so each other state's number goes up by one.
    """
    column_of = dict(zip(words.characters, by_characters.columns().tolist(), strict=True))
    old_states = np.array([DEAD, START, *range(START, len(by_characters.table))])
    before = old_states.copy()
    for character in words.separator:
        before[START + 1 :] = by_characters.table[before[START + 1 :], column_of[character]]
    rows = np.repeat(before.astype(np.int32)[:, None], len(words.symbols), 1)
    for position in range(words.longest):
        going_on = [at for at, word in enumerate(words.symbols) if len(word) > position]
        columns = [column_of[words.symbols[at][position]] for at in going_on]
        rows[:, going_on] = by_characters.table[rows[:, going_on], columns]
    rows += rows != DEAD
    flags = by_characters.accepting[old_states], by_characters.unexplored[old_states]
    return Automaton.of(rows, flags[0], unexplored=flags[1])
