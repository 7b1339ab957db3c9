"""The builder that `load` uses for a `.wayout` file. It imports the reader only when it reads."""

from typing import TYPE_CHECKING, Any

from wayout._core.source import PathOrFile, Source
from wayout.formats.builder import GRID_OPTIONS, MazeBuilder, Options, as_source
from wayout.formats.saved import FORMAT, SUFFIX, is_saved_file
from wayout.grid.model import Grid

if TYPE_CHECKING:
    from wayout.formats.saved.grids import SavedBlueprint

_OPTIONS = (*(name for name in GRID_OPTIONS if name not in ("transform", "crs")), "max_cells")


class SavedMazeBuilder(MazeBuilder):
    """Other formats leave how to move to the caller. This one says, so it has its own `build`."""

    name = FORMAT
    suffixes = (SUFFIX,)

    def recognises(self, source: Source) -> bool:
        return is_saved_file(source)

    def read(self, source: Source, options: Options) -> "SavedBlueprint":
        from wayout.formats.saved.grids import read_blueprint
        from wayout.formats.saved.manifest import Manifest

        return read_blueprint(Manifest(source), options)

    def build(self, path: PathOrFile | Source, **options: Any) -> Grid:
        from wayout.formats.saved.grids import build_grid

        source = as_source(path)
        options = {name: value for name, value in options.items() if value is not None}
        for name in options:
            if name not in _OPTIONS:
                raise source.error(
                    f"the {FORMAT} format has no option {name!r}; it has {', '.join(_OPTIONS)}"
                )
        return build_grid(source, self.read(source, options), options)
