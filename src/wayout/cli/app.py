"""The entry point: finds the command, runs it, and turns its errors into exit statuses.

For fast startup it uses argparse and imports only the requested command. A small job takes little
longer than importing NumPy, and importing a larger CLI framework would roughly double that.
"""

import argparse
import gc
import io
import os
import re
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import NoReturn

from wayout import __version__
from wayout import _jit as jit
from wayout._core.errors import WayoutError
from wayout.cli.interrupts import exit_on_interrupt
from wayout.cli.output import BAD_INPUT, DONE, say

# A command called NAME lives in NAME_command.py, which has `add_arguments` and `run`.
COMMANDS = {
    "solve": "find the way through a maze, map or graph",
    "compare": "race the algorithms on your mazes or on six standard ones",
    "distances": "the cost of reaching every cell or node, as a raster, table or picture",
    "batch": "answer many queries of one map, on every core or on a cluster",
    "matrix": "the cost between every two of some places",
    "together": "plan for many agents on one map, without collisions",
    "prepare": "index a map once, and save it for quick searches",
    "generate": "make a maze",
    "serve": "draw a maze in a browser and watch the algorithms race",
    "play": "walk a maze yourself, with undo and hints",
    "lock": "open a combination lock in the fewest turns",
    "password": "next, check, count and generate strings that keep some rules",
    "warm-up": "compile now, so that no later run waits",
}

# Imports dominate a small job and create many objects but no garbage, so collect rarely.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # An unexpected argument may be the password, so do not echo it.
        if self.prog == "wayout password check":
            message = re.sub(
                r"(unrecognised arguments|explicit argument).*", r"\1", message, flags=re.DOTALL
            )
        self.exit(BAD_INPUT, f"{self.prog}: {message}\nSee '{self.prog} --help'.\n")


def main() -> NoReturn:
    """Run the command in `sys.argv` and exit with its status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The stream is closed, so discard what is written to it.
            setattr(sys, name, io.StringIO())
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", write_through=False)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with exit_on_interrupt():
        status = run(sys.argv[1:])
    gc.freeze()  # Skip the garbage collection at interpreter exit.
    sys.exit(status)


def run(argv: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    status: int = DONE
    try:
        arguments = _parse(argv)
        with jit.announcing_compiles(
            lambda: say("compiling for this machine; later runs skip this")
        ):
            status = int(arguments.run(arguments))
        sys.stdout.flush()
        return status
    except SystemExit as stop:
        return int(stop.code or DONE)
    except WayoutError as error:
        say(str(error))
    except MemoryError:
        say("this job needs more memory than the machine has")
    except BrokenPipeError:  # The reader closed the pipe early, as `head` does.
        _discard_output()
        return status
    except OSError as error:
        say(f"cannot write {error.filename or 'the output'}: {error.strerror}")
        _discard_output()
    return BAD_INPUT


def _discard_output() -> None:
    """Redirect standard output to the null device, so that the flush at exit cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def build_parser(wanted: Collection[str]) -> argparse.ArgumentParser:
    """Build the parser. Only the `wanted` commands are imported and given their options."""
    parser = _Parser(prog="wayout", description="Find the way out.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"wayout {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name in wanted:
            module = import_module(f"wayout.cli.{name.replace('-', '_')}_command")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run, parser=command)
    return parser


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = build_parser(argv[:1])
    arguments, unknown = parser.parse_known_args(_join_negative_values(argv or ["--help"]))
    if unknown:
        getattr(arguments, "parser", parser).error(
            f"unrecognised arguments: {' '.join(unknown)} (a value with spaces needs quotes)"
        )
    return arguments


def _join_negative_values(argv: Sequence[str]) -> list[str]:
    """Write `--start -1,0` as `--start=-1,0`, or argparse would take the value for an option."""
    joined: list[str] = []
    for word in argv:
        if joined and re.fullmatch("--[a-z-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
