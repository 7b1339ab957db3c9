"""Builds a grid from the IntGrid layers of one level of an LDtk project.

The fields are those of LDtk's JSON documentation. The few that matter here are read directly,
since the typed parsers that are generated from its schema each fit one version of LDtk.
"""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._core.errors import brief
from wayout._core.source import Source
from wayout.formats.builder import (
    Blueprint,
    MapBlueprint,
    MazeBuilder,
    Options,
    check_size,
    legend_of,
)
from wayout.formats.documents import explaining_damage, parse_json
from wayout.formats.tiled import names
from wayout.formats.tiled.words import listed, words_of
from wayout.grid.moves import Cell
from wayout.grid.world import Frame

_Json = dict[str, Any]

_SIGNATURE = re.compile(r'"layerInstances"\s*:|"fileType"\s*:\s*"LDtk')
_PLAYER = re.compile(r"player|hero", re.IGNORECASE)


class LdtkMazeBuilder(MazeBuilder):
    """Reads a project (.ldtk) or a separate level (.ldtkl). Empty cells are the floor."""

    name = "ldtk"
    suffixes = (".ldtk", ".ldtkl")
    options = ("level", "layer", "wall", "legend")

    def recognises(self, source: Source) -> bool:
        return source.text[:4096].lstrip().startswith("{") and bool(_SIGNATURE.search(source.text))

    def read(self, source: Source, options: Options) -> Blueprint:
        with explaining_damage(source, "project", "LDtk"):
            return _read(source, options)


@dataclass
class _IntGrid:
    """An IntGrid layer. `identifiers` has each value that is defined, and its name or None."""

    name: str
    values: NDArray[np.int64]
    identifiers: dict[int, str | None]
    frame: Frame

    def used(self) -> list[int]:
        return [value for value in np.unique(self.values).tolist() if value]

    def value_of(self, word: str) -> int | None:
        """The value that a number or an identifier stands for in this layer."""
        if word.isdecimal():
            known = not self.identifiers or int(word) in (0, *self.identifiers)
            return int(word) if known else None
        found = self.identifiers.items()
        return next((value for value, name in found if (name or "").lower() == word.lower()), None)

    def describe(self, values: list[int]) -> str:
        words = (
            f"{value} ({name})" if (name := self.identifiers.get(value)) else str(value)
            for value in values[:20]
        )
        return ", ".join(words) + ", ..." * (len(values) > 20)

    def is_plainly_wall(self, value: int) -> bool:
        """Whether the value is named as a wall, or is the unnamed, only value of a wall layer."""
        if name := self.identifiers.get(value):
            return bool(names.WALLS.fullmatch(name))
        return bool(names.WALLS.fullmatch(self.name)) and self.used() == [value]


def _read(source: Source, options: Options) -> Blueprint:
    project = parse_json(source)
    name, level = _level(source, project, options.get("level"))
    if level["layerInstances"] is None:
        level = parse_json(source.companion(level["externalRelPath"]))
    instances = level["layerInstances"]
    layers = [
        _int_grid(source, options, project, instance)
        for instance in instances
        if instance["__type"] == "IntGrid"
    ]
    if not layers:
        raise source.error(f"the level {name!r} has no IntGrid layer; paint its walls on one")
    layers = _chosen(source, layers, [str(one) for one in listed(options.get("layer", []))])
    costs, description, warnings = _costs(source, options, layers)

    def open_cells(pattern: re.Pattern[str]) -> list[Cell]:
        rows, cols = costs.shape
        return [
            (row, col)
            for point in _entities(instances, pattern)
            for row, col in [layers[0].frame.cells_at(point).tolist()]
            if 0 <= row < rows and 0 <= col < cols and costs[row, col] < math.inf
        ]

    starts, goals = open_cells(names.START) or open_cells(_PLAYER), open_cells(names.GOAL)
    reading = f"level {name!r}, {description}"
    reading += ", start at its entity" * (len(starts) == 1) + ", goal at its entity" * bool(goals)
    start = starts[0] if len(starts) == 1 else None
    return MapBlueprint(
        costs, start, goals, reading=reading, warnings=warnings, pixel_frame=layers[0].frame
    )


def _level(source: Source, project: _Json, wanted: object) -> tuple[str, _Json]:
    """The level and its name, which is WORLD/LEVEL if the project has several worlds."""
    worlds = project.get("worlds") or []
    own = [project] if "layerInstances" in project else project.get("levels") or []
    levels = [(level["identifier"], level) for level in own] + [
        (f"{world['identifier']}/" * (len(worlds) > 1) + level["identifier"], level)
        for world in worlds
        for level in world["levels"]
    ]
    if not levels:
        raise source.error("the project has no levels")
    found = [
        (name, level)
        for name, level in levels
        if wanted is None or str(wanted) in (name, level["identifier"], level.get("iid"))
    ]
    if len(found) == 1:
        return found[0]
    problem = (
        f"{len(found)} levels could be meant" if found else f"there is no level {brief(wanted)}"
    )
    choices = [name for name, _ in found or levels]
    raise source.error(f"{problem}; pass --level with one of {brief(choices)}")


def _int_grid(source: Source, options: Options, project: _Json, instance: _Json) -> _IntGrid:
    name, rows, cols = instance["__identifier"], int(instance["__cHei"]), int(instance["__cWid"])
    check_size(source, options, rows, cols)
    if "intGridCsv" in instance:
        values = np.array(instance["intGridCsv"], np.int64)
    else:  # Before LDtk 0.8, only painted cells were listed, and their values counted from 0.
        values = np.zeros(rows * cols, np.int64)
        for cell in instance["intGrid"]:
            values[cell["coordId"]] = cell["v"] + 1
    if values.size != rows * cols or min(rows, cols) < 1:
        raise source.error(
            f"the layer {name!r} does not have {rows}x{cols} values; the file is damaged"
        )
    identifiers = {
        int(entry.get("value", index + 1)): entry.get("identifier")
        for definition in project.get("defs", {}).get("layers", [])
        if definition["identifier"] == name
        for index, entry in enumerate(definition.get("intGridValues", []))
    }
    return _IntGrid(name, values.reshape(rows, cols), identifiers, _frame(instance))


def _frame(instance: _Json) -> Frame:
    """In pixels from the top left of the level, as the positions of entities are."""
    size = float(instance["__gridSize"])
    if not 0 < size < math.inf:
        raise ValueError(f"a layer's grid size is {size:g}")
    x, y = (float(instance.get(f"__pxTotalOffset{axis}", 0)) for axis in "XY")
    return Frame(size, 0, x, 0, size, y)


def _chosen(source: Source, layers: list[_IntGrid], given: list[str]) -> list[_IntGrid]:
    """The layers given, or the only painted one, or the only painted one that is named as walls."""
    known = [layer.name for layer in layers]
    if not given:
        painted = [layer for layer in layers if layer.values.any()] or layers[:1]
        named = [
            layer
            for layer in painted
            if names.WALLS.fullmatch(layer.name) or any(map(layer.is_plainly_wall, layer.used()))
        ]
        if len(candidates := named or painted) == 1:
            return candidates
        raise source.error(
            "several IntGrid layers could be the walls; pass --layer with one or more of "
            + brief([layer.name for layer in candidates])
        )
    for name in given:
        if name not in known:
            raise source.error(
                f"there is no IntGrid layer {brief(name)}; give --layer one of {brief(known)}"
            )
    chosen = [layer for layer in layers if layer.name in given]
    if len({(layer.frame, layer.values.shape) for layer in chosen}) > 1:
        raise source.error(
            f"the layers {brief(given)} differ in grid size or offset; give --layer only one"
        )
    return chosen


def _legend(options: Options) -> dict[str, float]:
    """The cost of each value or identifier that `legend` and `wall` name."""
    legend = legend_of(options, "IntGrid values", example="mud")
    walls = dict.fromkeys(words_of(options.get("wall", [])), math.inf)
    return {str(word): float(cost) for word, cost in legend.items()} | walls


def _costs(
    source: Source, options: Options, layers: list[_IntGrid]
) -> tuple[NDArray[np.float64], str, list[str]]:
    """The costs, their description, and warnings. A wall on any layer blocks."""
    legend = _legend(options)
    for word in legend:
        if all(layer.value_of(word) is None for layer in layers):
            known = "; ".join(
                f"{layer.name!r} has {layer.describe(list(layer.identifiers) or layer.used())}"
                for layer in layers
            )
            raise source.error(
                f"there is no IntGrid value {brief(word)} ({known}); "
                "correct --wall or --legend, or choose another --layer"
            )
    tables = [
        {
            value: cost
            for word, cost in legend.items()
            if (value := layer.value_of(word)) is not None
        }
        for layer in layers
    ]
    costs = np.full(layers[0].values.shape, tables[0].pop(0, 1.0))
    is_wall = np.zeros(costs.shape, bool)
    descriptions, warnings = [], []
    for layer, table in zip(layers[::-1], tables[::-1], strict=True):  # LDtk lists the top first.
        rest = [value for value in layer.used() if value not in table]
        unclear = [value for value in rest if not layer.is_plainly_wall(value)]
        if "wall" in options:
            table |= dict.fromkeys(rest, 1.0)
        elif unclear and ("legend" in options or not options.get("layer")):
            raise source.error(
                f"nothing says whether the values {layer.describe(unclear)} of the layer "
                f"{layer.name!r} block; pass --wall with all that do (0 is an empty cell), "
                f"or --legend with their costs, such as {unclear[0]}=1"
            )
        elif unclear and len(rest) > 1:
            warnings.append(
                f"every value of {layer.name!r} is a wall: {layer.describe(rest)}; "
                "if only some block, name them with --wall"
            )
        table = {value: table.get(value, math.inf) for value in layer.used()}
        for value, cost in table.items():
            costs[layer.values == value] = cost
        walls = [value for value, cost in table.items() if cost == math.inf]
        is_wall |= np.isin(layer.values, walls)
        descriptions.append(f"layer {layer.name!r} with walls {layer.describe(walls) or 'none'}")
    costs[is_wall] = math.inf
    if legend.get("0") == math.inf:
        descriptions.append("empty cells are walls")
    return (
        costs,
        ", ".join(descriptions) + ", costs by the legend" * ("legend" in options),
        warnings,
    )


def _entities(instances: list[_Json], pattern: re.Pattern[str]) -> list[NDArray[np.float64]]:
    """The pixel at the middle of the cell of each entity whose identifier matches."""
    return [
        _frame(instance).centres(entity["__grid"][::-1])
        for instance in instances
        for entity in instance.get("entityInstances") or []
        if pattern.fullmatch(entity["__identifier"])
    ]
