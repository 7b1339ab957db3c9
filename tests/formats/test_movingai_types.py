"""Moving AI maps in either case, and of other types."""

import io

import numpy as np
import pytest

import wayout


def load(kind, row):
    return wayout.load(io.BytesIO(b"type %s\nheight 1\nwidth %d\nmap\n%s" % (kind, len(row), row)))


def test_lower_case():
    assert np.isfinite(load(b"Octile", b".gsotw@").costs).tolist() == [[1, 1, 1, 0, 0, 0, 0]]
    assert load(b"octile", b"s.g").start == (0, 0)


@pytest.mark.parametrize(
    ("kind", "row"), [("octile-corner", b"112"), ("hex", b"..."), ("raw", b"\0\1\2")]
)
def test_other_types_are_refused_by_name(kind, row):
    with pytest.raises(wayout.InputError, match=f"line 1: .* of type '{kind}'"):
        load(kind.encode(), row)
