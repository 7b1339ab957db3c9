"""Locks, beside the usual breadth-first search over strings."""

import random
from collections.abc import Iterator

import wayout
from benchmarks.harness import Figure, duration, race, require, versus


def turns_of(code: str) -> Iterator[str]:
    for wheel, digit in enumerate(code):
        for turn in (1, -1):
            yield code[:wheel] + str((int(digit) + turn) % 10) + code[wheel + 1 :]


def usual_bfs(deadends: list[str], target: str) -> int:
    seen, level, turns = {*deadends, "0000"}, ["0000"], 0
    while level:
        next_level = []
        for code in level:
            if code == target:
                return turns
            for turned in turns_of(code):
                if turned not in seen:
                    seen.add(turned)
                    next_level.append(turned)
        level, turns = next_level, turns + 1
    return -1


def ring(centre: str, radius: int) -> set[str]:
    """The codes exactly `radius` turns from `centre`."""
    inner, level = set(), {centre}
    for _ in range(radius):
        inner |= level
        level = {turned for code in level for turned in turns_of(code)} - inner
    return level


def four_wheels(work: str, fence: set[str], **target: float) -> Figure:
    codes = sorted({f"{number:04}" for number in range(1, 10_000)} - fence - {"5555"})
    locks = [[*fence, *random.Random(seed).sample(codes, 500 - len(fence))] for seed in range(10)]
    for dead in locks:
        require(wayout.open_lock(dead, "5555") == usual_bfs(dead, "5555"), work)
    times = race(
        lambda: [wayout.open_lock(dead, "5555") for dead in locks],
        lambda: [usual_bfs(dead, "5555") for dead in locks],
    )
    return versus(work, *(time / len(locks) for time in times), **target)


def sixteen_wheels(work: str, target: str, fence: set[str], turns: int, baseline: float) -> Figure:
    rng = random.Random(1)
    dead = [*fence, *(f"{rng.randrange(10**16):016}" for _ in range(10_000 - len(fence)))]
    require(wayout.open_lock(dead, target) == turns, work)
    (seconds,) = race(lambda: wayout.open_lock(dead, target), rounds=3)
    return Figure(
        f"16 wheels, {work} / usual BFS on 4",
        seconds / baseline,
        at_most=20,
        detail=duration(seconds),
    )


def run() -> Iterator[Figure]:
    yield four_wheels("500 dead ends, target 5555", set(), at_least=50)
    yield four_wheels("500 dead ends, target 5555 fenced in", ring("5555", 1))

    (baseline,) = race(lambda: usual_bfs([], "5555"))
    start, target = "0" * 16, "3" * 16
    cuts = {code for end in (start, target) for code in ring(end, 3) if max(code) <= "3"}
    for work, fence, turns in (
        ("open", set(), 48),
        ("target fenced", ring(target, 3), -1),
        ("start fenced", ring(start, 3), -1),
        ("detours at both ends", cuts, 52),
    ):
        yield sixteen_wheels(work, target, fence, turns, baseline)
