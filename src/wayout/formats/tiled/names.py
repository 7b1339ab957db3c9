"""The names that level designers give to walls and ends."""

import re

_WALL = (
    r"(is_?)?(collides?|collidable|colliders?|collisions?|solids?|block(ed|ing|s)?|walls?"
    r"|obstacles?|impassable|unwalkable)"
)

BLOCKING = re.compile(_WALL, re.IGNORECASE)
PASSING = re.compile(r"(is_?)?(walkable|passable)", re.IGNORECASE)
# A layer or a class, such as "Walls", "Collision Layer 2" or "collision-line".
WALLS = re.compile(
    rf"{_WALL}([ _-]?(layer|map|tiles?|objects?|shapes?|lines?|box(es)?))?[ _-]?\d*", re.IGNORECASE
)
START = re.compile(r"(player[ _]?)?(start|spawn)([ _]?point)?", re.IGNORECASE)
GOAL = re.compile(r"goal|exit|finish|end", re.IGNORECASE)
