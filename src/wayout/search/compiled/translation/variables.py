"""Prepares a function's variables for type inference."""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from numba.core import analysis, ir, postproc, ssa

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.operations import Operation

# Methods and functions that put something in a container, and so may widen its type.
_ADD_ONE = {"append", "appendleft", "add", "insert", "heappush"}
_ADD_MANY = {"extend", "update"}
_ADD_PAIR = {"__setitem__", "setdefault"}
_CHANGES = _ADD_ONE | _ADD_MANY | _ADD_PAIR | {"pop", "popleft", "remove", "heappop", "next"}
_UNUSED_IS_DROPPED = (
    op.constant,
    op.load_global,
    op.load_cell,
    op.make_tuple,
    op.make_list,
    op.make_set,
)


class Widening(NamedTuple):
    """The variable `args[0]` must have at least the type of the operation's result."""

    operation: Operation
    args: list[Any]


class Body(NamedTuple):
    function: Any  # Numba's `FunctionIR`.
    widenings: list[Widening]
    borrowed: list[Any]  # Assignments of containers that are widened, but were made elsewhere.


def operation_expression(operation: Operation, args: list[Any], loc: Any) -> Any:
    return ir.Expr("operation", loc, operation=_Opaque(operation), args=args)


class _Opaque:
    """Numba looks for variables inside tuples, and would rebuild an `Operation` as a plain one."""

    def __init__(self, operation: Operation) -> None:
        self.operation = operation


def operation_of(value: Any) -> Operation | None:
    return value.operation.operation if is_expression(value, "operation") else None


def is_expression(value: Any, *kinds: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in kinds


def assignments(function: Any) -> Iterator[Any]:
    for _, block in sorted(function.blocks.items()):
        yield from block.find_insts(ir.Assign)


def finish(function: Any, last_argument: str, is_generator: bool) -> Body:
    """Give each assignment its own variable, so that a name can hold one type after another."""
    function = function.derive(
        function.blocks,
        arg_count=function.arg_count + 1,
        arg_names=(*function.arg_names, last_argument),
        force_non_generator=not is_generator,
    )
    _drop_unused(function)
    _define_as_none(function)
    function = ssa.reconstruct_ssa(function)
    _replace_phis_by_copies(function)
    postproc.PostProcessor(function).run()
    return Body(function, *_Widenings(function).find())


def _drop_unused(function: Any) -> None:
    """Drop constants and displays that nothing reads, and what only a move's label needed."""
    statements = [each for block in function.blocks.values() for each in block.body]
    reads = Counter(
        variable.name
        for each in statements
        for variable in (_reads(each.value) if isinstance(each, ir.Assign) else each.list_vars())
    )
    definitions = definitions_in(function)
    unused = [name for name in definitions if not reads[name]]
    freed, dropped = set[str](), set[int]()
    for name in unused:  # The list grows as it is read.
        for each in definitions[name] if name.startswith("$") or "." in name else ():
            operation = operation_of(each.value)
            if operation and name in freed:
                is_pure = _name_of_callee(each.value, definitions) not in _CHANGES
            else:
                is_pure = operation is not None and operation.function in _UNUSED_IS_DROPPED
            if each.target.is_temp and (is_pure or isinstance(each.value, ir.Var)):
                dropped.add(id(each))
                for variable in _reads(each.value):
                    reads[variable.name] -= 1
                    if not reads[variable.name]:
                        unused.append(variable.name)
                        freed.update([variable.name] if operation else [])
    for block in function.blocks.values():
        block.body = [each for each in block.body if id(each) not in dropped]


def _reads(value: Any) -> list[Any]:
    return [value] if isinstance(value, ir.Var) else getattr(value, "list_vars", list)()


def definitions_in(function: Any) -> defaultdict[str, list[Any]]:
    definitions = defaultdict(list)
    for each in assignments(function):
        definitions[each.target.name].append(each)
    return definitions


def sources_of(variable: Any, definitions: dict[str, list[Any]]) -> Iterator[Any]:
    """The assignments that a variable's value comes from, with copies passed over."""
    names = [variable.name]
    for name in names:  # The list grows as it is read.
        for each in definitions[name]:
            operation = operation_of(each.value)
            copied = (
                each.value.args[0] if operation and operation.function is op.share else each.value
            )
            if not isinstance(copied, ir.Var):
                yield each
            elif copied.name not in names:
                names.append(copied.name)


def _name_of_callee(value: Any, definitions: dict[str, list[Any]]) -> str | None:
    """The name of the method or global function that an expression calls."""
    operation = operation_of(value)
    if operation is None or operation.function is not op.call:
        return None
    sources = list(sources_of(value.args[0], definitions))
    source = operation_of(sources[0].value) if len(sources) == 1 else None
    is_named = source is not None and source.function in (op.attribute, op.member, op.load_global)
    return source.constants[0] if source and is_named else None


def _define_as_none(function: Any) -> None:
    """A variable that may be read before it is set starts as None, on which any operation fails."""
    blocks, entry = function.blocks, function.blocks[min(function.blocks)]
    uses = analysis.compute_use_defs(blocks)
    # Numba's own liveness leaves out a variable where no assignment to it can have run.
    live = {label: set(names) for label, names in uses.usemap.items()}
    graph, pending = analysis.compute_cfg_from_blocks(blocks), list(blocks)
    for label in pending:  # The list grows as it is read.
        for earlier, _ in graph.predecessors(label):
            if new := live[label] - uses.defmap[earlier] - live[earlier]:
                live[earlier] |= new
                pending.append(earlier)
    for name in sorted(live[min(blocks)]):
        none = operation_expression(Operation(op.constant, (None,)), [], entry.loc)
        entry.prepend(ir.Assign(none, ir.Var(entry.scope, name, entry.loc), entry.loc))


def _replace_phis_by_copies(function: Any) -> None:
    phis = [each for each in assignments(function) if is_expression(each.value, "phi")]
    for block in function.blocks.values():
        block.body = [each for each in block.body if not any(each is phi for phi in phis)]
    for phi in phis:
        for value, label in zip(phi.value.incoming_values, phi.value.incoming_blocks, strict=True):
            if value is not ir.UNDEFINED:
                copy = ir.Assign(value, phi.target, phi.loc)
                function.blocks[label].insert_before_terminator(copy)


class _Widenings:
    """Works out which variables must make room for what is put in a container.

    After `items = []` and `items.append(1)`, the variable must hold a list of ints from the start,
    and so must every variable and container that the list came through.
    """

    def __init__(self, function: Any) -> None:
        self._function = function
        self._definitions = definitions_in(function)
        self._widenings: list[Widening] = []
        self._borrowed: list[Any] = []
        self._seen: set[str] = set()

    def find(self) -> tuple[list[Widening], list[Any]]:
        for each in assignments(self._function):
            if (operation := operation_of(each.value)) is None:
                continue
            args, name = each.value.args, _name_of_callee(each.value, self._definitions)
            if operation.function is operator.setitem:
                self._widen("pair", *args)
            elif operation.function in (operator.iadd, operator.ior, operator.ixor):
                self._widen("many", *args)
            elif name == "heappush" and len(args) == 3:
                self._widen("one", *args[1:])
            elif name in _ADD_ONE and len(args) > 1:
                self._widen("one", self._receiver(args[0]), args[-1])
            elif name in _ADD_MANY and len(args) == 2:
                self._widen("many", self._receiver(args[0]), args[1])
            elif name in _ADD_PAIR and len(args) == 3:
                self._widen("pair", self._receiver(args[0]), *args[1:])
        return self._widenings, self._borrowed

    def _receiver(self, method: Any) -> Any:
        return next(sources_of(method, self._definitions)).value.args[0]

    def _widen(self, how: str, container: Any, *added: Any) -> None:
        self._widenings.append(Widening(Operation(op.widen, (how,)), [container, *added]))
        if container.name not in self._seen:
            self._seen.add(container.name)
            for each in self._definitions[container.name]:
                self._widen_source(each, container)

    def _widen_source(self, assignment: Any, container: Any) -> None:
        value = assignment.value
        operation, name = operation_of(value), _name_of_callee(value, self._definitions)
        function = operation and operation.function
        if isinstance(value, ir.Var):
            self._widen("same", value, container)
        elif function is op.share:
            self._widen("same", value.args[0], container)
        elif function is operator.getitem:
            self._widen("element", *value.args, container)
            self._borrowed.append(assignment)
        elif name in ("get", "setdefault") and len(value.args) > 1:
            self._widen("element", self._receiver(value.args[0]), value.args[1], container)
            self._borrowed.append(assignment)
        elif function is op.constant_item and isinstance(operation.constants[0], int):  # type: ignore[union-attr]
            self._widen("one", value.args[0], container)
            self._borrowed.append(assignment)
        elif function in (None, op.load_cell, op.load_global, op.attribute, op.named_item):
            self._borrowed.append(assignment)
