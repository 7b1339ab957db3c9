"""Make a maze, and print it as text or save it."""

import re
import secrets
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from wayout.cli import options
from wayout.cli.output import DONE, say, telling_warnings
from wayout.formats.writer import encode, format_of, save
from wayout.grid.generators.catalogue import KINDS, MAZES, generate


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,12})(?:\s*[xX,*\u00d7]\s*(\d{1,12}))?\s*", text)
    if match is None:
        raise ArgumentTypeError(f"{text!r} is not a size; write ROWSxCOLS, such as 21x41")
    return int(match[1]), int(match[2] or match[1])


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "kind",
        metavar="KIND",
        type=lambda text: text.lower().replace("_", "-"),
        choices=KINDS,
        help=", ".join(KINDS),
    )
    add(
        "--size",
        type=size,
        default=(21, 41),
        metavar="ROWSxCOLS",
        help="with the border; the default is 21x41",
    )
    add("--seed", type=options.whole_number, metavar="N", help="the same seed gives the same maze")
    add(
        "--loops",
        type=options.amount,
        default=0.0,
        metavar="SHARE",
        help=f"open this share of dead ends, 0 to 1 ({', '.join(MAZES)})",
    )
    add(
        "--density",
        type=options.amount,
        metavar="SHARE",
        help="the share of walls, 0 to 1 (obstacles, caves, terrain)",
    )
    add(
        "--output",
        "-o",
        default="-",
        metavar="FILE",
        help="a .txt, .map, .png or .wayout file; the default is standard output",
    )


def run(arguments: Namespace) -> int:
    if arguments.output != "-":
        format_of(arguments.output)  # Reject a bad suffix before generating a large maze.
    seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    maze = generate(
        arguments.kind,
        arguments.size,
        seed=seed,
        loops=arguments.loops,
        density=arguments.density,
    )
    if arguments.output == "-":
        sys.stdout.write(encode(maze, "text").decode())
    else:
        with telling_warnings():
            save(maze, arguments.output)
    if arguments.seed is None and sys.stderr.isatty():
        say(f"--seed {seed} makes this maze again")
    return DONE
