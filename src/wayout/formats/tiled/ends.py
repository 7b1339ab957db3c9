"""Finds the objects that are a map's start and goals."""

from wayout.formats.tiled import names
from wayout.formats.tiled.objects import MapObject


def starts_among(objects: list[MapObject]) -> list[MapObject]:
    """A name outranks a class, since enemies are often of the class `spawn` too."""
    by_name = [obj for obj in objects if names.START.fullmatch(obj.name)]
    return by_name or [obj for obj in objects if names.START.fullmatch(obj.class_name)]


def goals_among(objects: list[MapObject]) -> list[MapObject]:
    return [obj for obj in objects if any(map(names.GOAL.fullmatch, (obj.name, obj.class_name)))]


def is_end(obj: MapObject) -> bool:
    return bool(starts_among([obj]) or goals_among([obj]))
