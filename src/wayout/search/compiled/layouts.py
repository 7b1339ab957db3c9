"""Chooses the layout of a space's states, and widens it when a search meets one too large."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import Any

from numba import types

from wayout.search.compiled.layout import Layout, state_type, unsuitable
from wayout.search.compiled.restarts import LayoutWidened
from wayout.search.compiled.translation.value_types import (
    NOTHING,
    FixedTuple,
    Nothing,
    Record,
    Span,
    Type,
    involves,
)
from wayout.search.space import State

_SAMPLE_SECONDS = 0.03
_BATCH = 50  # The sample ends after so many states, unless a type is still unknown.


class Layouts:
    """The layout for each type of start that a space has been given."""

    def __init__(self, successors: Any) -> None:
        self._successors = successors
        self._layouts: dict[Type, Layout] = {}

    def get(self, starts: Sequence[State], goals: Sequence[State]) -> Layout:
        key = state_type(starts[:1])
        if (layout := self._layouts.get(key)) is None:
            if (layout := Layout(NOTHING).widened(starts[:1])) is None:
                raise unsuitable(starts[0], "start")
            layout = self._layouts[key] = self._sampled(layout, starts[0])
        for role, states in ("start", starts), ("goal", goals):
            for state in states:
                if layout.words_of(state) is None:
                    wider = layout.widened([state])
                    # A tuple that no move has lengthened is taken to have one length.
                    is_longer = _is_tuple(layout) and wider and isinstance(wider.kind, Span)
                    if wider is None or (is_longer and role == "goal"):
                        raise unsuitable(state, role, starts[0])
                    layout = self._layouts[key] = wider
        return layout

    def widen(self, start: State, layout: Layout) -> LayoutWidened:
        self._layouts[state_type([start])] = layout
        return LayoutWidened()

    def _sampled(self, layout: Layout, start: State) -> Layout:
        """Search a little in Python, since the start may have an empty set or a None in it.

        This only saves compiling twice. So a state that raises or does not suit is passed over, and
        the search reports it if it gets there.
        """
        states, deadline = [start], time.perf_counter() + _SAMPLE_SECONDS
        seen, examined = {start}, 1
        with suppress(Exception):
            for state in states:  # The list grows as it is read.
                for next_state, *_ in islice(self._successors(state), _BATCH):
                    if next_state not in seen:
                        seen.add(next_state)
                        states.append(next_state)
                is_last = state is states[-1] or time.perf_counter() > deadline
                if is_last or len(states) >= examined + _BATCH:
                    layout, examined = _with_those_that_suit(layout, states[examined:]), len(states)
                    if is_last or not involves(layout.kind, Nothing | types.NoneType):
                        break
        return layout


def _with_those_that_suit(layout: Layout, states: list[State]) -> Layout:
    if not states or (
        involves(layout.kind, Nothing) and state_type(states, layout.kind) == layout.kind
    ):
        return layout
    return layout.widened(states) or reduce(
        lambda old, state: old.widened([state]) or old, states, layout
    )


def _is_tuple(layout: Layout) -> bool:
    return layout.is_fixed_size and isinstance(layout.kind, FixedTuple | Record)
