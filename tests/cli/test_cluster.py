"""Real Dask clusters, bound to loopback."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

import wayout
from wayout._core import cluster
from wayout.search.batch import executors

# Dask emits warnings unrelated to wayout.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("default")]


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_batch_and_compare_take_a_scheduler(client, cli, tmp_path):
    (tmp_path / "m.txt").write_text("S.#\n..E")
    there = ["--scheduler", client.scheduler.address]
    status, out, _ = cli("batch", tmp_path / "m.txt", "-", *there, stdin="0,0,1,2\n0,1,0,0")
    assert (status, [row["cost"] for row in csv.DictReader(io.StringIO(out))]) == (0, ["3", "1"])
    status, out, _ = cli("compare", tmp_path / "m.txt", "--json", "--repeats", 1, *there)
    assert (status, {row["cost"] for row in json.loads(out)}) == (0, {3})


def test_a_strategy_in_a_file_reaches_the_workers(client, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "mine.py").write_text("import wayout\nclass Mine(wayout.BFSStrategy): pass")
    options = "--algorithms", f"{tmp_path}/mine.py:Mine", "--scheduler", client.scheduler.address
    status, out, _ = cli("compare", "-", "--json", "--repeats", 1, *options, stdin="S.E")
    assert (status, [row["cost"] for row in json.loads(out)]) == (0, [2] * 5)


def test_no_result_is_lost_with_a_worker(client, monkeypatch):
    rng = np.random.default_rng(0)
    grid, pairs = wayout.Grid(rng.integers(1, 9, (200, 200))), rng.integers(200, size=(1500, 2, 2))
    victim, in_order = min(client.run(os.getpid).values()), executors.in_order

    def killing_midway(*arguments):
        for number, chunk in enumerate(in_order(*arguments)):
            if number == 3:
                os.kill(victim, signal.SIGKILL)
            yield chunk

    monkeypatch.setattr(executors, "in_order", killing_midway)
    batch = wayout.solve_many(grid, pairs, executor=client)
    assert victim not in client.run(os.getpid).values()
    assert list(batch) == list(wayout.solve_many(grid, pairs))


def test_an_address_that_is_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    status, _, err = cli("compare", "--scheduler", "nonsense://")
    assert status == 2 and "cannot reach a Dask scheduler at nonsense://" in err


@pytest.fixture
def empty(monkeypatch):
    """A client of a scheduler in this process, with no workers."""
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.05)
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **place) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def solve_on(client):
    return wayout.solve_many(wayout.Grid([[1, 2]]), [((0, 0), (0, 1))], executor=client)[0].cost


@pytest.fixture
def both_commands(cli, tmp_path):
    def run(address, *options):
        (tmp_path / "m.txt").write_text("S.E")
        for words in (["batch", tmp_path / "m.txt", "-"], ["compare", tmp_path / "m.txt"]):
            status, out, err = cli(*words, "--scheduler", address, *options, stdin="0,0,0,2")
            assert (status, out) == (2, "")
            yield err

    return run


@contextmanager
def without_wayout(folder, *command):
    """Run a Dask program in which importing wayout fails."""
    (folder / "wayout.py").write_text("raise ModuleNotFoundError('no wayout here')")
    place = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *command, *place],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield
        finally:
            process.kill()


def test_an_empty_cluster_is_awaited_for_a_stated_time(empty, both_commands):
    for err in both_commands(empty.scheduler.address, "--worker-timeout", 0.2):
        assert "waiting up to 0.2 s" in err and "--worker-timeout" in err
    with (
        dask.config.set({"wayout.worker-timeout": 0.1}),
        pytest.warns(UserWarning, match=r"waiting up to 0\.1 s"),
        pytest.raises(wayout.WayoutError, match=r"no workers for 0\.1 s"),
    ):
        solve_on(empty)


def test_an_adaptive_cluster_scales_up_from_nothing(empty):
    empty.cluster.adapt(minimum=0, maximum=1, interval="100ms", wait_count=100)
    with pytest.warns(UserWarning, match="waiting up to 60 s"):
        assert solve_on(empty) == 2


def test_losing_every_worker_ends_the_wait(empty):
    empty.cluster.scale(1)
    empty.wait_for_workers(1)
    watched = cluster.Cluster(empty, 0.2, lambda message: None)
    watched.wait_until_ready()
    task = watched.submit(int, resources={"absent": 1})
    threading.Timer(0.1, empty.cluster.scale, [0]).start()
    with pytest.raises(wayout.WayoutError, match="no workers"):
        task.result()


def test_a_worker_that_lacks_wayout(empty, both_commands, tmp_path):
    address = empty.scheduler.address
    with without_wayout(tmp_path, "worker", address, "--no-nanny", "--nthreads", "1"):
        with (
            pytest.warns(UserWarning, match="waiting"),
            pytest.raises(wayout.WayoutError, match=r"worker at .* cannot import wayout"),
        ):
            solve_on(empty)  # The worker joins during the wait.
        for err in both_commands(address):
            assert "no wayout here" in err and "waiting" not in err


def test_a_scheduler_that_lacks_wayout(both_commands, tmp_path):
    with (
        without_wayout(tmp_path, "scheduler", "--port", "0", "--scheduler-file", "at.json"),
        Client(scheduler_file=tmp_path / "at.json", set_as_default=False) as client,
    ):
        with pytest.raises(wayout.WayoutError, match="scheduler cannot import wayout"):
            solve_on(client)
        for err in both_commands(client.scheduler.address):
            assert "scheduler cannot import wayout" in err


def test_another_version_is_refused(empty, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99")
    with pytest.raises(wayout.WayoutError, match=r"has wayout .*; install wayout 99"):
        solve_on(empty)
