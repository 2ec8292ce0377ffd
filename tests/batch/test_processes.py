"""Real workers, signals, pipes and a Dask cluster, each against a run with one worker."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from resolver import Resolver
from resolver.batch import map_in_order
from tests.batch.conftest import json_lines
from tests.conftest import ROOT
from tests.indexing.test_cluster import cluster  # noqa: F401

LINES = json_lines(40)
OPTIONS = ["--method", "sieve", "--replace-confidence", "0", "--format", "json"]


@pytest.fixture
def clean(resolve):
    Path("in.jsonl").write_text("".join(LINES))
    return resolve("--input in.jsonl --format json --workers 1").out


@pytest.fixture
def start():
    """Start `resolve` on pipes, in a process group of its own."""
    started = []

    def run(*arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-m", "resolver", "resolve", *OPTIONS, *arguments]
        started.append(subprocess.Popen(command, **pipes, text=True, env=environment, start_new_session=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def send(process, text):
    process.stdin.write(text)
    process.stdin.flush()


def test_a_killed_parallel_run_leaves_no_workers_and_resumes(resolve, clean, start, work):
    process = start("--output", "out", "--workers", "2")
    send(process, "".join(LINES[:30]))
    draft = Path("out.precedent-draft")
    while not draft.exists() or draft.read_text().count("\n") < 30:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.1)
    assert clean.startswith(draft.read_text())
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate()  # The pipes close once every worker has gone.
    assert len(workers) >= 2
    with closing(sqlite3.connect("out.precedent-unfinished")) as journal:
        [(kept,)] = journal.execute("SELECT count(*) FROM answers")
    work.clear()
    assert resolve("--input in.jsonl --format json --output out --workers 1").status == 0
    assert Path("out").read_text() == clean and kept and len(work) == len(LINES) - kept
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out"]


@pytest.mark.parametrize("workers", [(), ("--workers", "2")])
def test_each_piped_record_is_answered_before_the_next_and_ctrl_c_is_quiet(clean, start, workers):
    process = start(*workers)
    for line, expected in zip(LINES[:3], clean.splitlines(keepends=True), strict=False):
        send(process, line + "\n")
        assert process.stdout.readline() == expected
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130 and process.stderr.read().splitlines()[-1] == "precedent: interrupted"


def test_a_run_that_finds_no_room_resumes(resolve, clean, precedent_process, work):
    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(clean) - 100, len(clean) - 100))

    job = ("resolve", *OPTIONS, "--input", "in.jsonl", "--output", "out")
    assert "finished texts are kept" in (outcome := precedent_process(*job, preexec_fn=cap)).err
    assert outcome.refusal(status=1) and not Path("out").exists()
    work.clear()
    assert resolve("--input in.jsonl --format json --output out").status == 0
    assert Path("out").read_text() == clean and len(work) < len(LINES)


def test_workers_import_spacy_without_torch():
    def has_torch(resolver, text):
        return bool(resolver.resolve(text).pronouns), "torch" in sys.modules

    assert list(map_in_order(Resolver("sieve"), has_torch, iter(["She left."]), workers=2)) == [(True, False)]


def test_a_cluster_gives_the_same_bytes_unless_its_models_differ(cluster, resolve, clean, monkeypatch):  # noqa: F811
    job = f"--input in.jsonl --format json --scheduler {cluster[0]}"
    assert resolve(job)[:2] == (0, clean)
    monkeypatch.setattr(Resolver, "fingerprint", "another")
    assert "differs from this machine in the index" in resolve(job).refusal(status=1)
