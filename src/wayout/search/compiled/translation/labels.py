"""Removes the labels from the moves that a function returns, so that they need not compile."""

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Any

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


def drop_returned_labels(tree: ast.AST, code: CodeType) -> None:
    """Each label becomes `None if True else label`, which keeps the function's cells."""
    for function in ast.walk(tree):
        if isinstance(function, _FUNCTIONS) and _is_source_of(function, code):
            for move in list(_returned_moves(function)):
                if _is_labelled(move):
                    none, true = ast.Constant(None), ast.Constant(True)
                    move.elts[2] = ast.IfExp(true, none, move.elts[2])


def _is_source_of(function: Any, code: CodeType) -> bool:
    first = min(each.lineno for each in [function, *getattr(function, "decorator_list", ())])
    return (getattr(function, "name", "<lambda>"), first) == (code.co_name, code.co_firstlineno)


def _is_labelled(move: ast.expr) -> bool:
    """A label with `:=` is kept, since other code may read that name."""
    if not isinstance(move, ast.Tuple) or len(move.elts) != 3:
        return False
    has_star = any(isinstance(part, ast.Starred) for part in move.elts)
    return not has_star and not any(isinstance(n, ast.NamedExpr) for n in ast.walk(move.elts[2]))


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes inside a function, but not inside its nested functions."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _FUNCTIONS):
            yield child
            yield from _own_nodes(child)


def _returned_moves(function: Any) -> Iterator[Any]:
    if isinstance(function, ast.Lambda):
        results = [function.body]
    else:
        results = [n.value for n in _own_nodes(function) if isinstance(n, ast.Return) and n.value]
    for result in results:
        yield from _items_of(result)
    for name in {result.id for result in results if isinstance(result, ast.Name)}:
        yield from _moves_put_in(name, function)


def _items_of(container: ast.expr) -> list[ast.expr]:
    if isinstance(container, ast.ListComp | ast.GeneratorExp):
        return [container.elt]
    return container.elts if isinstance(container, ast.List) else []


def _moves_put_in(name: str, function: ast.AST) -> list[ast.expr]:
    """What is put in the list of this name, if the function only fills it and returns it."""
    moves: list[ast.expr] = []
    uses = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(function))
    for node in _own_nodes(function):
        match node:
            case ast.Return(ast.Name(used)) if used == name:
                pass
            case (
                ast.Assign([ast.Name(used)], more)
                | ast.AnnAssign(ast.Name(used), _, more)
                | ast.AugAssign(ast.Name(used), ast.Add(), more)
                | ast.Call(ast.Attribute(ast.Name(used), "extend"), [more])
            ) if used == name and more:
                moves += _items_of(more)
            case ast.Call(ast.Attribute(ast.Name(used), "append"), [move]) if used == name:
                moves.append(move)
            case _:
                continue
        uses -= 1
    return [] if uses else moves
