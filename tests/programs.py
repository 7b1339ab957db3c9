"""Makes a module out of snippets, and runs its function `moves` plain and compiled."""

import importlib.util
import itertools
import re
import sys
import textwrap
import warnings

from snippets import LOCALS, MODULE

import wayout

_serial_numbers = itertools.count()


def imported(folder, source):
    name = f"program_{next(_serial_numbers)}"
    (folder / f"{name}.py").write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(name, folder / f"{name}.py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def function_of(name, snippet):
    used = [
        f"{each} = {value}" for each, value in LOCALS.items() if re.search(rf"\b{each}\b", snippet)
    ]
    body = "\n".join([*used, snippet if "return" in snippet else f"return {snippet}"])
    return f"\ndef {name}(n):\n{textwrap.indent(body, '    ')}\n"


def program_of(folder, snippets):
    """The move from `(n, None)` is to a state that holds the value of each snippet for n."""
    functions = "".join(function_of(f"case_{at}", each) for at, each in enumerate(snippets))
    calls = "".join(f"case_{at}(n), " for at in range(len(snippets)))
    moves = (
        f"\ndef moves(state):\n n, values = state\n if values is None: yield (n, ({calls})), 1\n"
    )
    return imported(folder, MODULE + functions + moves)


def assert_same_values(folder, snippets):
    moves = program_of(folder, snippets).moves
    starts = dict.fromkeys([(n, None) for n in range(8)], 0)
    with warnings.catch_warnings():  # The message below names the snippet, which is more use.
        warnings.filterwarnings("ignore", "the compiled search may be wrong")
        field = wayout.distances(wayout.compiled(moves), starts=starts)
    compiled = {n: values for n, values in field if values}
    for start in starts:
        (((n, expected), _),) = moves(start)
        for snippet, plain, found in zip(snippets, expected, compiled[n], strict=True):
            assert found == plain, f"with n = {n}: {snippet}: {found} != {plain}"
