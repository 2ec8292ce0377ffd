"""Fixtures for every test: the shared data, and two ways to run the command."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

import resolver.training  # noqa: F401 (It sets how torch waits, and spaCy may import torch first.)
from resolver.cli.main import main
from resolver.home import home

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    """What a command returned and printed."""

    status: int
    out: str
    err: str

    def json_lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refusal(self, status=2):
        """The message of a command that must have failed with one clear line."""
        assert self.status == status, self.err
        assert "Traceback" not in self.err
        last = self.err.splitlines()[-1]
        assert last.startswith("precedent: error: ") and "unexpected" not in last[:28], self.err
        return last


def _bytes(stdin):
    return stdin.encode() if isinstance(stdin, str) else stdin


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """A `PRECEDENT_HOME` with what `setup` installed, but without the user's own index."""
    folder = tmp_path_factory.mktemp("home")
    for path in home().glob("*"):
        if path.name not in ("index", "outputs", "scratch", "setup.done", "setup.lock"):
            (folder / path.name).symlink_to(path.absolute())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRECEDENT_HOME", str(folder))
        patch.delenv("PRECEDENT_INDEX", raising=False)
        yield folder


@pytest.fixture(scope="session")
def shared():
    """The corpus and benchmarks beside the checkout. A test that needs them is skipped without them."""
    folder = ROOT.parent / "shared"
    if not (folder / "benchmarks").is_dir():
        pytest.skip("../shared is not there")
    return folder


@pytest.fixture
def precedent(capfd, monkeypatch):
    """Run the command in this process, where the models and the JVM stay loaded between tests."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(_bytes(stdin)))))
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def precedent_process():
    """Run the command in a new process, after `prefix`, with `env` added to the environment."""

    def run(*arguments, stdin=b"", env=None, prefix=(), **options):
        done = subprocess.run(
            [*prefix, sys.executable, "-m", "resolver", *map(str, arguments)],
            input=_bytes(stdin),
            capture_output=True,
            env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
            **options,
        )
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    return run
