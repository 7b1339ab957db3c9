"""Has Numba read a function's bytecode, and replaces each expression by an `Operation`.

The result depends on the code alone, so every set of argument types shares it. It takes one more
argument than the Python does: the function itself, through which it reads its globals and cells.
"""

import dis
import inspect
import operator
import sys
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple

from numba.core import bytecode, interpreter, ir

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.desugaring import desugared
from wayout.search.compiled.translation.errors import Place, Unsupported
from wayout.search.compiled.translation.operations import Operation
from wayout.search.compiled.translation.variables import (
    Body,
    finish,
    is_expression,
    operation_expression,
)

_SELF = "$function"
_DISPLAYS = {"build_tuple": op.make_tuple, "build_list": op.make_list, "build_set": op.make_set}
_UNARY = {"getiter": op.iterate, "iternext": op.advance}

_WALRUS = "it has ':=' in a comprehension", "bind the name with 'for name in [value]'"
_RETURN_IT = "it changes a variable outside itself", "return the new value instead"
_UNSUPPORTED_OPCODES = {
    "DICT_UPDATE": ("it has ** in a dict display", "join the dicts with |"),
    "PUSH_EXC_INFO": ("it has 'try' or 'with'", "test first, with 'in', .get or a bounds check"),
    "IMPORT_NAME": ("it imports a module", "import it outside the function"),
    "STORE_GLOBAL": _RETURN_IT,
    "LOAD_BUILD_CLASS": ("it defines a class", "define it outside the function"),
    "MATCH_SEQUENCE": ("a 'case' has a sequence pattern", "unpack the value, and test with 'if'"),
    "MATCH_MAPPING": ("a 'case' has a mapping pattern", "test with 'if' and .get"),
    "MATCH_CLASS": ("a 'case' has a class pattern", "test the fields with 'if'"),
    "GET_YIELD_FROM_ITER": ("it has 'yield from'", "write a for loop that yields each item"),
    "UNPACK_EX": (
        "it unpacks into a starred name",
        "take slices, as in a, b = items[0], items[1:]",
    ),
    "DICT_MERGE": ("it passes arguments with **", "name each argument"),
}


class _Outside(NamedTuple):
    """Stands in for the value of a user's global."""

    name: str


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def op_LOAD_CLOSURE(self, inst: Any, res: str) -> None:
        """Cells are found by name instead, which also works for one that has no value yet."""
        self.store(ir.Const(None, self.loc), res)

    def op_LOAD_DEREF(self, inst: Any, res: str) -> None:
        """From Python 3.13, making a closure also loads its cells, which may have no value yet."""
        if inst.opname != "LOAD_DEREF":
            self.op_LOAD_CLOSURE(inst, res)
        else:
            super().op_LOAD_DEREF(inst, res)

    def interpret(self, steps: Any) -> Any:
        """In a set comprehension Numba adds to the wrong object. It gets a list's right."""
        for step in steps:
            if step.opname == "SET_ADD":
                step.opname = "LIST_APPEND"
        # With `try` refused, the only handlers are those that Python adds to comprehensions.
        steps.exception_entries = ()
        return super().interpret(steps)

    def op_LIST_APPEND(self, inst: Any, appendvar: str, **names: str) -> None:
        if dis.opname[inst.opcode] == "SET_ADD":
            self.op_SET_ADD(inst, addvar=appendvar, **names)
        else:
            super().op_LIST_APPEND(inst, appendvar=appendvar, **names)

    def _remove_unused_temporaries(self) -> None:
        """Numba's version loses the value of a `:=`."""


def blank_function(code: CodeType, names: dict[str, Any]) -> FunctionType:
    return FunctionType(code, names, closure=tuple(CellType(None) for _ in code.co_freevars))


@lru_cache(maxsize=2048)
def read(code: CodeType, file: str, module: str | None, emits_moves: bool) -> Body:
    """The body of a user's function, or of one of wayout's own, which has a `module`.

    With `emits_moves`, a `yield` writes a move to the search's buffer, and moves lose their labels.
    `file` is there for the cache, since code objects from different files can be equal.
    """
    if module:
        names = vars(sys.modules[module])
    else:
        code = desugared(code, drops_labels=emits_moves)
        _refuse_unsupported(code)
        names = {name: _Outside(name) for name in code.co_names} | {"__name__": __name__}
    identity = bytecode.FunctionIdentity.from_function(blank_function(code, names))
    try:
        function = _Interpreter(identity).interpret(bytecode.ByteCode(identity))
    except Exception as error:  # Numba's errors have no common base.
        line = getattr(getattr(error, "loc", None), "line", None) or code.co_firstlineno
        raise Unsupported(
            "Numba cannot read its bytecode",
            "split long expressions into simple statements, and give nested functions only "
            "positional arguments",
            Place(code, line),
        ) from None
    is_generator = function.is_generator and not emits_moves
    _Rewriter(function, code, module is None, emits_moves, is_generator).run()
    return finish(function, _SELF, is_generator)


def _refuse_unsupported(code: CodeType) -> None:
    if code.co_flags & inspect.CO_VARKEYWORDS:
        raise Unsupported("it takes **keywords", "name each one", Place(code, code.co_firstlineno))
    line = code.co_firstlineno
    for step, following in pairwise(dis.get_instructions(code)):
        # The first step of an exception handler has no line, and the next has that of its clause.
        placed = following if step.opname == "PUSH_EXC_INFO" else step
        line = (placed.positions and placed.positions.lineno) or line
        if step.opname in _UNSUPPORTED_OPCODES:
            raise Unsupported(*_UNSUPPORTED_OPCODES[step.opname], Place(code, line))
        if step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
            raise Unsupported(
                *(_WALRUS if code.co_name[0] == "<" else _RETURN_IT), Place(code, line)
            )


class _Rewriter:
    def __init__(
        self, function: Any, code: CodeType, is_users: bool, emits_moves: bool, is_generator: bool
    ) -> None:
        self._function, self._code, self._is_users = function, code, is_users
        self._emits_moves, self._is_generator = emits_moves, is_generator
        self._scope = function.blocks[min(function.blocks)].scope
        self._loc = function.loc
        self._body: list[Any] = []
        self._definitions: defaultdict[str, list[Any]] = defaultdict(list)
        for block in function.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if not is_users:
                    statement.value = self._without_module(statement.value)
                self._definitions[statement.target.name].append(statement.value)

    def _without_module(self, value: Any) -> Any:
        """In wayout's own code, an attribute of a module is a constant."""
        owner = self._source(value.value) if is_expression(value, "getattr") else None
        if isinstance(owner, ir.Global) and inspect.ismodule(owner.value):
            return ir.Global(value.attr, getattr(owner.value, value.attr), value.loc)
        return value

    def run(self) -> None:
        function = self._function
        self._self = self._scope.define(_SELF, self._loc)
        self._assign(ir.Arg(_SELF, function.arg_count, self._loc), self._self)
        self._cells = {name: self._apply(op.load_cell, self._self, constants=(name,))
                       for name in self._code.co_freevars}  # fmt: skip
        for _, block in sorted(function.blocks.items()):
            for statement in _without_exception(block.body):
                self._loc = statement.loc
                self._rewrite(statement)
            block.body, self._body = self._body, []

    def _place(self) -> Place | None:
        return Place(self._code, self._loc.line) if self._is_users else None

    def _assign(self, value: Any, target: Any = None) -> Any:
        target = target or self._scope.make_temp(self._loc)
        self._body.append(ir.Assign(value, target, self._loc))
        return target

    def _expression(self, function: Any, *args: Any, **options: Any) -> Any:
        operation = Operation(function, place=self._place(), **options)
        return operation_expression(operation, list(map(self._fresh, args)), self._loc)

    def _apply(self, function: Any, *args: Any, **options: Any) -> Any:
        return self._assign(self._expression(function, *args, **options))

    def _source(self, variable: Any) -> Any:
        """What was assigned to a variable, if only one thing ever is."""
        values = self._definitions[variable.name]
        return values[0] if len(values) == 1 else None

    def _made_function(self, variable: Any) -> Any:
        """The expression that makes the nested function in a variable, if that is all it holds."""
        source = self._source(variable)
        if isinstance(source, ir.Var) and source.is_temp:
            source = self._source(source)
        return source if is_expression(source, "make_function") else None

    def _fresh(self, variable: Any) -> Any:
        """A nested function is made again wherever it is used, so its cells are up to date."""
        made = self._made_function(variable)
        return self._assign(self._closure(made)) if made else variable

    def _rewrite(self, statement: Any) -> None:
        match statement:
            case ir.Assign():
                self._rewrite_assignment(statement.target, statement.value)
            case ir.SetItem():
                self._apply(operator.setitem, statement.target, statement.index, statement.value)
            case ir.DelItem():
                self._apply(operator.delitem, statement.target, statement.index)
            case ir.SetAttr():
                function = op.set_attribute if self._is_users else op.set_member
                name = statement.attr
                self._apply(function, statement.target, statement.value, constants=(name,))
            case ir.Return():
                value = statement.value
                value = value if self._is_generator else self._boxed(value)
                self._body.append(ir.Return(value, self._loc))
            case ir.Raise() | ir.StaticRaise():
                self._body.append(ir.StaticRaise(RuntimeError, None, self._loc))
            case ir.Branch() | ir.Jump():
                self._body.append(statement)
            case ir.Del() | ir.PopBlock():
                pass
            case _:
                raise self._unsupported()

    def _boxed(self, value: Any) -> Any:
        """The pair `(value, ())`, which is what is returned or yielded.

        Numba treats a bare None specially. And it copies an iterator off the stack only when that
        is in a tuple whose parts differ in type.
        """
        return self._apply(op.make_tuple, value, self._apply(op.make_tuple))

    def _unsupported(self) -> Unsupported:
        cure = "write it with assignments, 'if', 'for' and 'while'"
        return Unsupported("it has a statement that machine code lacks", cure, self._place())

    def _rewrite_assignment(self, target: Any, value: Any) -> None:
        if self._made_function(target):
            return
        rewritten = self._value(value)
        source = self._source(value) if isinstance(value, ir.Var) else value
        may_be_iterator = not isinstance(source, ir.Const | ir.Expr) or is_expression(
            source, "call"
        )
        is_named = not target.is_temp and not target.name.startswith("implicit")
        if self._is_users and is_named and may_be_iterator:
            rewritten = self._expression(op.share, self._assign(rewritten))
        self._assign(rewritten, target)

    def _value(self, value: Any) -> Any:
        match value:
            case ir.Arg():
                return value
            case ir.Var():
                return self._fresh(value)
            case ir.Global(value=_Outside()) if value.name not in op.DESUGARED:
                return self._expression(op.load_global, self._self, constants=(value.name,))
            case ir.Global():
                known = op.DESUGARED.get(value.name, value.value)
                return self._expression(op.constant, constants=(known,))
            case ir.Const():
                return self._expression(op.constant, constants=(value.value,))
            case ir.FreeVar():
                return self._cells[value.name]
            case ir.Yield() if self._emits_moves:
                return self._expression(op.emit_move, self._without_label(value.value))
            case ir.Yield():
                return ir.Yield(self._boxed(value.value), self._loc, None)
        return self._compound(value)

    def _compound(self, value: Any) -> Any:
        match value.op:
            case "binop" if value.fn is operator.contains and self._is_display(value.lhs):
                items = self._apply(op.make_tuple, *self._source(value.lhs).items)
                return self._expression(operator.contains, items, value.rhs)
            case "binop" | "inplace_binop":
                return self._expression(value.fn, value.lhs, value.rhs)
            case "unary":
                return self._expression(value.fn, value.value)
            case "build_tuple" | "build_list" | "build_set":
                return self._expression(_DISPLAYS[value.op], *value.items)
            case "build_map":
                pairs = [self._apply(op.make_tuple, *pair) for pair in value.items]
                return self._expression(op.make_dict, *pairs)
            case "getiter" | "iternext":
                return self._expression(_UNARY[value.op], value.value)
            case "pair_first" | "pair_second":
                position = int(value.op == "pair_second")
                return self._expression(op.constant_item, value.value, constants=(position,))
            case "exhaust_iter":
                return self._expression(op.unpack, value.value, constants=(value.count,))
            case "static_getitem":
                return self._expression(op.constant_item, value.value, constants=(value.index,))
            case "getitem":
                return self._item(value.value, value.index)
            case "getattr":
                function = op.attribute if self._is_users else op.member
                return self._expression(function, value.value, constants=(value.attr,))
            case "call":
                return self._call(value)
            case "make_function":
                return self._closure(value)
            case "cast":
                return self._fresh(value.value)
            case "undef" | "null":
                return self._expression(op.constant, constants=(None,))
        raise self._unsupported()

    def _is_display(self, variable: Any) -> bool:
        source = self._source(variable)
        if not variable.is_temp or not is_expression(source, "build_set", "build_list"):
            return False
        # A display with a starred item, or a comprehension, is filled by calls of its methods.
        return bool(source.items) and not any(
            is_expression(other, "getattr") and other.value.name == variable.name
            for others in self._definitions.values()
            for other in others
        )

    def _item(self, container: Any, index: Any) -> Any:
        """A tuple that mixes types can be indexed only at a place known while compiling."""
        source = self._source(index)
        if isinstance(source, ir.Const) and type(source.value) in (int, str):
            return self._expression(op.constant_item, container, constants=(source.value,))
        if isinstance(source, ir.Const) and isinstance(source.value, slice):
            bounds = source.value.start, source.value.stop, source.value.step
            return self._expression(op.constant_item, container, constants=(bounds,))
        if isinstance(source, ir.Global) and isinstance(source.value, _Outside):
            name = source.name
            return self._expression(op.named_item, self._self, container, index, constants=(name,))
        if (
            is_expression(source, "call")
            and getattr(self._source(source.func), "value", 0) is slice
        ):
            parts = list(map(self._source, source.args))
            if all(isinstance(part, ir.Const) for part in parts):
                known = (*(part.value for part in parts), None)[:3]
                return self._expression(op.constant_item, container, constants=(known,))
        return self._expression(operator.getitem, container, index)

    def _call(self, call: Any) -> Any:
        if call.varkwarg:
            raise Unsupported(*_UNSUPPORTED_OPCODES["DICT_MERGE"], self._place())
        keywords, named = tuple(name for name, _ in call.kws), [value for _, value in call.kws]
        if call.vararg:
            packed = call.vararg
            if call.args:
                packed = self._apply(operator.add, self._apply(op.make_tuple, *call.args), packed)
            return self._expression(op.call_unpacking, call.func, packed, *named, keywords=keywords)
        source = self._source(call.func)
        if isinstance(source, ir.Global) and not isinstance(source.value, _Outside):
            return self._expression(source.value, *call.args, *named, keywords=keywords)
        return self._expression(op.call, call.func, *call.args, *named, keywords=keywords)

    def _closure(self, made: Any, outer: tuple[CodeType, ...] = ()) -> Any:
        if made.code in outer:
            cure = "define them outside the function"
            raise Unsupported("its nested functions call each other", cure, self._place())
        cells = [self._cell(name, made, outer) for name in made.code.co_freevars]
        defaults = made.defaults or ()
        if isinstance(defaults, tuple):
            defaults = self._apply(op.make_tuple, *defaults)
        packed = self._apply(op.make_tuple, *cells)
        return self._expression(
            op.make_function, self._self, packed, defaults, constants=(made.code,)
        )

    def _cell(self, name: str, made: Any, outer: tuple[CodeType, ...]) -> Any:
        if name in self._cells:
            return self._cells[name]
        variable = self._scope.get_or_define(name, self._loc)
        source = self._made_function(variable)
        if source is made:  # `load_cell` takes this for the function itself.
            return self._apply(op.constant, constants=(op.load_cell,))
        return self._assign(self._closure(source, (*outer, made.code))) if source else variable

    def _without_label(self, move: Any) -> Any:
        """The search needs no labels. The code that makes one is left unused, and so is dropped."""
        source = self._source(move)
        if move.is_temp and is_expression(source, "build_tuple") and len(source.items) == 3:
            return self._apply(op.make_tuple, *source.items[:2])
        return move


def _without_exception(statements: list[Any]) -> list[Any]:
    """Drops the making of an exception. Python makes it, when it runs the failed state again."""
    *body, last = statements
    while isinstance(last, ir.Raise) and body and body[-1].loc.line >= last.loc.line:
        if not isinstance(body[-1], ir.Assign) or isinstance(body[-1].value, ir.Yield | ir.Arg):
            break
        body.pop()
    return [*body, last]
