"""Pausing the garbage collector for work that makes many objects and no garbage."""

import gc


class CollectionPaused:
    """A context manager. Imports and Numba spend up to a sixth of their time in the collector."""

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self._was_enabled:
            gc.enable()
