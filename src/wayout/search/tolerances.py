"""When two float costs count as equal. Whole costs are always compared exactly."""

# A closed state is reopened only for a path that is cheaper by more than this share. A smaller
# difference comes from adding the same costs in another order.
REOPEN_TOLERANCE = 1e-12

# Paths whose costs are within this share of each other are all cheapest paths.
TIE_TOLERANCE = 1e-9


def tie_tolerance(cost: float) -> float:
    """The tolerance for a kernel's sum, which is an int only where it is certainly exact."""
    return TIE_TOLERANCE if isinstance(cost, float) else 0.0


def is_clearly_less(cost: float, other: float) -> bool:
    """Whether `cost` is less than `other` by more than rounding."""
    return cost < other * (1 - REOPEN_TOLERANCE) if isinstance(cost, float) else cost < other


def is_tie(cost: float, least: float) -> bool:
    """Whether `cost` is as good as `least`."""
    if isinstance(cost, float) or isinstance(least, float):
        return cost <= least * (1 + TIE_TOLERANCE)
    return cost <= least
