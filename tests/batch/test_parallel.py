"""`map_in_order`, with functions that load no model."""

import os
import queue
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import psutil
import pytest

from indexing.errors import InputError, PrecedentError
from resolver import Resolver
from resolver.batch import capacity, map_in_order, parallel
from resolver.batch.feed import Arrivals, Feed
from tests.conftest import ROOT

SIEVE = Resolver("sieve")
LARGE = ["word " * 100_000] * 4


@pytest.fixture
def pid():
    """Workers cannot import this file, so functions are made locally and travel by value."""
    return lambda resolver, item: os.getpid()


def test_workers_keep_the_order_and_one_resolver_each_and_end_with_the_generator():
    def describe(resolver, item):
        return item, os.getpid(), id(resolver), os.environ["OMP_NUM_THREADS"]

    endless = count()
    results = map_in_order(SIEVE, describe, endless, workers=2)
    items, pids, resolvers, threads = zip(*islice(results, 3000), strict=True)
    assert items == tuple(range(3000)) and set(threads) == {"1"} and os.getpid() not in pids
    assert len(set(zip(pids, resolvers, strict=True))) == len(set(pids))
    results.close()
    assert next(endless) < 3000 + 2 * 33 * 256
    assert not any(map(psutil.pid_exists, set(pids)))


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("failing", ["function", "items"])
def test_an_error_comes_after_every_earlier_result(workers, failing):
    def check(place, number):
        if (place, number) == (failing, 300):
            raise InputError("bad")
        return number

    items = (check("items", number) for number in range(900))
    found = []
    with pytest.raises(InputError, match="bad"):
        for result in map_in_order(SIEVE, lambda _, n: check("function", n), items, workers=workers):
            found.append(result)
    assert found == list(range(300))


def test_a_dead_worker_is_named():
    with pytest.raises(PrecedentError, match="a worker died"):
        list(map_in_order(SIEVE, lambda *_: os._exit(9), ["a", "b"], workers=2))


def test_an_iterator_is_read_one_at_a_time_unless_workers_are_asked_for(pid):
    items = iter(LARGE)
    assert next(map_in_order(SIEVE, pid, items)) == os.getpid()
    assert len(list(items)) == len(LARGE) - 1


def test_a_sender_that_waits_for_each_answer_gets_it():
    sent = queue.Queue()
    arrivals = Arrivals(iter(lambda: sent.get(timeout=120), None))
    results = map_in_order(
        SIEVE, lambda _, text: text.upper(), Feed(arrivals, None, arrivals.ready), workers=2
    )
    for text in "abc":
        sent.put(text)
        assert next(results) == text.upper()
    sent.put(None)
    assert list(results) == []


def test_only_a_collection_with_enough_work_gets_workers_by_default(pid, monkeypatch):
    monkeypatch.setattr(parallel, "affordable_workers", lambda _: 2)
    assert os.getpid() not in set(map_in_order(SIEVE, pid, LARGE))
    for items in (LARGE[:1], ["She left."] * 100):
        assert set(map_in_order(SIEVE, pid, items)) == {os.getpid()}
    assert set(map_in_order(SIEVE, pid, LARGE, workers=2, size=lambda _: 0)) == {os.getpid()}


def test_the_default_fits_the_cores_and_a_containers_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(capacity, "usable_cores", lambda: 4)
    monkeypatch.setattr(capacity, "_CGROUPS", tmp_path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: type("Memory", (), {"available": 64e9}))
    (tmp_path / "memory.stat").write_text("anon 500000000\nfile 900000000\n")
    for limit, expected in (("max", (4, 4)), ("2500000000", (1, 3)), ("600000000", (1, 1))):
        (tmp_path / "memory.max").write_text(limit)
        assert (
            tuple(map(capacity.affordable_workers, (Resolver(), Resolver("evidence", evidence=False))))
            == expected
        )


def test_a_thread_or_a_child_process_starts_no_workers_by_default(monkeypatch):
    monkeypatch.setattr(capacity, "usable_cores", lambda: 4)
    monkeypatch.setattr(capacity, "free_memory", lambda: 64e9)
    assert capacity.affordable_workers(SIEVE) == 4
    with ThreadPoolExecutor() as threads:
        assert threads.submit(capacity.affordable_workers, SIEVE).result() == 1
    with pytest.importorskip("multiprocess").get_context("fork").Pool(1) as children:
        assert children.apply(capacity.affordable_workers, [SIEVE]) == 1


def test_an_unguarded_script_runs_once_and_may_leave_results_unread(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import itertools\nfrom resolver import Resolver\nfrom resolver.batch import map_in_order\n"
        "results = map_in_order(Resolver('sieve'), lambda _, n: n, itertools.count(), workers=2)\n"
        "print(next(results), flush=True)"
    )
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(ROOT)}
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "0\n", "")
