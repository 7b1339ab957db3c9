"""A least-cost route past ridges and a lake. It writes cost.asc, route.geojson and terrain.png."""

from pathlib import Path

import wayout

raster = Path(__file__).parent / "maps/valley.asc"
land = wayout.load(raster, moves=8, edge_cost="mean", cell_size="map")
farm, mill = land.to_cell((500_200, 5_101_500)), land.to_cell((502_550, 5_100_300))

route, surface = wayout.solve(land, farm, mill), wayout.distances(land, farm)
print(f"the route costs {route.cost:.0f}, as the surface says: {surface[mill]:.0f}")
wayout.save_route(land, route, "route.geojson")
wayout.save_surface(surface, "cost.asc")
wayout.save_surface(surface, "terrain.png", route=route)
