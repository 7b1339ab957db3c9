"""A real Dask cluster of two processes, bound to loopback."""

import csv
import io
import json
import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import wayout
from wayout._core import cluster
from wayout.search.batch import executors

pytestmark = pytest.mark.filterwarnings("default")  # Dask emits warnings unrelated to wayout.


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
