"""Cost surfaces from a GIS: Esri ASCII grids, and GeoTIFF through the `geo` extra."""

from wayout.formats.rasters.esri import EsriMazeBuilder
from wayout.formats.rasters.geotiff import GeoTiffMazeBuilder

__all__ = ["EsriMazeBuilder", "GeoTiffMazeBuilder"]
