"""Records and derived types behave the same compiled as interpreted, and touch no one else's."""

from typing import Any, NamedTuple

import numba
import numpy as np
import pytest

import wayout
from wayout._jit import inline, kernel, record


@record
class Counter:
    total: Any
    calls: int = 0

    step = 1

    @inline
    def add(self, value):
        self.total += self.step * value
        self.calls += 1


@record
class DoubleCounter(Counter):
    step = 2


@kernel
def add_to_both(one, other, values):
    for value in values:
        one.add(value)
        other.add(value)
    return one.total, other.calls


def test_a_kernel_writes_back_the_numbers_that_it_changed(both_ways):
    one, other = Counter(0), DoubleCounter(0.5)
    assert add_to_both(one, other, np.array([1, 2])) == (3, 2)
    assert (one.total, one.calls, other.total) == (3, 2, 6.5)
    assert type(one.total) is int


def test_a_record_that_is_passed_twice_is_one_record(both_ways):
    shared, values = Counter(0), np.array([5])
    assert add_to_both(Counter(0), Counter(0), values) == (5, 1)
    assert add_to_both(shared, shared, values) == (10, 2)
    assert add_to_both(Counter(0), Counter(0), values) == (5, 1)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int64, np.float32, np.float64])
def test_each_type_of_array_gets_its_own_machine_code(dtype):
    assert add_to_both(Counter(0.0), Counter(0.0), np.array([100, 27], dtype)) == (127, 2)


@pytest.mark.parametrize("values", [np.arange(6)[::2], np.arange(3, dtype=">i8"), [1], None])
def test_what_machine_code_cannot_read_is_refused(values):
    add_to_both(Counter(0), Counter(0), np.arange(3))
    with pytest.raises(TypeError, match=r"cannot take a \w+ as values"):
        add_to_both(Counter(0), Counter(0), values)


class Item(NamedTuple):
    """Its fields have the names of methods of wayout's own records."""

    price: int
    estimate: int
    relax: int
    push: int


def test_a_users_named_tuples_still_compile_after_a_search():
    @wayout.compiled
    def successors(item):
        yield Item(item.price + item.push, item.estimate, item.relax, item.push), 1

    wayout.solve(wayout.Grid([[1, 2, 3]]), (0, 0), (0, 2))
    assert wayout.solve(successors, Item(0, 1, 2, 3), Item(9, 1, 2, 3)).steps == 3
    total = numba.njit(lambda item: item.price * 2 + item.estimate + item.relax + item.push)
    assert total(Item(10, 1, 2, 3)) == 26
