"""Random numbers that are the same for a given seed in every version of NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class StableRNG:
    """Uses only PCG64's raw output, which NumPy promises not to change."""

    def __init__(self, seed: int | None) -> None:
        self._bits = np.random.PCG64(seed)

    def words(self, count: int) -> NDArray[np.uint32]:
        """`count` numbers of 32 bits."""
        raw: Any = self._bits.random_raw((count + 1) // 2)
        return raw.astype("<u8", copy=False).view("<u4")[:count].astype(np.uint32, copy=False)  # type: ignore[no-any-return]

    def scatter(self, rows: int, cols: int, share: float) -> NDArray[np.bool_]:
        """Each cell is true with this probability."""
        return (self.words(rows * cols) >> 1).reshape(rows, cols) < round(share * 2**31)
