"""Rewrites the few constructs whose bytecode Numba cannot read, if the source is at hand.

They are `yield from`, a starred name in an assignment, a format or a conversion in an f-string,
and `f(x, **mapping)`. Without the source they are refused, with the same rewrite as the cure.

From Python 3.12, a comprehension's variable can share a name with another cell of its function.
Cells are found by name, so that variable is renamed.
"""

import ast
import dis
import inspect
import linecache
from collections.abc import Iterator
from types import CodeType
from typing import Any

from wayout.search.compiled.translation.labels import drop_returned_labels

_OPCODES = {
    "GET_YIELD_FROM_ITER",
    "UNPACK_EX",
    "DICT_MERGE",
    "FORMAT_VALUE",
    "FORMAT_WITH_SPEC",
    "CONVERT_VALUE",
}


def desugared(code: CodeType, drops_labels: bool) -> CodeType:
    steps = list(dis.get_instructions(code))
    inlined = {step.argval for step in steps if step.opname == "LOAD_FAST_AND_CLEAR"}
    clashing = inlined.intersection(code.co_cellvars + code.co_freevars)
    drops_labels &= not code.co_flags & inspect.CO_GENERATOR  # `frontend` drops those of a yield.
    if not clashing and not drops_labels and not any(step.opname in _OPCODES for step in steps):
        return code
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        before = list(_codes_in(compile(tree, code.co_filename, "exec", dont_inherit=True)))
        if drops_labels:
            drop_returned_labels(tree, code)
        tree = ast.fix_missing_locations(_Desugarer(clashing).visit(tree))
        after = list(_codes_in(compile(tree, code.co_filename, "exec", dont_inherit=True)))
    except SyntaxError:  # The file has been edited, or it is a notebook's cell with magics.
        return code
    pairs = zip(before, after, strict=False)
    return next((new for old, new in pairs if _is_same(old, code) and _is_twin(new, code)), code)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes_in(inner)


def _is_same(a: CodeType, b: CodeType) -> bool:
    """Whether the source is still what was compiled. How a method is loaded may differ."""

    def steps(code: CodeType) -> list[Any]:
        return [
            (step.opname.replace("METHOD", "ATTR"), getattr(step.argval, "co_name", step.argval))
            for step in dis.get_instructions(code)
            if step.opname not in ("PUSH_NULL", "EXTENDED_ARG") and step.opcode not in dis.hasjrel
        ]

    return _is_twin(a, b) and steps(a) == steps(b)


def _is_twin(a: CodeType, b: CodeType) -> bool:
    names = "co_name", "co_firstlineno", "co_freevars"
    return all(getattr(a, name) == getattr(b, name) for name in names)


def _call(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


def _star_in(target: ast.expr) -> int | None:
    parts = target.elts if isinstance(target, ast.Tuple | ast.List) else []
    return next((at for at, part in enumerate(parts) if isinstance(part, ast.Starred)), None)


class _Desugarer(ast.NodeTransformer):
    def __init__(self, clashing: set[str]) -> None:
        self._clashing = clashing

    def visit_ListComp(self, node: Any) -> Any:
        self.generic_visit(node)
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        names = self._clashing & {part.id for part in targets if isinstance(part, ast.Name)}
        outside = set(ast.walk(node.generators[0].iter))
        for part in set(ast.walk(node)) - outside:
            field = "id" if isinstance(part, ast.Name) else "arg"
            if (name := getattr(part, field, None)) in names and not isinstance(part, ast.keyword):
                setattr(part, field, f"{name}_{node.lineno}_{node.col_offset}")
        return node

    visit_SetComp = visit_DictComp = visit_ListComp

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        name = f"item_{node.lineno}_{node.col_offset}"
        body: list[ast.stmt] = [ast.Expr(ast.Yield(ast.Name(name, ast.Load())))]
        loop = ast.For(ast.Name(name, ast.Store()), node.value.value, body, [])
        return ast.copy_location(loop, node)

    def visit_Assign(self, node: Any) -> Any:
        """`a, *b, c = x` becomes `(a,), b, (c,) = split(x, 1, 1)`."""
        self.generic_visit(node)
        if len(node.targets) == 1 and (star := _star_in(node.targets[0])) is not None:
            parts = node.targets[0].elts
            ends = [ast.Tuple(end, ast.Store()) for end in (parts[:star], parts[star + 1 :])]
            node.targets = [ast.Tuple([ends[0], parts[star].value, ends[1]], ast.Store())]
            node.value = _call(
                "<split>", node.value, *(ast.Constant(len(end.elts)) for end in ends)
            )
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        if node.conversion != -1:
            node.value, node.conversion = _call(f"<!{chr(node.conversion)}>", node.value), -1
        if node.format_spec:
            node.value, node.format_spec = _call("<format>", node.value, node.format_spec), None
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """Python would turn `"%s %s" % (a, b)` into an f-string with conversions."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(node.right, ast.Tuple):
            return ast.copy_location(_call("<modulo>", node.left, node.right), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if len(node.args) == 1 and [each.arg for each in node.keywords] == [None]:
            call = _call("<with_keywords>", node.func, node.args[0], node.keywords[0].value)
            return ast.copy_location(call, node)
        return node
