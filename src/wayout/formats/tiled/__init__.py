"""Maps from the Tiled editor.

The files are parsed here because no parser on PyPI does enough. PyTMX reads no JSON maps, infinite
maps or zstd. pytiled-parser reads those, but it opens tilesets and templates by path, which an
upload must not do, and it decompresses layers without a limit. Neither works out which cells an
object covers, and that is most of this package.
"""
