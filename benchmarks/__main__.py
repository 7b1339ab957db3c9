"""Run the named parts, or all of them. Exits with 1 if a target is missed."""

import argparse
import sys
from importlib import import_module

from wayout._jit import machine_code_only

PARTS = [
    "grids",
    "auto",
    "weighted",
    "prepared",
    "graphs",
    "saved",
    "fields",
    "matrices",
    "shapes",
    "agents",
    "scaling",
    "jobs",
    "locks",
    "spaces",
    "puzzles",
    "algorithms",
    "policies",
    "real_policies",
    "lab",
    "loading",
    "startup",
    "first_answer",
    "memory",
]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    missed = 0
    for part in parts:
        print(f"\n== {part}")
        for figure in import_module(f"benchmarks.{part}").run():
            print(figure, flush=True)
            missed += not figure.is_met
    print(f"\n{missed} target(s) missed" if missed else "\nAll targets met")
    return 1 if missed else 0


with machine_code_only():
    sys.exit(main())
