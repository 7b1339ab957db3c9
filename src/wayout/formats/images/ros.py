"""A ROS map: a YAML file that names an image, read by the rules of `map_server`."""

import math
import re
from typing import Any

import numpy as np

from wayout._core.errors import LimitError, brief
from wayout._core.source import Source
from wayout.formats.builder import Blueprint, MapBlueprint, MazeBuilder, Options, choice
from wayout.formats.images.pixels import read_pixels
from wayout.grid.world import Frame

MAX_YAML_BYTES = 1 << 16
UNKNOWN_GREY = 205
MAX_COST = 10  # In scale mode, the cost of a cell at the occupied threshold.

_MODES = ("trinary", "scale", "raw")
_MAX_DEPTH = 8


class RosMazeBuilder(MazeBuilder):
    """Reads a map's YAML and its image. Unknown cells are walls, unless `unknown="free"`."""

    name = "ros"
    suffixes = (".yaml", ".yml")
    options = ("unknown",)

    def recognises(self, source: Source) -> bool:
        head = source.text[:4096]
        return all(
            re.search(rf"(?m)(^|[{{,])\s*\"?{key}\"?\s*:", head) for key in ("image", "resolution")
        )

    def read(self, source: Source, options: Options) -> Blueprint:
        unknown_is_free = choice(options, "unknown", "wall", "free") == "free"
        settings = _settings(source)

        def number(key: str, value: Any) -> float:
            try:
                if math.isfinite(
                    found := float({"true": 1, "false": 0}.get(str(value).lower(), value))
                ):
                    return found
            except (TypeError, ValueError):
                pass
            raise source.error(
                f"{key} must be a number, not {brief(value)}", source.line_of(f"{key}:")
            )

        resolution, occupied, free = (
            number(key, settings[key]) for key in ("resolution", "occupied_thresh", "free_thresh")
        )
        origin, mode = settings["origin"], str(settings.get("mode", "trinary")).lower()
        for key, is_valid, requirement in (
            ("origin", isinstance(origin, list) and len(origin) == 3, "be [x, y, yaw]"),
            ("mode", mode in _MODES, f"be one of {', '.join(_MODES)}"),
            ("resolution", resolution > 0, "be above 0"),
            (
                "free_thresh",
                0 <= free <= occupied <= 1,
                "lie between 0 and occupied_thresh, and that below 1",
            ),
        ):
            if not is_valid:
                raise source.error(f"{key} must {requirement}", source.line_of(f"{key}:"))
        x, y, yaw = (number("origin", value) for value in origin)
        negate = bool(number("negate", settings.get("negate", 0)))

        pixels, _ = read_pixels(source.companion(str(settings["image"])), options)
        # Compute a lookup table over the 766 possible sums of red, green and blue.
        sums, value = pixels[..., :3].sum(axis=2, dtype=np.uint16), np.arange(766) / 3
        occupancy = value / 100 if mode == "raw" else value / 255 if negate else (255 - value) / 255
        is_unknown = (
            value > 100
            if mode == "raw"
            else (occupancy >= free) & (occupancy <= occupied) & (mode == "trinary")
        )
        graded = 1 + (MAX_COST - 1) * np.clip((occupancy - free) / max(occupied - free, 1e-9), 0, 1)
        cost_of = np.where(
            is_unknown, float(unknown_is_free), np.where(occupancy > occupied, 0, graded)
        )
        cost_of = np.where(cost_of == 0, np.inf, cost_of).astype(np.float32)
        costs = cost_of[sums]
        if mode == "scale":
            costs[pixels[..., 3] < 255] = 1 if unknown_is_free else np.inf

        reading = (
            f"{mode}, {resolution:g} m a cell, unknown is {'free' if unknown_is_free else 'a wall'}"
        )
        frame = Frame.from_lower_left(x, y, resolution, resolution, yaw, len(costs))
        blueprint = MapBlueprint(costs, reading=reading, frame=frame, picture=pixels[..., :3])
        if (
            mode != "raw"
            and occupancy[3 * UNKNOWN_GREY] < free
            and (sums == 3 * UNKNOWN_GREY).any()
        ):
            blueprint.warnings = [
                f"free_thresh {free:g} turns the grey {UNKNOWN_GREY}, "
                "which usually means unknown, into free space; 0.196 would keep it unknown"
            ]
        return blueprint


def _settings(source: Source) -> dict[str, Any]:
    """Parse the YAML into strings, lists and dicts. Aliases and tags are rejected as unsafe."""
    import yaml

    if len(source.data) > MAX_YAML_BYTES:
        raise LimitError(
            f"{source.name}: a map's YAML is a few lines, "
            f"and this is past the limit of {MAX_YAML_BYTES:,} bytes"
        )
    text, depth = source.text.replace("\t", " "), 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                event, yaml.CollectionEndEvent
            )
            if getattr(event, "anchor", None) or getattr(event, "tag", None) or depth > _MAX_DEPTH:
                line = event.start_mark.line + 1 if event.start_mark else None
                raise source.error(
                    "YAML aliases, tags and deep nesting are refused; write plain values", line
                )
        settings = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, problem = (
            getattr(error, "problem_mark", None),
            getattr(error, "problem", "a bad character"),
        )
        raise source.error(f"this is not valid YAML ({problem})", mark and mark.line + 1) from None
    for key in ("image", "resolution", "origin", "occupied_thresh", "free_thresh"):
        if not (isinstance(settings, dict) and key in settings):
            raise source.error(
                f"a ROS map needs the key {key!r}; the file is damaged or cut off",
                text.rstrip().count("\n") + 1,
            )
    return dict(settings)
