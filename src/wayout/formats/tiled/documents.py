"""Parses a map, tileset or template, in XML or JSON, into the structure of Tiled's JSON format."""

import json
import re
from typing import Any
from xml.etree import ElementTree

from wayout._core.source import Source
from wayout.formats.documents import parse_json, parse_xml

Document = dict[str, Any]

_LAYER_TAGS = ("layer", "objectgroup", "group")
_FIRST_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(\w[^>]*)", re.DOTALL)
_TILED_TAG = re.compile(r"(map|tileset)\s.*\b(tilewidth|orientation)\s*=", re.DOTALL)
_TILED_JSON = re.compile(r'"(tiledversion|firstgid)"\s*:|"type"\s*:\s*"(tilelayer|objectgroup)"')


def is_tiled(text: str) -> bool:
    """Whether this is a Tiled map or tileset, even one that is cut off."""
    head = text[:65536].lstrip()
    if head.startswith("<"):
        root = next((tag[1] for tag in _FIRST_TAG.finditer(head) if tag[1]), "")
        return bool(_TILED_TAG.match(root)) or (root.split()[:1] == ["map"] and "<layer " in text)
    if "{" not in head or '"layerInstances"' in text:
        return False
    if _TILED_JSON.search(text):
        return True
    try:
        # A script may write only the keys that it needs.
        document = json.loads(text) if '"layers"' in text else {}
        return "width" in document and any(
            {"width", "data"} <= layer.keys() for layer in document["layers"]
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return False


def properties_of(document: Document) -> Document:
    """The custom properties by name. JSON from before Tiled 1.2 has them in that form already."""
    found = document.get("properties") or {}
    return found if isinstance(found, dict) else {one["name"]: one.get("value") for one in found}


def class_of(document: Document) -> str:
    """The class of a tile or an object. Only Tiled 1.9 stores it under that name."""
    return str(document.get("class") or document.get("type") or "")


def point_of(document: Document, x: str = "x", y: str = "y") -> complex:
    """Two fields as x + iy. Tiled leaves out a field that is 0."""
    return complex(float(document.get(x, 0)), float(document.get(y, 0)))


def read_document(source: Source) -> Document:
    text = source.text.lstrip()
    skipped = source.text.count("\n", 0, len(source.text) - len(text))
    if not text.startswith("<"):
        return dict(parse_json(source))
    try:
        return _element(parse_xml(source, entity_advice="Tiled writes none"))
    except ElementTree.ParseError as error:
        reason = str(error).partition(":")[0]
        raise source.error(
            f"this is not valid XML ({reason}); it is damaged or cut off",
            error.position[0] + skipped,
        ) from None


def _element(element: ElementTree.Element) -> Document:
    document: Document = dict(element.attrib)
    document["properties"] = {
        one.get("name", ""): one.get("value", one.text)
        for group in element.findall("properties")
        for one in group
    }
    for child in element:
        if child.tag in ("tileset", "tile", "object"):
            document.setdefault(f"{child.tag}s", []).append(_element(child))
        elif child.tag in ("ellipse", "capsule", "point", "text"):
            document[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.attrib["points"].split())
            document[child.tag] = [{"x": x, "y": y} for x, y in pairs]
        elif child.tag in ("tileoffset", "grid"):
            document[child.tag] = child.attrib
        elif child.tag == "image":
            document |= {f"image{key}": value for key, value in child.attrib.items()}
        elif child.tag == "objectgroup" and element.tag == "tile":
            document["objectgroup"] = _element(child)
        elif child.tag == "data":
            document |= child.attrib | {"data": _tiles(child)}
            if chunks := child.findall("chunk"):
                document["chunks"] = [chunk.attrib | {"data": _tiles(chunk)} for chunk in chunks]
    if element.tag in ("map", "group"):
        document["layers"] = [_element(child) for child in element if child.tag in _LAYER_TAGS]
    elif element.tag == "objectgroup":
        document.setdefault("objects", [])
    elif element.tag == "template":
        document["object"] = document["objects"][0]
        document["tileset"] = document.get("tilesets", [None])[0]
    return document


def _tiles(element: ElementTree.Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""
