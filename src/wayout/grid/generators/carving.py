"""Kernels that carve a maze: each joins a lattice of rooms into a random spanning tree.

The lattice is padded and flat, as a grid is. A kernel works until it is done, and returns True, or
until its random numbers run out, and returns False to be called again with more.
"""

from typing import Any

from numpy.typing import NDArray

from wayout._jit import inline, kernel, lowest_bit, record, unsigned
from wayout.graph.components import find_root, union

# A room's byte: a bit for each open door, in the order of the directions, and then its state.
DOORS = 0b1111
JOINED = 0b10000
LISTED = 0b100000
OUTSIDE = 0b1000000


@record
class Lattice:
    rooms: NDArray[Any]
    stride: int
    work: NDArray[Any]  # Each algorithm's own list.
    randoms: NDArray[Any]  # 32 bits each.
    work_size: int  # How much of `work` is in use.
    randoms_used: int = 0
    walker: int = 0  # In Wilson's algorithm, the room that the walk has reached.
    dead_ends_to_open: int = 0

    @inline
    def has_randoms(self) -> Any:
        return self.randoms_used + 2 <= len(self.randoms)

    @inline
    def random_below(self, limit: int) -> int:
        self.randoms_used += 1
        return unsigned((self.randoms[unsigned(self.randoms_used - 1)] * limit) >> 32)

    @inline
    def room_beside(self, room: int, direction: int) -> int:
        step = self.stride if direction < 2 else 1
        return unsigned(room + step * (2 * (direction & 1) - 1))

    @inline
    def directions_to(self, room: int, mask: int, state: int) -> int:
        """A bit for each direction whose room has `state` in the bits of `mask`."""
        found = 0
        for direction in range(4):
            found |= ((self.rooms[self.room_beside(room, direction)] & mask) == state) << direction
        return found

    @inline
    def any_of(self, directions: int) -> int:
        """One of these direction bits, at random."""
        count = (directions & 1) + (directions >> 1 & 1) + (directions >> 2 & 1) + (directions >> 3)
        for _ in range(self.random_below(count)):
            directions &= directions - 1
        return lowest_bit(directions)

    @inline
    def open_door(self, room: int, direction: int) -> int:
        """Join a room to the one beside it, and return that one."""
        other = self.room_beside(room, direction)
        self.rooms[room] |= JOINED | 1 << direction
        self.rooms[other] |= JOINED | 1 << (direction ^ 1)
        return other

    @inline
    def add_work(self, item: int) -> None:
        self.work[unsigned(self.work_size)] = item
        self.work_size += 1

    @inline
    def take_any_work(self) -> int:
        place = self.random_below(self.work_size)
        item = self.work[place]
        self.work_size -= 1
        self.work[place] = self.work[unsigned(self.work_size)]
        return unsigned(item)


@kernel
def prim(lattice: Lattice) -> Any:
    """Join a random room of the frontier, `work`, to the tree: many short dead ends."""
    while lattice.work_size > 0 and lattice.has_randoms():
        room = lattice.take_any_work()
        inward = lattice.directions_to(room, JOINED, JOINED)
        if inward:
            lattice.open_door(room, lattice.any_of(inward))
        lattice.rooms[room] |= JOINED | LISTED
        outward = lattice.directions_to(room, LISTED | OUTSIDE, 0)
        while outward:
            other = lattice.room_beside(room, lowest_bit(outward))
            outward &= outward - 1
            lattice.rooms[other] |= LISTED
            lattice.add_work(other)
    return lattice.work_size == 0


@kernel
def backtracker(lattice: Lattice) -> Any:
    """Depth-first search in random order: long, winding corridors. `work` is the stack."""
    while lattice.work_size > 0 and lattice.has_randoms():
        room = lattice.work[unsigned(lattice.work_size - 1)]
        onward = lattice.directions_to(room, JOINED | OUTSIDE, 0)
        if onward:
            lattice.add_work(lattice.open_door(room, lattice.any_of(onward)))
        else:
            lattice.work_size -= 1
    return lattice.work_size == 0


@kernel
def kruskal(lattice: Lattice, sets: NDArray[Any]) -> Any:
    """Open, in random order, each wall between two sets of rooms.

    `work` has the walls: 2 * room is the wall below a room, and 2 * room + 1 that to its right.
    """
    while lattice.work_size > 0 and lattice.has_randoms():
        wall = lattice.take_any_work()
        room, direction = wall >> 1, 2 * (wall & 1) + 1
        other = lattice.room_beside(room, direction)
        is_inside = not lattice.rooms[other] & OUTSIDE
        if is_inside and find_root(sets, room) != find_root(sets, other):
            union(sets, room, other)
            lattice.open_door(room, direction)
    return lattice.work_size == 0


@kernel
def wilson(lattice: Lattice, left_by: NDArray[Any]) -> Any:
    """Loop-erased random walks (Wilson, 1996): every spanning tree is equally likely.

    `work` has the rooms to walk from. A room keeps only the last way that the walk left it, which
    is what erases the loops.
    """
    room = lattice.walker
    while lattice.work_size > 0 and lattice.has_randoms():
        if not lattice.rooms[unsigned(room)] & JOINED:
            direction = lattice.random_below(4)
            if not lattice.rooms[lattice.room_beside(room, direction)] & OUTSIDE:
                left_by[unsigned(room)] = direction
                room = lattice.room_beside(room, direction)
            continue
        lattice.work_size -= 1
        room = unsigned(lattice.work[lattice.work_size])
        has_arrived = lattice.rooms[room] & JOINED
        while not has_arrived:
            has_arrived = lattice.rooms[lattice.room_beside(room, left_by[room])] & JOINED
            room = lattice.open_door(room, left_by[room])
        room = lattice.work[max(lattice.work_size - 1, 0)]
    lattice.walker = room
    return lattice.work_size == 0


@kernel
def open_loops(lattice: Lattice) -> Any:
    """Give a second door to dead ends, in random order, until enough are gone. `work` has them."""
    while lattice.work_size > 0 and lattice.dead_ends_to_open > 0 and lattice.has_randoms():
        room = lattice.take_any_work()
        closed = lattice.directions_to(room, OUTSIDE, 0) & ~lattice.rooms[room]
        if _is_dead_end(lattice, room) and closed:
            direction = lattice.any_of(closed)
            lattice.dead_ends_to_open -= 1 + _is_dead_end(
                lattice, lattice.room_beside(room, direction)
            )
            lattice.open_door(room, direction)
    return lattice.work_size == 0 or lattice.dead_ends_to_open <= 0


@inline
def _is_dead_end(lattice: Lattice, room: int) -> Any:
    doors = lattice.rooms[room] & DOORS
    return doors & (doors - 1) == 0
