import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import wayout
from wayout._core.read_write_lock import ReadWriteLock

PATIENCE = 30


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def edit(lock, log, name):
    with lock.editing():
        log.append(name)


def test_readers_run_together():
    lock, everyone = ReadWriteLock(), threading.Barrier(4, timeout=PATIENCE)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: lock.reading(everyone.wait), range(4))) == {0, 1, 2, 3}


def test_an_edit_waits_for_a_reader_and_a_later_reader_waits_for_the_edit():
    lock, log, may_finish = ReadWriteLock(), [], threading.Event()

    def first_reader():
        log.append("first begins")
        may_finish.wait(PATIENCE)
        lock.reading(log.append, "first reads again")

    with ThreadPoolExecutor(3) as pool:
        pool.submit(lock.reading, first_reader)
        wait_until(lambda: log)
        pool.submit(edit, lock, log, "edit")
        wait_until(lambda: lock._edit_is_pending)
        pool.submit(lock.reading, log.append, "second")
        wait_until(lambda: lock._waiting)
        may_finish.set()
    assert log == ["first begins", "first reads again", "edit", "second"]


def test_a_waiting_reader_goes_before_the_next_edit():
    lock, log = ReadWriteLock(), []
    with ThreadPoolExecutor(1) as pool:
        with lock.editing():
            pool.submit(lock.reading, log.append, "reader")
            wait_until(lambda: lock._waiting)
        edit(lock, log, "next edit")
    assert log == ["reader", "next edit"]


def test_editing_from_inside_a_read_is_an_error_and_not_a_deadlock():
    lock, log = ReadWriteLock(), []
    with pytest.raises(wayout.InputError, match="inside a search"):
        lock.reading(edit, lock, log, "inside")
    edit(lock, log, "afterwards")
    assert log == ["afterwards"]


def test_an_edit_that_fails_lets_readers_in_again():
    lock = ReadWriteLock()
    with pytest.raises(ZeroDivisionError), lock.editing():
        raise ZeroDivisionError
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lock.reading, int, "7").result(PATIENCE) == 7
