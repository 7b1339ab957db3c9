"""Infers what each symbol in a table means, from the options, conventions and the table's layout.

If the meaning is ambiguous, the error names the option that resolves it.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import InputError, brief
from wayout._core.source import Source
from wayout._core.text import CODE_PAGES
from wayout.formats.borders import straight_border
from wayout.formats.builder import Options, legend_of
from wayout.formats.drawn.symbols import end_symbols, given_symbols, lone_start
from wayout.formats.drawn.table import NUMBER, Table, canonical
from wayout.grid.model import Grid
from wayout.search.solver import solve
from wayout.search.surveys import distances

OPTIONS = ("wall", "floor", "start_symbol", "goal_symbol", "legend")

_WALLS = "#%*Xx@"
_BLOCKS = set(
    "\u2588\u2593\u2592\u2589\u258a\u25a0\u25fc\u2b1b\u25ae\u2580\u2584\u258c\u2590\U0001f9f1"
)
_LINES = set("+-|") | set(map(chr, range(0x2500, 0x2580)))
# The bytes of a middle dot and a no-break space in Windows are U+2556 and U+00E1 in DOS, and in a
# maze a detector cannot tell which is meant.
_FLOORS = " .-_\u00b7\u2556\u00e1\u2591\u25a1\u25fb\u2b1c\u3000"
_MAX_SEARCHED_CELLS = 1 << 16
_ZERO_ADVICE = (
    "pass --wall 0 if it is a wall, --floor 0 if it is floor, or --zero free; "
    "if the other numbers mark the ends, pass --start-symbol and --goal-symbol"
)


class Legend:
    """Determines each symbol's cost (infinity for a wall), and the start and goal symbols."""

    def __init__(self, source: Source, options: Options, table: Table) -> None:
        self._source, self._options, self._table = source, options, table
        self._costs: dict[str, float] = {}
        self._floors: list[str] = []
        self.starts: list[str] = []
        self.goals: list[str] = []
        self._apply_options()
        self.starts, self.goals = end_symbols(
            options, {s: table.counts[s] for s in self._unclassified()}
        )
        if "start" not in options:
            self.starts = lone_start(self._unusual_symbols(), self.starts, self.goals)
        self._classify_characters()
        self._classify_numbers()
        if unknown := self._unclassified():
            symbol = min(unknown, key=lambda one: (bool(NUMBER.fullmatch(one)), table.counts[one]))
            what = (
                "an empty cell"
                if symbol == " "
                else f"unknown {'character' if len(symbol) == 1 else 'value'} {brief(symbol)}"
            )
            advice = (
                "say what it is with --wall, --floor, --legend, --start-symbol or --goal-symbol"
            )
            if source.encoding in CODE_PAGES:
                advice += f"; if the file is not {source.encoding}, pass --encoding"
            raise self._error_at(symbol, what, advice)

    def costs(self) -> NDArray[Any]:
        values = self._costs | dict.fromkeys(self.starts + self.goals, 1)
        if all(cost == math.inf or cost in range(1, 255) for cost in values.values()):
            return self._table.look_up(
                {s: 0 if cost == math.inf else cost for s, cost in values.items()}, np.uint8
            )
        return self._table.look_up(values, np.float64)

    def describe(self) -> str:
        walls = [symbol for symbol, cost in self._costs.items() if cost == math.inf]
        weighted = [
            symbol
            for symbol, cost in self._costs.items()
            if cost < math.inf and symbol not in self._floors
        ]
        kinds = {
            "walls": walls,
            "floor": self._floors,
            "costs": weighted,
            "start": self.starts,
            "goal": self.goals,
        }
        parts = []
        for kind, symbols in kinds.items():
            symbols = [symbol for symbol in symbols if symbol in self._table.counts]
            if kind == "costs" and symbols and all(map(NUMBER.fullmatch, symbols)):
                parts.append("numbers are costs")
            elif symbols:
                parts.append(f"{kind} {' '.join(map(repr, symbols[:6]))}")
        return ", ".join(parts)

    def _unclassified(self) -> list[str]:
        ends = self.starts + self.goals
        return [
            symbol
            for symbol in self._table.counts
            if symbol not in self._costs and symbol not in ends
        ]

    def _unusual_symbols(self) -> dict[str, int]:
        """The counts of the symbols that no convention explains. A rare kind of wall is one."""
        counts = {s: self._table.counts[s] for s in self._unclassified() if s not in _FLOORS}
        counts = {symbol: count for symbol, count in counts.items() if not NUMBER.fullmatch(symbol)}
        commonest = max(counts, key=counts.__getitem__, default="")
        if not self._has_walls() and (counts.get(commonest, 0) > 1 or commonest in _WALLS):
            counts.pop(commonest, None)
        return {s: count for s, count in counts.items() if s not in {"#", *_BLOCKS, *_LINES}}

    def _set_walls(self, symbols: Iterable[str]) -> None:
        self._costs.update(dict.fromkeys(symbols, math.inf))

    def _set_floor(self, symbols: list[str]) -> None:
        self._costs.update(dict.fromkeys(symbols, 1))
        self._floors += symbols

    def _has_walls(self) -> bool:
        return math.inf in self._costs.values()

    def _error_at(self, symbol: str, problem: str, advice: str) -> InputError:
        row, col = divmod(
            int(np.argmax(self._table.codes == self._table.symbols.index(symbol))),
            self._table.codes.shape[1],
        )
        lines, elsewhere = self._table.lines, self._table.codes[1:] == self._table.codes[row, col]
        if lines and len(elsewhere) and not elsewhere.any():
            advice += f"; if this line is a header, pass --skip {lines[0]}"
        return self._source.error(
            f"{problem} in {'' if lines else f'row {row + 1}, '}column {col + 1}; {advice}",
            lines[row] if lines else None,
        )

    def _apply_options(self) -> None:
        self._set_walls(given_symbols(self._options, "wall", self._table.counts))
        self._set_floor(given_symbols(self._options, "floor", self._table.counts))
        legend = legend_of(self._options, "symbols", example="~")
        self._costs.update({canonical(str(symbol)): cost for symbol, cost in legend.items()})

    def _classify_characters(self) -> None:
        characters = [symbol for symbol in self._unclassified() if not NUMBER.fullmatch(symbol)]
        if "wall" not in self._options:
            lines = [symbol for symbol in characters if symbol in _LINES]
            families = [[symbol] for symbol in characters if len(symbol) == 1 and symbol in _WALLS]
            families += filter(
                None,
                [
                    [symbol for symbol in characters if symbol in _BLOCKS],
                    lines * (not set(lines) <= set(_FLOORS)),
                ],
            )
            if len(families) > 1:
                rarer, commoner = sorted(
                    (family[0] for family in families), key=self._table.counts.__getitem__
                )[:2]
                advice = "pass --wall; the other may be --floor, --start-symbol or --goal-symbol"
                raise self._error_at(
                    rarer, f"{commoner!r} may be a wall, and so may {rarer!r}", advice
                )
            self._set_walls(families[0] if families else [])

        # In a spreadsheet, the walls may be 1 and the floor cells empty.
        is_ones_and_blanks = (
            set(self._unclassified()) | set(self._floors) == {"1", " "} and self._table.is_tabulated
        )
        if (
            is_ones_and_blanks
            and not self._has_walls()
            and (self._floors or self._closes_the_border("1"))
        ):
            self._set_walls(["1"])
        has_numbers = any(map(NUMBER.fullmatch, self._unclassified()))
        floors = [
            symbol for symbol in self._unclassified() if len(symbol) == 1 and symbol in _FLOORS
        ]
        # In a purely numeric table, a blank or a dash is more likely a missing value than floor.
        if has_numbers and not self._has_walls() and self._table.is_tabulated:
            floors = [symbol for symbol in floors if symbol == "."]
        self._set_floor(floors)

        remaining = self._unclassified()
        if len(remaining) == 1 and not NUMBER.fullmatch(remaining[0]):
            if not self._has_walls() and (
                "floor" in self._options or self._closes_the_border(remaining[0])
            ):
                self._set_walls(remaining)
            elif "wall" in self._options and not self._floors:
                self._set_floor(remaining)

    def _classify_numbers(self) -> None:
        counts = self._table.counts
        self._set_walls(symbol for symbol in self._unclassified() if symbol in ("inf", "nan"))
        numbers = sorted(filter(NUMBER.fullmatch, self._unclassified()), key=float)
        if len(numbers) < len(self._unclassified()):
            return
        if numbers and float(numbers[0]) < 0:
            raise self._error_at(
                numbers[0],
                f"a negative cost, {numbers[0]},",
                f"if it marks a wall, pass --wall {numbers[0]}",
            )
        is_coded = (
            "0" in counts
            and "zero" not in self._options
            and "0" not in self._options.get("legend", {})
        )
        if is_coded:
            self._classify_codes(numbers)
        self._costs.update({symbol: float(symbol) for symbol in self._unclassified()})

    def _classify_codes(self, numbers: list[str]) -> None:
        """Numbers that include 0 are probably codes for wall, floor, start and goal."""
        counts = self._table.counts
        other = "255" if "255" in counts and "1" not in counts else "1"
        is_other_an_end = counts.get(other) == 1 and self._has_walls() and "0" in numbers
        base_codes = ["0"] if "-1" in self._costs or is_other_an_end else ["0", other]
        extras = [symbol for symbol in numbers if symbol not in base_codes]
        if self._look_like_ends(extras):
            self.starts, self.goals, extras = (
                self.starts or extras[:1],
                self.goals or extras[1:],
                [],
            )
        base_codes = [symbol for symbol in base_codes if symbol in numbers]

        if "0" in base_codes and self._has_walls():
            if "wall" not in self._options and (extras or other in base_codes):
                advice = "pass --floor 0 if it is floor, or --zero free"
                raise self._error_at("0", "a 0 among costs", advice)
            self._set_floor(["0"])
        elif not extras:
            self._classify_wall_and_floor(base_codes)
        if "0" in self._unclassified():
            raise self._error_at("0", "a 0 among costs", _ZERO_ADVICE)

    def _look_like_ends(self, symbols: list[str]) -> bool:
        """Whether two codes are rare enough to be a single start and a few exits."""
        counts = self._table.counts
        if (self.starts and self.goals) or symbols not in (["2", "3"], ["1", "2"]):
            return False
        return counts[symbols[0]] == 1 and counts[symbols[1]] <= max(sum(counts.values()) // 100, 4)

    def _classify_wall_and_floor(self, base_codes: list[str]) -> None:
        """Decide which of the one or two remaining codes is wall and which is floor."""
        if "0" in base_codes and not self._floors:
            walls = [
                code
                for code in base_codes
                if len(base_codes) == 2 and self._closes_the_border(code)
            ]
            if not walls and len(base_codes) == 2:
                raise self._source.error(
                    f"no closed border shows whether 0 or {base_codes[1]} is the wall; "
                    f"pass --wall {base_codes[1]} or --wall 0"
                )
            self._set_walls(walls)
            self._set_floor([code for code in base_codes if code not in walls])
        elif "floor" in self._options and not self._has_walls():
            self._set_walls(base_codes)
        else:
            self._set_floor([code for code in base_codes if code != "0"])

    def _closes_the_border(self, symbol: str) -> bool:
        """Whether `symbol` forms the table's border, and the interior looks like a maze.

        An open field with obstacles in the middle also has a uniform border, made of floor. It is
        recognised because that symbol fills most of the table or, taken as wall, disconnects the
        start from the goals.
        """
        table = self._table
        is_wall = table.codes == table.symbols.index(symbol)
        border = straight_border(is_wall)
        if border is None or is_wall[border.box].shape != is_wall.shape:
            return False
        ends = table.find(self.starts)[:1] + table.find(self.goals)
        gaps = [gap for gap in border.gaps if gap not in ends]
        if len(gaps) > 2 or (gaps and min(is_wall.shape) < 5):
            return False
        if symbol != "0":
            return True
        ends = ends if len(ends) > 1 else gaps
        if is_wall[1:-1, 1:-1].mean() > 0.7:
            return False
        if is_wall.size > _MAX_SEARCHED_CELLS:
            return True
        grid = Grid(~is_wall)
        if len(ends) > 1:
            return solve(grid, ends[0], goals=ends[1:], algorithm="bfs").found
        opens = np.argwhere(~is_wall)
        return 2 * len(distances(grid, opens[len(opens) // 2])) > len(opens)
