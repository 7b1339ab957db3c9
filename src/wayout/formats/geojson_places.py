"""Places from GeoJSON: points, and on a grid also the cells that lines and polygons cover."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayout._core.column_names import find_name
from wayout._core.errors import InputError, brief
from wayout._core.gdal import import_rasterio, parse_crs
from wayout._core.source import Source
from wayout.formats.documents import explaining_damage
from wayout.grid import access
from wayout.grid.coordinate_systems import WGS84, system_named
from wayout.grid.model import Grid
from wayout.grid.moves import Cell

_NAME = "name|label|title", r"\w*name", r"\w*id|code"
_LOOKS_LIKE = re.compile(r'\s*\{.*?"(features|geometry|coordinates)"\s*:', re.DOTALL)


class Feature(NamedTuple):
    """Its geometry is in the map's own units."""

    number: int
    name: str | None
    geometry: dict[str, Any]

    def points(self) -> NDArray[np.float64] | None:
        """A row of x and y for each point, or None if it is a line or a polygon."""
        if self.geometry["type"] not in ("Point", "MultiPoint"):
            return None
        return np.atleast_2d(np.array(self.geometry["coordinates"], float))[:, :2]


def is_geojson(source: Source) -> bool:
    return bool(_LOOKS_LIKE.match(source.text[:10_000]))


def read_features(source: Source, crs: str, is_in_degrees: bool) -> list[Feature]:
    """`crs` is the map's system. If it has none, the file is taken to be in the map's units."""
    with explaining_damage(source, "GeoJSON file", "GIS"):
        document = json.loads(source.text)
        # RFC 7946 allows only longitude and latitude, but QGIS still names any other system.
        named = (document.get("crs") or {}).get("properties", {}).get("name", WGS84)
        own, is_geographic = system_named(re.sub(r"urn:ogc:def:crs:(\w+):[\d.]*:", r"\1:", named))
        features = []
        for number, item in enumerate(document.get("features", [document]), 1):
            geometry, properties = item.get("geometry", item), item.get("properties") or {}
            if not geometry or "coordinates" not in geometry:
                raise source.error(f"feature {number} has no point, line or polygon; remove it")
            if crs and crs != own and not (is_in_degrees and is_geographic):
                geometry = _projected(source, number, geometry, own, crs)
            at = find_name(list(properties), *_NAME)
            name = item.get("id") if at is None else list(properties.values())[at]
            features.append(Feature(number, None if name is None else str(name), geometry))
            features[-1].points()
    if not features:
        raise source.error("there are no features; add a point")
    return features


def _projected(source: Source, number: int, geometry: Any, own: str, crs: str) -> Any:
    rasterio = import_rasterio(f"{source.name}: turning longitude and latitude into map units")
    systems = parse_crs(rasterio, own), parse_crs(rasterio, crs)
    try:
        with rasterio.Env():
            return rasterio.warp.transform_geom(*systems, geometry)
    except Exception as error:  # GDAL's own errors have no public class.
        raise source.error(
            f"feature {number} cannot be put on the map ({brief(str(error))}); "
            "GeoJSON is in longitude and latitude, unless it names another system"
        ) from None


def cells_in_file(source: Source, grid: Grid) -> Iterator[Cell]:
    """Each point's cell, and the open cells that each line or polygon touches."""
    frame = access.info_of(grid).any_frame()
    for feature in read_features(source, frame.crs, frame.is_in_degrees):
        try:
            points = feature.points()
            cells = _covered(feature, grid) if points is None else [*map(grid.to_cell, points)]
        except InputError as error:
            raise source.error(f"feature {feature.number}: {error}") from None
        yield from cells


def _covered(feature: Feature, grid: Grid) -> list[Cell]:
    if access.lattice_of(grid).layout:
        raise InputError("a line or a polygon needs a map of square cells; use points")
    rasterio = import_rasterio("a line or a polygon as a place")
    from rasterio.features import geometry_mask

    transform = rasterio.Affine(*access.info_of(grid).any_frame()[:6])
    try:
        mask = geometry_mask([feature.geometry], grid.shape, transform, True, invert=True)
    except (ValueError, TypeError, rasterio.errors.RasterioError):
        raise InputError("this is no valid line or polygon; mend it") from None
    if not (cells := np.argwhere(mask & np.isfinite(grid.costs)).tolist()):
        raise InputError("it covers no open cell of the map; move it or remove it")
    return list(map(tuple, cells))
