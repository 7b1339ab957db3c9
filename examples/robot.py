"""A round robot crosses a flat. It writes robot.csv and robot.png."""

from pathlib import Path

import wayout

RADIUS = 0.25  # Metres.

flat = wayout.load(Path(__file__).parent / "maps/flat.yaml", moves=8, cell_size="map")
safe = flat.inflate(RADIUS / flat.cell_size[0])
dock, sofa = safe.to_cell((-0.9, 0.2)), safe.to_cell((8.8, 0.4))

by_steps = wayout.solve(safe, dock, sofa)
route = wayout.solve(safe, dock, sofa, algorithm="theta")
print(f"by steps {by_steps.cost:.2f} m, smoothed {safe.smooth(by_steps).cost:.2f} m")
print(f"at any angle {route.cost:.2f} m, through {len(route.path)} waypoints")
wayout.save_route(safe, route, "robot.csv")
wayout.save_route(safe, route, "robot.png")
