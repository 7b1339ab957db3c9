"""The one test of whether a difference in time is real, for findings and recommendations alike."""

from collections.abc import Iterable
from statistics import geometric_mean

from wayout.lab.experiment.trials import Row

MARGIN = 0.1  # A smaller relative difference is noise, however steady the repeats were.


def real_ratio(row: Row, other: Row) -> float:
    """One row's time over the other's, or exactly 1 if the difference may be noise.

    A real difference exceeds both `MARGIN` and the sum of the two standard deviations. A single
    repeat has no spread, and so shows none.
    """
    if row.ms is None or other.ms is None or row.ms_stdev is None or other.ms_stdev is None:
        return 1
    noise = max(row.ms_stdev + other.ms_stdev, MARGIN * min(row.ms, other.ms))
    return row.ms / other.ms if abs(row.ms - other.ms) > noise else 1


def mean_real_ratio(pairs: Iterable[tuple[Row, Row]]) -> float:
    """The same over several mazes: the geometric mean of their real ratios, or 1 near 1."""
    mean = geometric_mean(real_ratio(*pair) for pair in pairs)
    return mean if max(mean, 1 / mean) > 1 + MARGIN else 1
