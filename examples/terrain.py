"""A walk over hills and rough ground, its corridor, and the land that is nearest each end.

It writes route.geojson, terrain.png, corridor.asc and nearest.asc.
"""

from pathlib import Path

import numpy as np

import wayout

METRES_AN_HOUR = 5037  # Tobler's walking speed on the level.

maps = Path(__file__).parent / "maps"
land = wayout.load(maps / "valley.asc", elevation=maps / "heights.asc", moves=16, edge_cost="mean")
farm, mill = land.to_cell((500_200, 5_101_500)), land.to_cell((502_550, 5_100_300))

route, from_farm = wayout.solve(land, farm, mill), wayout.distances(land, farm)
print(f"the route costs {route.cost:.0f}, which is {route.cost / METRES_AN_HOUR:.1f} hours")
wayout.save_route(land, route, "route.geojson")
wayout.save_surface(from_farm, "terrain.png", route=route)

corridor = np.asarray(from_farm) + np.asarray(wayout.distances(land, mill, reverse=True))
print(np.count_nonzero(corridor <= 1.05 * route.cost), "cells are on a route within 5% of it")
wayout.save_surface(corridor, "corridor.asc", like=land)

service = wayout.distances(land, starts=[farm, mill])
wayout.save_surface(service.nearest(), "nearest.asc", like=land)
