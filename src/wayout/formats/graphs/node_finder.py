"""Finds a node by its name as a user types it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from wayout._core.errors import InputError, brief
from wayout.formats.graphs.blueprint import Nodes
from wayout.formats.graphs.node_names import loose_name, typed_number, visible_name
from wayout.graph.names import IntegerNodes

# A suggestion compares the name with many nodes, which is too slow to do for every bad row.
_MOST_SUGGESTIONS = 20
_MOST_NODES_COMPARED = 20_000


class NodeFinder:
    def __init__(self, nodes: Nodes | Sequence[Any]) -> None:
        self._nodes: Sequence[Any] = nodes.tolist() if isinstance(nodes, np.ndarray) else nodes
        self._suggestions = 0

    def index(self, name: str) -> int | None:
        """The position among the nodes of the one with this name, if there is one."""
        if isinstance(nodes := self._nodes, range | IntegerNodes):
            number = typed_number(name)
            return nodes.index(number) if number is not None and number in nodes else None
        # An apostrophe is how a CSV keeps a spreadsheet from running a name as a formula.
        for spelling in (name, name.strip(), name.removeprefix("'"), typed_number(name)):
            if spelling is not None and spelling in self._index_of:
                return self._index_of[spelling]
        return self._index_of_visible.get(visible_name(name))

    def node(self, name: str, role: str) -> Any:
        """The node, or an error with a likely spelling or some examples."""
        if (index := self.index(name)) is None:
            advice = self._suggestion(name) or self._examples()
            raise InputError(f"the {role} {brief(name)} is not a node of the graph; {advice}")
        return self._nodes[index]

    @cached_property
    def _index_of(self) -> dict[Any, int]:
        index_of = dict(zip(self._nodes, count()))
        if set(map(type, index_of)) <= {int, str}:
            return index_of
        # Only a graph that Python saved has other nodes, such as tuples.
        return {str(node): index for node, index in index_of.items()} | index_of

    @cached_property
    def _index_of_visible(self) -> dict[str, int | None]:
        """For names that look the same on a screen. It has None where two nodes do."""
        index_of: dict[str, int | None] = {}
        for node, index in self._index_of.items():
            if isinstance(node, str):
                name = visible_name(node)
                index_of[name] = None if name in index_of else index
        return index_of

    def _suggestion(self, name: str) -> str | None:
        from difflib import get_close_matches

        self._suggestions += 1
        if self._suggestions > _MOST_SUGGESTIONS:
            return None
        nodes = self._nodes[:_MOST_NODES_COMPARED]
        spellings = {loose_name(node[:100]): node for node in nodes if isinstance(node, str)}
        near = get_close_matches(loose_name(name[:100]), spellings, 1, 0.75)
        return f"did you mean {brief(spellings[near[0]])}?" if near else None

    def _examples(self) -> str:
        nodes = self._nodes
        if not nodes:
            return "it has none"
        if isinstance(nodes, range | IntegerNodes) and nodes[-1] - nodes[0] < len(nodes):
            return f"its nodes are {nodes[0]} to {nodes[-1]}"
        return f"its nodes are named like {', '.join(map(brief, nodes[:3]))}"
