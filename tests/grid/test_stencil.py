"""A stencil is data. `test_shapes.py` searches over every one that a grid can have."""

import pytest

from wayout.grid.stencil import Stencil


def test_a_move_without_its_opposite_is_refused():
    with pytest.raises(ValueError, match="opposite"):
        Stencil.of({(0, 1): [[]], (1, 0): [[]]})
