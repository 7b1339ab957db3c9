"""Parses a Tiled map or tileset, in XML or JSON, into the structure of Tiled's JSON format."""

import json
from typing import Any
from xml.etree import ElementTree

from wayout._core.source import Source

Document = dict[str, Any]

_LAYER_TAGS = ("layer", "objectgroup", "group")


def read_document(source: Source) -> Document:
    text = source.text.lstrip()
    skipped = source.text.count("\n", 0, len(source.text) - len(text))
    if not text.startswith("<"):
        try:
            return dict(json.loads(source.text))
        except json.JSONDecodeError as error:
            raise source.error(
                f"this is not valid JSON ({error.msg}); it is damaged or cut off", error.lineno
            ) from None
    if "<!ENTITY" in text:
        raise source.error(
            "XML entities are refused; Tiled writes none", source.line_of("<!ENTITY")
        )
    try:
        return _element(ElementTree.fromstring(text))
    except ElementTree.ParseError as error:
        reason = str(error).partition(":")[0]
        raise source.error(
            f"this is not valid XML ({reason}); it is damaged or cut off",
            error.position[0] + skipped,
        ) from None


def _element(element: ElementTree.Element) -> Document:
    document: Document = dict(element.attrib)
    document["properties"] = [
        {"name": one.get("name"), "value": one.get("value", one.text)}
        for one in element.findall("properties/property")
    ]
    for key, tag in (("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object")):
        document[key] = [_element(child) for child in element.findall(tag)]
    document["layers"] = [_element(child) for child in element if child.tag in _LAYER_TAGS]
    if (data := element.find("data")) is not None:
        document |= data.attrib | {"data": _tiles(data)}
        if chunks := data.findall("chunk"):
            document["chunks"] = [chunk.attrib | {"data": _tiles(chunk)} for chunk in chunks]
    return document


def _tiles(element: ElementTree.Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""
