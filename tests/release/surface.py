"""Prints the public surface, a line for each promise. `make surface` records it in surface.txt."""

import argparse
import inspect
import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import wayout
from wayout import rules
from wayout.cli import app
from wayout.cli.app import COMMANDS, build_parser
from wayout.formats.graphs import loader as graph_loader
from wayout.grid.directions import Leg
from wayout.rules import policy_file
from wayout.rules.presets import PRESETS
from wayout.search.budget import Budget
from wayout.search.events import EventKind

EXAMPLES = Path(__file__).parents[2] / "examples"
JSON_COMMANDS = [
    ("solve", "mazes/swamp.txt --path corners"),
    ("solve", "mazes/swamp.txt --path directions"),
    ("compare", "mazes/swamp.txt --repeats 1 --algorithms bfs"),
    ("distances", "mazes/swamp.txt"),
    ("batch", "networks/roads.csv networks/trips.csv --weight km"),
    ("matrix", "networks/roads.csv networks/deliveries.csv --weight km"),
    ("together", "networks/roads.csv networks/trips.csv --weight km --agents 1"),
    ("lock", "0202"),
    ("password check", "--policy pin"),
    ("password count", "--policy pin"),
]
SPECIAL = {
    "__getitem__",
    "__setitem__",
    "__contains__",
    "__iter__",
    "__len__",
    "__bool__",
    "__array__",
}
MADE_BY_THE_LIBRARY = {
    "Batch",
    "Comparison",
    "GridDistances",
    "GridPath",
    "Query",
    "ShortestPaths",
    "Status",
    "Observer",
}


def exports():
    for module in (wayout, rules):
        for name in module.__all__:
            if not inspect.ismodule(thing := getattr(module, name)):
                yield f"{module.__name__}.{name}", thing


def members(kind):
    """Those that the library defines and a caller may use."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("wayout")]
    for name in sorted({name for base in ours for name in vars(base)}):
        if not name.startswith("_") or (name in SPECIAL and getattr(kind, name)):
            yield name, getattr(kind, name)


def calling(name, thing):
    """A line for each parameter, so that one can be added but none changed."""
    yield f"{name}()"
    parameters = [p for p in inspect.signature(thing).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(p for p in parameters if p.name[0] != "_"):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        yield f"{name}() {where}: {parameter.replace(annotation=parameter.empty)}"


def library():
    for name, thing in [*exports(), ("Leg", Leg), ("Budget.allowance", Budget.allowance)]:
        if not inspect.isclass(thing):
            yield from calling(name, thing)
            continue
        yield name
        yield from (
            f"{name} is a {base.__name__}" for base in thing.__mro__[1:-1] if is_public(base)
        )
        if not (thing.__name__ in MADE_BY_THE_LIBRARY or issubclass(thing, Exception)):
            yield from calling(name, thing)
        for member, value in members(thing):
            yield from (
                calling(f"{name}.{member}", value)
                if inspect.isroutine(value) and callable(value)
                else [f"{name}.{member}"]
            )
    yield from (f"Event.kind {kind}" for kind in EventKind)
    yield from (
        f"load {b.name}: {option}" for b in wayout.formats.loader.BUILDERS for option in b.options
    )
    for name, format in graph_loader.FORMATS.items():
        options = (*format.options, *graph_loader._COMMON_OPTIONS)
        yield from (f"load_graph {name}: {option}" for option in options)
    for kind, (_, needed, optional) in policy_file._KINDS.items():
        yield f"policy file: kind {kind}"
        yield from (f"policy file: kind {kind} takes {key}" for key in [*needed, *optional])
    yield from (f"policy preset {name}" for name in PRESETS)
    yield from (f"wayout.Grid.{name}" for name in vars(wayout.Grid([[1]])) if name[0] != "_")


def is_public(kind):
    return kind.__name__ in (
        *wayout.__all__,
        *rules.__all__,
        "ValueError",
        "Sequence",
        "Mapping",
        "str",
    )


def command_line(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name in action.choices:
                yield f"{parser.prog} {name}"
                yield from command_line(action.choices[name])
        elif action.help != argparse.SUPPRESS:
            for flag in action.option_strings or [action.metavar]:
                yield f"{parser.prog} {flag} (default {action.default!r})"
                yield from (f"{parser.prog} {flag} {choice}" for choice in action.choices or ())


def fields_in(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from fields_in(item, prefix)
    elif isinstance(value, dict):
        for name, part in value.items():
            yield prefix + name
            yield from fields_in(part, f"{prefix}{name}.")


def json_fields():
    for command, options in JSON_COMMANDS:
        stdin, output = io.TextIOWrapper(io.BytesIO(b"abc")), io.StringIO()
        with (
            patch("sys.stdin", stdin),
            redirect_stdout(output),
            redirect_stderr(io.StringIO()),
            chdir(EXAMPLES),
        ):
            status = app.run([*command.split(), *options.split(), "--json"])
        assert status in (0, 1), command
        text = output.getvalue()
        printed = list(map(json.loads, text.splitlines() if command == "batch" else [text]))
        yield from (f"wayout {command} --json has {name}" for name in fields_in(printed))


def lines():
    return sorted({*library(), *command_line(build_parser(COMMANDS)), *json_fields()})


if __name__ == "__main__":
    print("\n".join(lines()))
