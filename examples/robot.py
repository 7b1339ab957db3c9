"""A round robot crosses a flat, and meets a box. It writes robot.csv and robot.png."""

from pathlib import Path

import wayout

flat = wayout.load(
    Path(__file__).parent / "maps/flat.yaml", moves=8, edge_cost="mean", cell_size="map"
)
safe = flat.inflate(0.25, units="map", fade_to=0.8)  # In metres.
dock = safe.nearest_open(safe.to_cell((-0.9, 0.2)))
sofa = safe.to_cell((8.8, 0.4))

route = safe.smooth(wayout.solve(safe, dock, sofa, within=4))
print(f"the route costs {route.cost:.2f}, through {len(route.path)} waypoints")
wayout.save_route(safe, route, "robot.csv", headings=True)
wayout.save_route(safe, route, "robot.png")

safe.add_obstacles(safe.to_cell([(0.2, 1.0), (0.25, 1.0), (0.3, 1.0)]))
detour = safe.smooth(wayout.solve(safe, dock, sofa, within=4))
print(f"with a box in the way it costs {detour.cost:.2f}")
