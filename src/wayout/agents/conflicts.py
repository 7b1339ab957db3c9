"""Finds the conflicts among some paths, and the one that is best to resolve first.

A conflict is *cardinal* for an agent if every one of its quickest paths has it, so that avoiding it
must cost more (Boyarski and others, 2015).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayout._jit import inline, kernel, record, unsigned
from wayout.agents.roadmap import NOBODY, Roadmap


@record
class Paths:
    pool: NDArray[np.int32]  # Twice a vertex, plus 1 if all the quickest paths are there then.
    spans: NDArray[np.int64]  # For each agent, where its path begins in the pool, and its length.

    @inline
    def entry_at(self, agent: int, time: int) -> int:
        agent = unsigned(agent)
        return unsigned(self.pool[self.spans[agent, 0] + min(time, self.spans[agent, 1])])

    @inline
    def vertex_at(self, agent: int, time: int) -> int:
        return self.entry_at(agent, time) >> 1


@kernel(steps=lambda paths: 30 * len(paths.spans) ** 2)
def survey(
    paths: Paths, roadmap: Roadmap, is_matched: NDArray[Any]
) -> tuple[int, int, int, int, int]:
    """The number of conflicts, a lower bound on what they add, and the best one's agents and time.

    The bound is a matching of the pairs that have a cardinal conflict, since one of each pair must
    take longer (Felner and others, 2018). The first agent is the one whose path is shorter.
    """
    count, bound, best, chosen = 0, 0, -1, (NOBODY, NOBODY, 0)
    for agent in range(len(paths.spans)):
        is_matched[agent] = False
    for later in range(len(paths.spans)):
        for earlier in range(later):
            one, other = earlier, later
            if paths.spans[one, 1] > paths.spans[other, 1]:
                one, other = later, earlier
            mine, theirs = paths.entry_at(one, 0), paths.entry_at(other, 0)
            for time in range(1, paths.spans[other, 1] + 1):
                my_last, their_last = mine, theirs
                mine, theirs = paths.entry_at(one, time), paths.entry_at(other, time)
                if mine >> 1 == theirs >> 1:
                    cardinal = (mine & 1) + (theirs & 1)
                elif roadmap.collide(my_last >> 1, mine >> 1, their_last >> 1, theirs >> 1):
                    cardinal = (mine & my_last & 1) + (theirs & their_last & 1)
                else:
                    continue
                count += 1
                is_on_a_goal = time >= paths.spans[one, 1] and mine >> 1 == theirs >> 1
                merit = (2 * cardinal + int(is_on_a_goal) + 1 << 20) - time
                if merit > best:
                    best, chosen = merit, (one, other, time)
                if cardinal == 2 and not (is_matched[one] or is_matched[other]):
                    is_matched[one] = is_matched[other] = True
                    bound += 1
    return count, bound, chosen[0], chosen[1], chosen[2]
