"""Excel workbooks. A sheet is read as its CSV would be, and its fills and borders as walls."""

import io
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from wayout._core.errors import LimitError, brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MazeBuilder, Options, check_size, only_start, skipping
from wayout.formats.documents import explaining_damage
from wayout.formats.drawn.symbols import end_symbols
from wayout.formats.drawn.text import TextFileMazeBuilder
from wayout.formats.wall_lists import thin_blueprint
from wayout.grid.moves import Cell

MOST_UNPACKED_BYTES = 1 << 27
MOST_CELLS = 1 << 22  # openpyxl makes an object of each.

FILL = "fill"  # As `wall` or `floor`, this names the cells that have a colour.
_DARKEST_FLOOR = 96
_THEME_GREYS = {0: 255, 1: 0}  # The first two colours of a theme are its background and its text.


class WorkbookMazeBuilder(MazeBuilder):
    """Reads one sheet of an `.xlsx` file. A formula counts as its saved value."""

    name = "xlsx"
    suffixes = (".xlsx", ".xlsm")
    options = (*TextFileMazeBuilder.options, "sheet", "skip")

    def recognises(self, source: Source) -> bool:
        return source.data.startswith(b"PK\3\4") and b"xl/workbook" in source.data

    def read(self, source: Source, options: Options) -> Blueprint:
        with explaining_damage(source, "workbook", "Excel"):  # openpyxl reads styles on demand.
            return self._read_sheet(source, options, _sheet(source, options))

    def _read_sheet(self, source: Source, options: Options, sheet: Any) -> Blueprint:
        check_size(source, options, sheet.max_row, sheet.max_column)
        if sheet.max_row * sheet.max_column > MOST_CELLS:
            raise LimitError(
                f"{source.name}: it is past the limit of {MOST_CELLS:,} cells; save it as CSV"
            )
        cells: dict[Cell, Any] = {
            (cell.row, cell.column): cell for row in sheet.iter_rows() for cell in row
        }
        for merged in sheet.merged_cells.ranges:
            first = cells[merged.min_row, merged.min_col]
            if first.value is None or len(str(first.value)) == 1 or first.data_type == "n":
                cells |= dict.fromkeys(merged.cells, first)
        symbols = _symbols_of(source, options, cells)
        blueprint = _by_borders(source, options, cells, symbols) or _as_text(
            source, options, symbols
        )
        blueprint.reading = f"the sheet {sheet.title!r}, {blueprint.reading}"
        return blueprint


def _sheet(source: Source, options: Options) -> Any:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(source.data)).filelist)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            is_small = unpacked <= MOST_UNPACKED_BYTES
            book = is_small and openpyxl.load_workbook(io.BytesIO(source.data), data_only=True)
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise source.error(f"the workbook is damaged or cut off ({str(error)[:80]})") from None
    if not book:
        raise LimitError(
            f"{source.name}: it unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes; "
            "save the sheet as CSV"
        )
    used = {each.title: each for each in book.worksheets if each.max_row * each.max_column > 1}
    name = options.get("sheet", next(iter(used)) if len(used) == 1 else None)
    if not used:
        raise source.error("the workbook is empty")
    if not isinstance(name, str) or name not in used:
        problem = "it has several sheets" if name is None else f"it has no sheet {brief(name)}"
        raise source.error(f"{problem}; pass --sheet with one of {brief(list(used))}")
    return used[name]


def _text_of(cell: Any) -> str:
    return "" if cell.value is None else " ".join(str(cell.value).replace(";", " ").split())


def _symbols_of(source: Source, options: Options, cells: dict[Cell, Any]) -> dict[Cell, str]:
    """Each cell's value as text, or "#" where its fill is a wall. It asks if a fill may be one."""
    symbols = {place: _text_of(cell) for place, cell in cells.items()}
    for place, cell in cells.items():
        is_filled = getattr(cell.fill, "fill_type", None) == "solid"
        if not is_filled or (symbols[place] and cell.data_type != "n"):
            continue
        grey = _grey_of(cell.fill.fgColor)
        is_dark = grey is not None and grey < _DARKEST_FLOOR
        if grey == 255 or (options.get("floor") == FILL and (symbols[place] or not is_dark)):
            symbols[place] = symbols[place] or "." * (grey != 255)
        elif options.get("wall") == FILL or (is_dark and not symbols[place]):
            symbols[place] = "#"
        elif is_dark or not symbols[place]:
            raise source.error(
                f"{cell.coordinate} has a fill that may be a wall; "
                f"pass --wall {FILL} or --floor {FILL}"
            )
    return symbols


def _grey_of(colour: Any) -> float | None:
    """The colour's brightest channel, or None for a colour of the theme that is not grey."""
    from openpyxl.styles.colors import COLOR_INDEX

    with suppress(LookupError):
        if colour.type == "theme":
            grey = _THEME_GREYS[colour.theme]
            return float(grey + colour.tint * (grey if colour.tint < 0 else 255 - grey))
        channels = bytes.fromhex(
            COLOR_INDEX[colour.indexed] if colour.type == "indexed" else colour.rgb
        )
        return (
            max(channels[-3:])
            if max(channels[-3:]) < _DARKEST_FLOOR or min(channels[-3:]) == 255
            else None
        )
    return None


def _as_text(source: Source, options: Options, symbols: dict[Cell, str]) -> Blueprint:
    options = {"decimal": "point"} | {
        key: value for key, value in options.items() if str(value) != FILL
    }
    places = [place for place, symbol in symbols.items() if symbol]
    if not places:
        raise source.error("the sheet is empty")
    (top, left), (bottom, right) = np.min(places, axis=0), np.max(places, axis=0)
    lines = [""] * (top - 1) + [  # So a line's number in an error is the row's.
        ";".join(symbols[row, col] for col in range(left, right + 1))
        for row in range(top, bottom + 1)
    ]
    text = Source("\n".join(lines).encode(errors="replace"), source.name, "utf-8")
    return TextFileMazeBuilder().read(skipping(text, options.get("skip", 0)), options)


def _by_borders(
    source: Source, options: Options, cells: dict[Cell, Any], symbols: dict[Cell, str]
) -> Blueprint | None:
    """The maze that the cells' borders draw, if the cells inside hold only ends and walls."""
    edges: dict[str, set[Cell]] = {"horizontal": set(), "vertical": set()}
    for (row, col), cell in cells.items():
        for side, kind, place in (
            ("top", "horizontal", (row, col)),
            ("bottom", "horizontal", (row + 1, col)),
            ("left", "vertical", (row, col)),
            ("right", "vertical", (row, col + 1)),
        ):
            if cell.has_style and getattr(getattr(cell.border, side), "style", None):
                edges[kind].add(place)
    if not all(edges.values()):
        return None
    top, bottom = min(edges["horizontal"])[0], max(edges["horizontal"])[0]
    left, right = (pick(col for _, col in edges["vertical"]) for pick in (min, max))
    marks = {
        (row - top, col - left): symbol
        for (row, col), symbol in symbols.items()
        if symbol not in ("", ".") and top <= row < bottom and left <= col < right
    }
    solid = [cell for cell, symbol in marks.items() if symbol == "#"]
    marks = {cell: symbol for cell, symbol in marks.items() if symbol != "#"}
    start_symbols, goal_symbols = end_symbols(options, Counter(marks.values()))
    if top == bottom or left == right or set(marks.values()) - {*start_symbols, *goal_symbols}:
        return None
    horizontal, vertical = (
        np.array([[(r, c) in edges[kind] for c in range(left, east)] for r in range(top, south)])
        for kind, south, east in (
            ("horizontal", bottom + 1, right),
            ("vertical", bottom, right + 1),
        )
    )
    if horizontal.all() and vertical.all():  # The sheet is only ruled.
        return None
    if solid and not (horizontal[1:-1].any() or vertical[:, 1:-1].any()):  # It is only framed.
        return None
    blueprint = thin_blueprint(horizontal, vertical, gaps_are_ends=not marks)
    for cell in solid:
        blueprint.costs[cell] = 0
    if marks:
        starts = [cell for cell, symbol in marks.items() if symbol in start_symbols]
        blueprint.start = only_start(source, options, starts, "".join(start_symbols[:1]))
        blueprint.goals = [cell for cell, symbol in marks.items() if symbol in goal_symbols]
    return blueprint
