"""Determinises an NFA by the subset construction, with lookaheads and lookbehinds.

A *thread* is a node, with the *conditions* that it has passed and that are not yet decided. A
condition is a lookahead's own set of threads, and whether that must match or must not. For each
lookbehind, a set of threads begins afresh at every character, and together these are the *history*.
"""

from collections.abc import Iterable
from typing import Any

from wayout.rules.regex.memo import Memo
from wayout.rules.regex.nfa import END, FOUND, NFA, Fork, Lookahead, Lookbehind, Read

Threads = frozenset[tuple[int, "Conditions"]]
Conditions = frozenset[tuple[bool, Threads]]
History = tuple[Threads, ...]
State = tuple[Threads, History]

_NONE: frozenset[Any] = frozenset()
_MATCHED = (FOUND, _NONE)
_COST_OF_A_VISIT = 72  # Against `max_size`, for each node.
_COST_OF_A_MERGE = 12  # For each thread that is put in a set.


class Subsets:
    """A state machine that works out each thread's moves once.

    Attributes:
        class_of: For a character, the numbers of the tests that it passes.
        cost: The work done so far, in the units of `max_size`.
    """

    def __init__(self, nfa: NFA) -> None:
        self._nfa, self.cost = nfa, 0
        self.class_of = Memo(
            lambda symbol: frozenset([at for at, test in enumerate(nfa.tests) if test(symbol)])
        )
        self._transitions = Memo(lambda key: self._transition(*key))
        history: History = ()
        for start in nfa.lookbehinds:
            history += (self._closure(start, _NONE, history),)
        self.start: State = self._closure(nfa.start, _NONE, history), history

    def step(self, state: State, symbol: str) -> State | None:
        moves, history = self._transitions[state[1], self.class_of[symbol]]
        after = _NONE.union(*map(moves.__getitem__, state[0]))
        self.cost += _COST_OF_A_MERGE * (len(state[0]) + len(after))
        return (after, history) if after else None

    def accepts(self, state: State) -> bool:
        return _matches_at_end(state[0])

    def _transition(self, before: History, passed: frozenset[int]) -> tuple[Memo, History]:
        """Where each thread goes on a character of this class, and the history after it."""
        history: list[Threads] = []
        moves: Memo = Memo(lambda thread: self._move(thread, passed, history, moves))
        for start, threads in zip(self._nfa.lookbehinds, before, strict=True):
            going_on = (thread for thread in threads if thread[0] != FOUND)
            fresh = self._closure(start, _NONE, history)
            history.append(fresh.union(*map(moves.__getitem__, going_on)))
        return moves, tuple(history)

    def _move(self, thread: Any, passed: frozenset[int], history: Any, moves: Memo) -> Threads:
        number, conditions = thread
        node = self._nfa.nodes[number]
        if number == END or (number != FOUND and node.test not in passed):
            return _NONE
        undecided: Conditions | None = _NONE
        for is_positive, threads in conditions:
            self.cost += _COST_OF_A_VISIT + _COST_OF_A_MERGE * len(threads)
            after = _NONE.union(*map(moves.__getitem__, threads))
            if (undecided := _with_condition(undecided or _NONE, is_positive, after)) is None:
                return _NONE
        return self._closure(FOUND if number == FOUND else node.then, undecided or _NONE, history)

    def _closure(self, first: int, given: Conditions, history: Any) -> Threads:
        """The threads that a node leads to before the next character is read."""
        seen, stack, threads = {(first, given)}, [(first, given)], []
        while stack:
            number, conditions = thread = stack.pop()
            node = self._nfa.nodes[number]
            if node is None or type(node) is Read:
                threads.append(thread)
                continue
            for following in self._followers(node, conditions, history):
                if following not in seen:
                    seen.add(following)
                    stack.append(following)
        self.cost += _COST_OF_A_VISIT * len(seen)
        return frozenset(threads)

    def _followers(
        self, node: Fork | Lookahead | Lookbehind, conditions: Conditions, history: Any
    ) -> Iterable[tuple[int, Conditions]]:
        if isinstance(node, Fork):
            return [(branch, conditions) for branch in node.branches]
        if isinstance(node, Lookahead):
            threads = self._closure(node.start, _NONE, history)
        else:
            threads = frozenset(each for each in history[node.number] if each[0] == FOUND)
        more = _with_condition(conditions, node.is_positive, threads)
        return [] if more is None else [(node.then, more)]


def _with_condition(others: Conditions, is_positive: bool, threads: Threads) -> Conditions | None:
    """None if the new condition has failed already. It is left out if it has been met."""
    if threads and _MATCHED not in threads:
        return others | {(is_positive, threads)}
    return others if bool(threads) == is_positive else None


def _matches_at_end(threads: Threads) -> bool:
    for number, conditions in threads:
        if number <= FOUND and all(_matches_at_end(each) == must for must, each in conditions):
            return True
    return False
