"""Rehearses the shortest-path trees of batches and matrices, which a tiny job would not choose."""

import numpy as np

from wayout.search.batch.groups import Trees
from wayout.search.batch.solve_many import batch_engine_of, check_pair
from wayout.search.space import Space, State


def rehearse_trees(space: Space, start: State, goal: State) -> None:
    engine = batch_engine_of(space)
    Trees(engine).answer(np.array([check_pair(space, engine, (start, goal))]), False, True, None)
