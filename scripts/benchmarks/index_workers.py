"""Building from four `clauses-*` shards with two workers and with one. It needs two idle cores."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from indexing import Index
from scripts.benchmarks.index_inputs import CLAUSES, build_command
from scripts.benchmarks.timing import Row


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        two, one = (build_command(CLAUSES[:4], Path(folder, str(workers)), workers) for workers in (2, 1))
        with Index.open(Path(folder, "1")) as index:
            text = index.manifest.counts["characters"] / 1e6
    yield Row("Two workers", text / two.wall, "MB per second", text / one.wall, "one worker")
    yield Row("Two workers, CPU time", two.cpu, "s", one.cpu, "one worker")
