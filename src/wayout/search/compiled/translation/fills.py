"""Finds the item types of containers that are made empty in one function and filled in another.

After `found = []` and `fill(found)`, only `fill` shows what the list holds. So each function
reports what it *fills*, and its caller follows that back to where the container was made.
"""

from collections.abc import Iterator
from typing import Any

from numba.core import ir

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.overloads import Fill
from wayout.search.compiled.translation.variables import (
    Body,
    definitions_in,
    operation_of,
    sources_of,
)


class Origins:
    """Follows containers back through one function's variables.

    Attributes:
        passed_on: The fills of containers that came from the function's own arguments or cells.
    """

    def __init__(self, body: Body) -> None:
        self._definitions = definitions_in(body.function)
        self._itself = body.function.arg_count - 1
        self.passed_on: set[Fill] = set()

    def of(self, variable: Any, fill: Fill) -> Iterator[str]:
        """The variables that first held the container in this variable, or in its cell."""
        for each in sources_of(variable, self._definitions):
            operation = operation_of(each.value)
            if isinstance(each.value, ir.Arg):
                self.passed_on.add(fill._replace(position=each.value.index))
            elif operation is None:
                continue
            elif operation.function is op.load_cell and fill.cell is None:
                self.passed_on.add(Fill(self._itself, operation.constants[0], fill.kind))
            elif operation.function is op.make_function and fill.cell is not None:
                (cells,) = self._definitions[each.value.args[1].name]
                position = operation.constants[0].co_freevars.index(fill.cell)
                yield from self.of(cells.value.args[position], fill._replace(cell=None))
            elif fill.cell is None:
                yield each.target.name
