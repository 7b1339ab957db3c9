"""Multi-agent path finding (MAPF): many agents on one map, without collisions."""
