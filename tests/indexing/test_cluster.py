"""A real Dask scheduler and two workers on loopback, one of which is killed."""

import json
import socket
import subprocess
import sys
import time

import pytest

import indexing.executor
from indexing.derive import derive
from indexing.errors import PrecedentError
from resolver.indexes import build_index
from tests.indexing.samples import copy_sentences, join_files, observed, texts

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers' processes."""
    file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", file]
    worker = ["distributed.cli.dask_worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    processes = [
        subprocess.Popen([sys.executable, "-m", *role, *common], stderr=subprocess.DEVNULL)
        for role in (["distributed.cli.dask_scheduler", "--port", "0"], worker, worker)
    ]
    try:
        while not (file.exists() and file.read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_index(
    cluster, corpus, expected, tmp_path, small_pieces
):
    address, workers = cluster
    index = tmp_path / "index"

    def kill_one(message):
        if message.startswith("Writing shards: 1 "):
            workers[0].kill()

    build_index(corpus, index, scheduler=address, progress=kill_one)
    assert workers[0].wait(10) == -9
    assert observed(index) == expected

    folder = derive(index, "copy", 1, copy_sentences, join_files, scheduler=address)
    assert [line.split("\t")[1] for line in (folder / "all.txt").read_text().splitlines()] == texts(index)

    (tmp_path / "bad.jsonl").write_text("{")
    with pytest.raises(PrecedentError, match=r"bad\.jsonl, line 1"):
        build_index(tmp_path / "bad.jsonl", index, scheduler=address)


def test_no_scheduler(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing.executor, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(PrecedentError, match="no Dask scheduler answers"):
            build_index(corpus, tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
