"""Short messages, with the user's line and a cure, for what cannot be compiled."""

import dis
import linecache
import re
from collections.abc import Iterable
from types import CodeType

from wayout._core.errors import InputError

_USE_NUMBERS = "use only numbers, tuples, NumPy arrays and plain functions"

_UNSUPPORTED = ("GET_YIELD_FROM_ITER", "IMPORT_NAME", "STORE_GLOBAL", "UNPACK_EX")

# What Numba says, what that means, and the cure. The first that matches wins.
_EXPLANATIONS = [
    (
        r"GET_YIELD_FROM_ITER|SEND|yield in a closure|[Gg]enerator expression",
        "'yield from' and generator expressions cannot be compiled",
        "write a for loop",
    ),
    (
        r"name '(\w+)' is not defined",
        r"the name '\1' is not defined",
        "define it before the search",
    ),
    (r"Untyped global name '(\w+)'", r"machine code cannot use '\1'", _USE_NUMBERS),
    (
        r"Can't unify yield type|Can't unify return type",
        "it gives values of different shapes",
        "give the same shape every time",
    ),
    (
        r"Cannot unify (.+?) and (.+?) for '(\w+)",
        r"'\3' holds both \1 and \2",
        "keep one type in it",
    ),
    (
        r"setitem\(readonly|Cannot modify readonly|STORE_GLOBAL|STORE_DEREF",
        "it changes something outside itself",
        "change only its own variables",
    ),
    (r"setitem\((Uni)?Tuple", "it assigns into a tuple", "build a new tuple"),
    (
        r"(get|static_get)item\(\w*Tuple.*slice",
        "a tuple can be sliced only at fixed places",
        "pack the state into the bits of an int",
    ),
    (
        r"<class 'tuple'>",
        "tuple(...) has no fixed length",
        "write the tuple out, or pack the state into the bits of an int",
    ),
    (
        r"Unknown attribute '(\w+)' of type Module\(<module '(\w+)",
        r"machine code has no \2.\1",
        "write it as a loop",
    ),
    (r"Unknown attribute '(\w+)' of type (\w+)", r"machine code has no .\1 on \2", _USE_NUMBERS),
    (
        r"int\(unicode_type\)",
        "a string cannot be turned into an int",
        "do that outside the function",
    ),
    (
        r"Cannot infer the type of variable '\$\w*build_list",
        "an empty list has no type",
        "use yield in place of a list",
    ),
    (r"UNPACK_EX", "a starred name cannot be unpacked into", "name each part"),
    (r"Cannot bind|keyword-only", "it has a keyword-only argument", "make it an ordinary one"),
    (
        r"contains\(readonly array",
        "'in' cannot search a long list of tuples",
        "index a NumPy array of bools",
    ),
    (r">>> (.+)", r"machine code has no \1", _USE_NUMBERS),
    (
        r"Type of variable '\$\w+\.\d+' cannot be determined, operation: unknown",
        "Numba loses the value of a ':='",
        "assign it on a line of its own",
    ),
    (r"IMPORT_NAME", "it imports a module", "import it outside the function"),
    (r"(?m)^(?!Failed in)\s*(\S.*)", r"\1", _USE_NUMBERS),
]


def refusal(code: CodeType, line: int, reason: str, cure: str) -> InputError:
    """The error for a function that cannot be compiled."""
    source = linecache.getline(code.co_filename, line).strip()
    return InputError(
        f"{code.co_filename}, line {line}: cannot compile {code.co_name}: {reason}; "
        f"{cure}, or remove @wayout.compiled" + (f"\n    {source}" if source else "")
    )


def explain(error: Exception, codes: Iterable[CodeType]) -> InputError:
    """Boil Numba's error down. `codes` are the user's functions, the outermost first."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    code, line = _place(text, list(codes))
    for pattern, reason, cure in _EXPLANATIONS:
        if match := re.search(pattern, text):
            return refusal(code, line, match.expand(reason)[:160], cure)
    return refusal(code, line, type(error).__name__, _USE_NUMBERS)


def _place(text: str, codes: list[CodeType]) -> tuple[CodeType, int]:
    """The first line that the error names in one of the user's functions, or else hints at."""
    for code in codes:
        for step in dis.get_instructions(code):
            is_undefined = step.opname == "LOAD_GLOBAL" and f"name '{step.argval}' is not" in text
            if is_undefined or step.opname in _UNSUPPORTED:
                return code, (step.positions and step.positions.lineno) or code.co_firstlineno
    for file, number in re.findall(r'(?:File "([^"]*)", line |Raised from .*:)(\d+)', text):
        for code in codes:
            is_in_file = code.co_filename.endswith(file.lstrip("./\\"))
            if is_in_file and int(number) in _lines_of(code):
                return code, int(number)
    return codes[0], codes[0].co_firstlineno


def _lines_of(code: CodeType) -> set[int | None]:
    inner = (_lines_of(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {line for _, line in dis.findlinestarts(code)}.union(*inner)


def first_yield(code: CodeType) -> int:
    """The line of the function's first `yield`, or else its own first line."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "YIELD_VALUE" and instruction.positions:
            return instruction.positions.lineno or code.co_firstlineno
    return code.co_firstlineno
