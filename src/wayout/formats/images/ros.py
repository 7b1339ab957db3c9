"""A ROS map: a YAML file that names an image, read by the rules of Nav2's `map_server`."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
_TRUE, _FALSE = ("true", "yes", "y", "on"), ("false", "no", "n", "off")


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
                if math.isfinite(found := float(value)):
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
        flag = str(settings.get("negate", 0)).lower()
        negate = flag in _TRUE or (flag not in _FALSE and bool(number("negate", flag)))

        image = source.companion(str(settings["image"]))
        pixels, _ = read_pixels(image, options, upright=False)
        greys, unknown_cost = _greys(pixels), 1 if unknown_is_free else np.inf
        cost_of = _cost_of_each_grey(mode, negate, free, occupied)
        frees_unknown_grey = mode != "raw" and cost_of[UNKNOWN_GREY] == 1
        cost_of[np.isnan(cost_of)] = unknown_cost
        costs, is_opaque = cost_of[greys], pixels[..., 3] == 255
        costs[~is_opaque] = unknown_cost

        reading = (
            f"{mode}, {resolution:g} m a cell, unknown is {'free' if unknown_is_free else 'a wall'}"
        )
        frame = Frame.from_lower_left(x, y, resolution, resolution, yaw, len(costs))
        blueprint = MapBlueprint(costs, reading=reading, frame=frame, picture=pixels[..., :3])
        if frees_unknown_grey and (is_opaque & (greys == UNKNOWN_GREY)).any():
            blueprint.warnings = [
                f"free_thresh {free:g} turns the grey {UNKNOWN_GREY}, "
                "which usually means unknown, into free space; 0.196 would keep it unknown"
            ]
        return blueprint


def _greys(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each pixel's luma (Rec. 601), which is how Nav2 turns a colour into grey."""
    from PIL import Image

    return np.asarray(Image.fromarray(pixels).convert("L"))


def _cost_of_each_grey(mode: str, negate: bool, free: float, occupied: float) -> NDArray[Any]:
    """A table of 256 costs, with NaN for unknown. Both thresholds are inclusive, and free wins.

    Nav2 compares in single precision, which decides a grey that lies on a threshold.
    """
    grey = np.arange(256, dtype=np.float32)
    occupancy = grey / 100 if mode == "raw" else grey / 255 if negate else 1 - grey / 255
    share = (occupancy - free) / max(occupied - free, 1e-9)
    costs = np.full_like(grey, np.nan) if mode == "trinary" else 1 + (MAX_COST - 1) * share
    costs[occupancy >= np.float32(occupied)] = np.inf
    costs[occupancy <= np.float32(free)] = 1
    if mode == "raw":
        costs[grey > 100] = np.nan
    return costs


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
        settings, tree = yaml.load(text, yaml.BaseLoader), yaml.compose(text, yaml.BaseLoader)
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
    # Of a repeated key, Nav2 takes the first value and most other readers the last.
    for name, value in tree.value if tree else ():
        if isinstance(value, yaml.ScalarNode) and value.value != settings[name.value]:
            raise source.error(f"{name.value} is given twice; keep one", name.start_mark.line + 1)
    return dict(settings)
