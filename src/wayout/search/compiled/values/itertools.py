"""The parts of `itertools` that puzzles use. They give their results in the same order."""

import itertools
import operator
from typing import Any

from wayout.search.compiled.translation import operations as op
from wayout.search.compiled.translation.overloads import ANY, overload
from wayout.search.compiled.values.lists import list_kind, new_container, push
from wayout.search.compiled.values.numbers import WHOLE
from wayout.search.compiled.values.sequences import item_at, item_kind, item_size, rebuilt


def _chosen(pool: Any, positions: Any) -> Any:
    items = new_container(list_kind(item_kind(pool)), len(positions) * item_size(pool))
    for position in positions:
        push(items, item_at(pool, position))
    return rebuilt((), items)


def _rising_choices(iterable: Any, count: int, rise: int) -> Any:
    """Choose `count` items, each from a position at least `rise` after the one before."""
    if count < 0:
        raise ValueError
    pool = list(iterable)
    positions = list(range(count)) if rise else [0] * count
    if count and positions[-1] >= len(pool):
        return
    while True:
        yield _chosen(pool, positions)
        place = count - 1  # It becomes the last place whose position can still rise.
        while place >= 0 and positions[place] == len(pool) - 1 - rise * (count - 1 - place):
            place -= 1
        if place < 0:
            return
        lowest = positions[place] + 1
        for offset in range(count - place):
            positions[place + offset] = lowest + rise * offset


@overload(itertools.combinations)
def _combinations(iterable: Any, r: int) -> Any:
    return _rising_choices(iterable, r, 1)


@overload(itertools.combinations_with_replacement)
def _combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _rising_choices(iterable, r, 0)


@overload(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Any:
    """Each is the start of a permutation of all positions. Reversing the rest skips to the next."""
    pool = list(iterable)
    count = len(pool) if r is None else r + 0
    if count < 0:
        raise ValueError
    order = list(range(len(pool)))
    while count <= len(pool):
        yield _chosen(pool, order[:count])
        _reverse_from(order, count)
        place = len(order) - 2
        while place >= 0 and order[place] > order[place + 1]:
            place -= 1
        if place < 0:
            return
        larger = len(order) - 1
        while order[larger] < order[place]:
            larger -= 1
        order[place], order[larger] = order[larger], order[place]
        _reverse_from(order, place + 1)


def _reverse_from(items: Any, start: int) -> None:
    for offset in range((len(items) - start) // 2):
        items[start + offset], items[~offset] = items[~offset], items[start + offset]


@overload(itertools.product, ANY)
def _product_of_one(iterable: Any) -> Any:
    return zip(list(iterable))


@overload(itertools.product, ANY, ANY)
def _product(first: Any, *others: Any) -> Any:
    rests = list(itertools.product(*others))
    for item in list(first):
        for rest in rests:
            yield (item,) + rest


@overload(itertools.product)
def _power(*iterables: Any, repeat: int) -> Any:
    return _product_of_pools([list(iterable) for iterable in iterables] * repeat)


@overload(("*", itertools.product))
def _product_of_pools(iterables: Any) -> Any:
    """The positions count up like the wheels of an odometer."""
    pools = [list(iterable) for iterable in iterables]
    positions = [0] * len(pools)
    while all(pools):
        yield tuple(pool[position] for pool, position in zip(pools, positions))
        place = len(pools) - 1
        while place >= 0 and positions[place] == len(pools[place]) - 1:
            positions[place] = 0
            place -= 1
        if place < 0:
            return
        positions[place] += 1


@overload(itertools.chain, ANY)
def _chain_of_one(iterable: Any) -> Any:
    return op.iterate(iterable)


@overload(itertools.chain, ANY, ANY)
def _chain(first: Any, *others: Any) -> Any:
    for item in first:
        yield item
    for other in itertools.chain(*others):
        yield other


@overload([itertools.chain.from_iterable, ("*", itertools.chain)])
def _flatten(iterables: Any) -> Any:
    for iterable in iterables:
        for item in iterable:
            yield item


@overload(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start += step


@overload(itertools.repeat)
def _repeat(item: Any, times: Any = None) -> Any:
    while times is None:
        yield item
    for _ in range(times):
        yield item


@overload(itertools.islice, ANY, WHOLE)
def _first_items(iterable: Any, stop: int) -> Any:
    for _, item in zip(range(stop), iterable):
        yield item


@overload(itertools.pairwise)
def _pairwise(iterable: Any) -> Any:
    iterator = op.iterate(iterable)
    earlier, has_any = op.advance(iterator)
    if has_any:
        for item in iterator:
            yield earlier, item
            earlier = item


@overload(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = operator.add) -> Any:
    iterator = op.iterate(iterable)
    total, has_any = op.advance(iterator)
    if has_any:
        yield total
        for item in iterator:
            total = func(total, item)
            yield total


@overload(itertools.takewhile)
def _take_while(test: Any, iterable: Any) -> Any:
    for item in iterable:
        if not test(item):
            return
        yield item


@overload(itertools.dropwhile)
def _drop_while(test: Any, iterable: Any) -> Any:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


@overload(itertools.compress)
def _compress(data: Any, selectors: Any) -> Any:
    for item, is_selected in zip(data, selectors):
        if is_selected:
            yield item


@overload(itertools.starmap)
def _starmap(function: Any, iterable: Any) -> Any:
    for args in iterable:
        yield function(*args)


@overload(itertools.cycle)
def _cycle(iterable: Any) -> Any:
    saved = []
    for item in iterable:
        saved.append(item)
        yield item
    while saved:
        for again in saved:
            yield again


@overload(itertools.zip_longest, ANY, ANY)
def _zip_longest(a: Any, b: Any, *, fillvalue: Any = None) -> Any:
    others = op.iterate(b)
    for item in a:
        other, has_other = op.advance(others)
        yield item, other if has_other else fillvalue
    for extra in others:
        yield fillvalue, extra
