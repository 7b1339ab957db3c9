"""Writes a matrix of costs between places as CSV or JSON, a row at a time."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wayout.formats.places import Place
from wayout.formats.records.writing import csv_line

_MOST_ROUNDED = 1e15  # From here up, 15 digits would change a whole number.


def as_csv(
    sources: Sequence[Place], targets: Sequence[Place], costs: NDArray[np.float64]
) -> Iterator[str]:
    """A heading of targets, then a row for each source. Where there is no path, the cost is inf."""
    yield csv_line(["from", *(place.label for place in targets)])
    for place, row in zip(sources, costs, strict=True):
        yield f"{csv_line([place.label])[:-1]},{_numbers(row)}\n"


def as_json(
    sources: Sequence[Place], targets: Sequence[Place], costs: NDArray[np.float64]
) -> Iterator[str]:
    """One object. Where there is no path, the cost is null."""
    fields = {
        "sources": [place.label for place in sources],
        "targets": [place.label for place in targets],
        "source_places": [place.state for place in sources],
        "target_places": [place.state for place in targets],
    }
    yield json.dumps(fields, default=str).removesuffix("}") + ', "costs": ['
    for number, row in enumerate(costs):
        yield f"{',' * bool(number)}\n[{_numbers(row).replace('inf', 'null')}]"
    yield "\n]}\n"


def _numbers(row: NDArray[np.float64]) -> str:
    """To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is written as 0.3."""
    form = "%.15g" if row.max(where=np.isfinite(row), initial=0) < _MOST_ROUNDED else "%.17g"
    return ",".join([form] * len(row)) % tuple(row.tolist())
