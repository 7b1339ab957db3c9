"""Parses the options that name symbols, and detects the start and goal symbols."""

from collections.abc import Iterable, Mapping

from wayout.formats.builder import Options
from wayout.formats.drawn.table import NUMBER, canonical

_GOALS_BY_START = {"S": "EGF", "A": "B", "P": "GE"}


def given_symbols(options: Options, name: str, present: Iterable[str]) -> list[str]:
    """The symbols that an option names: one, several characters, or a list with commas."""
    given, present = options.get(name, ()), set(present)
    if isinstance(given, str):
        is_one = canonical(given) in present or (
            NUMBER.fullmatch(given) and not present >= set(given)
        )
        given = [given] if is_one else given.split(",") if "," in given[1:-1] else list(given)
    symbols = given if isinstance(given, list | tuple | set) else [given]
    return [canonical(str(symbol)) for symbol in symbols]


def end_symbols(options: Options, counts: Mapping[str, int]) -> tuple[list[str], list[str]]:
    """The symbols of the start and of the goals, among those in `counts`."""
    starts, goals = (
        given_symbols(options, name, counts) for name in ("start_symbol", "goal_symbol")
    )
    letters = {
        symbol.upper() for symbol in counts if len(symbol) == 1 and symbol not in starts + goals
    }

    def both_cases(letter: str) -> list[str]:
        return [symbol for symbol in (letter, letter.lower()) if symbol in counts]

    start = (
        "S" if "S" in letters else "A" if letters & set("AB") else "P" if "P" in letters else "S"
    )
    goal = next((letter for letter in _GOALS_BY_START[start] if letter in letters), None)
    # In a Pac-Man layout, "P" is the start, a single dot is the goal, and "G" is a ghost.
    if (
        not starts
        and start == "P"
        and "P" in counts
        and (goal is None or ("%" in counts and "." in counts and " " in counts))
    ):
        return ["P"], goals or ["."] * (counts.get(".") == 1)
    return starts or both_cases(start), goals or (both_cases(goal) if goal else [])


def lone_start(unknown: Mapping[str, int], starts: list[str], goals: list[str]) -> list[str]:
    """In a maze that has goals but no start, the only unknown symbol, if it occurs once."""
    is_lone = goals and not starts and list(unknown.values()) == [1]
    return list(unknown) if is_lone and len(next(iter(unknown))) == 1 else starts
