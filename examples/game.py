"""A dungeon with a door, guards, a portal, an ogre and a rat. It writes game.png."""

from pathlib import Path

import wayout

level = wayout.load(Path(__file__).parent / "maps/dungeon.txt")
hero, door = level.start, (6, 4)
print("on foot:", wayout.solve(level).path.directions())

guards = [(3, 9), (4, 9)]
shot = wayout.solve(level, hero, (3, 15), avoid=guards, within=3)
print("round the guards, to within bowshot:", shot.path.directions())

level[door] = 0
level.link((4, 11), (8, 25), cost=2, both_ways=False)
way = wayout.solve(level)
print("with the door shut and a portal open:", way.path.directions())
wayout.save_route(level, way, "game.png")

ogre = wayout.solve(level.for_agent(2), (8, 11), hero)
print("an ogre of 2x2 reaches the hero in", ogre.steps, "steps")

scent = wayout.distances(level, hero, reverse=True)
print("a wolf at (3, 11) chases to", scent.next_step((3, 11)))
print("a rat there flees to", scent.fleeing().next_step((3, 11)))
print("the hero can reach", len(wayout.distances(level, hero, max_cost=4)), "cells this turn")
