"""Kernels that carve a maze: each joins a lattice of rooms into a random spanning tree.

The lattice is padded and flat, as a grid is. A kernel works until it is done, and returns True, or
until its random numbers run out, and returns False to be called again with more.
"""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from wayout._core.jit import inline, kernel, lowest_bit, unsigned

# A room's byte: a bit for each open door, in the order of the directions, and then its state.
DOORS = 0b1111
JOINED = 0b10000
LISTED = 0b100000
OUTSIDE = 0b1000000

# Slots of `Lattice.counters`.
ROLLED = 0  # How many of the random numbers are used.
COUNT = 1  # How much of `work` is in use.
AT = 2  # Wilson: where the walk is. Loops: how many dead ends are still to be opened.


class Lattice(NamedTuple):
    rooms: NDArray[Any]
    stride: int
    work: NDArray[Any]  # Each algorithm's own list.
    randoms: NDArray[Any]  # 32 bits each.
    counters: NDArray[Any]

    @inline
    def can_roll(self) -> Any:
        return self.counters[ROLLED] + 2 <= len(self.randoms)

    @inline
    def roll(self, sides: int) -> int:
        self.counters[ROLLED] += 1
        return unsigned((self.randoms[unsigned(self.counters[ROLLED] - 1)] * sides) >> 32)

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
        for _ in range(self.roll(count)):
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
        self.work[unsigned(self.counters[COUNT])] = item
        self.counters[COUNT] += 1

    @inline
    def take_any_work(self) -> int:
        place = self.roll(self.counters[COUNT])
        item = self.work[place]
        self.counters[COUNT] -= 1
        self.work[place] = self.work[unsigned(self.counters[COUNT])]
        return unsigned(item)


@kernel
def prim(lattice: Lattice) -> Any:
    """Join a random room of the frontier, `work`, to the tree: many short dead ends."""
    while lattice.counters[COUNT] > 0 and lattice.can_roll():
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
    return lattice.counters[COUNT] == 0


@kernel
def backtracker(lattice: Lattice) -> Any:
    """Depth-first search in random order: long, winding corridors. `work` is the stack."""
    while lattice.counters[COUNT] > 0 and lattice.can_roll():
        room = lattice.work[unsigned(lattice.counters[COUNT] - 1)]
        onward = lattice.directions_to(room, JOINED | OUTSIDE, 0)
        if onward:
            lattice.add_work(lattice.open_door(room, lattice.any_of(onward)))
        else:
            lattice.counters[COUNT] -= 1
    return lattice.counters[COUNT] == 0


@kernel
def kruskal(lattice: Lattice, leaders: NDArray[Any]) -> Any:
    """Open, in random order, each wall that parts two sets of rooms.

    `work` has the walls: twice a room for the one below it, and one more for the one to its right.
    """
    while lattice.counters[COUNT] > 0 and lattice.can_roll():
        wall = lattice.take_any_work()
        room, direction = wall >> 1, 2 * (wall & 1) + 1
        other = lattice.room_beside(room, direction)
        if not lattice.rooms[other] & OUTSIDE:
            ours, theirs = _leader(leaders, room), _leader(leaders, other)
            if ours != theirs:
                leaders[max(ours, theirs)] = min(ours, theirs)
                lattice.open_door(room, direction)
    return lattice.counters[COUNT] == 0


@inline
def _leader(leaders: NDArray[Any], room: int) -> int:
    """Union-find, halving the path as it goes."""
    while leaders[room] != room:
        leaders[room] = leaders[leaders[room]]
        room = unsigned(leaders[room])
    return room


@kernel
def wilson(lattice: Lattice, left_by: NDArray[Any]) -> Any:
    """Loop-erased random walks (Wilson, 1996): every spanning tree is equally likely.

    `work` has the rooms to walk from. A room keeps only the last way that the walk left it, which
    is what erases the loops.
    """
    room = lattice.counters[AT]
    while lattice.counters[COUNT] > 0 and lattice.can_roll():
        if not lattice.rooms[unsigned(room)] & JOINED:
            direction = lattice.roll(4)
            if not lattice.rooms[lattice.room_beside(room, direction)] & OUTSIDE:
                left_by[unsigned(room)] = direction
                room = lattice.room_beside(room, direction)
            continue
        lattice.counters[COUNT] -= 1
        room = unsigned(lattice.work[lattice.counters[COUNT]])
        has_arrived = lattice.rooms[room] & JOINED
        while not has_arrived:
            has_arrived = lattice.rooms[lattice.room_beside(room, left_by[room])] & JOINED
            room = lattice.open_door(room, left_by[room])
        room = lattice.work[max(lattice.counters[COUNT] - 1, 0)]
    lattice.counters[AT] = room
    return lattice.counters[COUNT] == 0


@kernel
def open_loops(lattice: Lattice) -> Any:
    """Give a second door to dead ends, in random order, until enough are gone. `work` has them."""
    while lattice.counters[COUNT] > 0 and lattice.counters[AT] > 0 and lattice.can_roll():
        room = lattice.take_any_work()
        closed = lattice.directions_to(room, OUTSIDE, 0) & ~lattice.rooms[room]
        if _is_dead_end(lattice, room) and closed:
            direction = lattice.any_of(closed)
            lattice.counters[AT] -= 1 + _is_dead_end(lattice, lattice.room_beside(room, direction))
            lattice.open_door(room, direction)
    return lattice.counters[COUNT] == 0 or lattice.counters[AT] <= 0


@inline
def _is_dead_end(lattice: Lattice, room: int) -> Any:
    doors = lattice.rooms[room] & DOORS
    return doors & (doors - 1) == 0
