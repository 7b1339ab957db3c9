"""Has Numba infer the types of a function's variables, for one set of argument types."""

from contextlib import suppress
from typing import Any, NamedTuple

from numba import types
from numba.core import errors, ir, typeinfer, typing

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.errors import Place, Unsupported
from wayout.search.compiled.translation.fills import Origins
from wayout.search.compiled.translation.operations import Operation
from wayout.search.compiled.translation.overloads import Fill, Implementation, binding
from wayout.search.compiled.translation.value_types import (
    NOTHING,
    Dict,
    List,
    Set,
    Type,
    describe,
    join,
    only_fills_in,
)
from wayout.search.compiled.translation.variables import Body, assignments, operation_of


class Typed(NamedTuple):
    variables: dict[str, Type]
    returns: Type  # A generator, or the value in a pair with (), or `NOTHING`.
    fills: frozenset[Fill] = frozenset()


def implementation_of(operation: Operation, args: list[Type]) -> Implementation:
    return binding(operation.function, operation.constants, *args, keywords=operation.keywords)


def infer(body: Body, args: tuple[Type, ...]) -> Typed:
    warnings = errors.WarningsFixer(errors.NumbaWarning)  # type: ignore[attr-defined]
    inferer = _Inferer(_TypingContext(), body.function, warnings)
    for position, (name, kind) in enumerate(zip(body.function.arg_names, args, strict=True)):
        inferer.seed_argument(name, position, kind)
    inferer.build_constraint()
    for widening in body.widenings:
        inferer.constraints.append(_Constraint(*widening, target=widening.args[0]))
    inferer.propagate()
    origins = Origins(body)
    while _fill_in(body, inferer, origins):
        inferer.propagate()
    variables, returns, _ = inferer.unify()
    for each in assignments(body.function):  # The first that is unsupported raises now.
        if operation := operation_of(each.value):
            try:
                implementation_of(operation, [variables[arg.name] for arg in each.value.args])
            except Unsupported as error:
                raise error.at(operation.place) from None
    _check_borrowed(body, variables)
    return Typed(
        variables, NOTHING if returns == types.none else returns, frozenset(origins.passed_on)
    )


def _fill_in(body: Body, inferer: Any, origins: Origins) -> bool:
    """Give empty containers the item types that calls put in them. It says whether any changed."""
    filled = [
        (each.target, Fill(0, None, inferer.typevars[each.target.name].type))
        for each in body.borrowed
    ]
    for each in assignments(body.function):
        if (operation := operation_of(each.value)) and operation.function is op.call:
            args = [inferer.typevars[arg.name].type for arg in each.value.args]
            with suppress(Unsupported):
                fills = () if None in args else implementation_of(operation, args).fills
                filled += [(each.value.args[fill.position], fill) for fill in fills]
    has_changed = False
    for variable, fill in filled:
        for name in origins.of(variable, fill) if isinstance(fill.kind, List | Set | Dict) else ():
            known = inferer.typevars[name].type
            if known != fill.kind and only_fills_in(known, fill.kind):
                inferer.add_type(name, fill.kind, variable.loc)
                has_changed = True
    return has_changed


def _check_borrowed(body: Body, variables: dict[str, Type]) -> None:
    """Widening a container's items copies it, which would hide a change from its other names."""
    for each in body.borrowed:
        if operation := operation_of(each.value):
            args = [variables[arg.name] for arg in each.value.args]
            given = implementation_of(operation, args).result
        else:
            given = variables[f"arg.{each.value.name}"]
        wanted = variables[each.target.name]
        if isinstance(wanted, List | Set | Dict) and not only_fills_in(given, wanted):
            raise Unsupported(
                f"a {describe(given)} that was made elsewhere is changed to a {describe(wanted)}",
                "copy it first, or make it with items of the wider type",
                Place(body.function.func_id.code, each.loc.line),
            )


class _TypingContext(typing.BaseContext):  # type: ignore[misc]
    def unify_pairs(self, first: Type, second: Type) -> Type:
        return join(first, second)


class _Inferer(typeinfer.TypeInferer):  # type: ignore[misc]
    def propagate_refined_type(self, variable: str, kind: Type) -> None:
        """Numba would widen the source of a copy too. Here only `Body.widenings` does that."""

    def typeof_expr(self, inst: Any, target: Any, expr: Any) -> None:
        operation = operation_of(expr)
        assert operation is not None
        self.constraints.append(_Constraint(operation, expr.args, target))


class _Constraint:
    """Widens a variable to hold an operation's result. Numba repeats it until no type changes."""

    def __init__(self, operation: Operation, args: list[ir.Var], target: ir.Var) -> None:
        self._operation, self._args, self._target = operation, args, target
        self._last: list[Type] | None = None
        self.loc = target.loc

    def __call__(self, inferer: Any) -> None:
        args = [inferer.typevars[arg.name].type for arg in self._args]
        if None in args or args == self._last:
            return
        try:
            result = implementation_of(self._operation, args).result
        except Unsupported:  # The types may yet widen to some that are supported.
            result = NOTHING
        inferer.add_type(self._target.name, result, self.loc)
        self._last = args
