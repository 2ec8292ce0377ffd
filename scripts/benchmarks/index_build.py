"""Building from the `web-*` shards and from a tenth of them, with one worker; the best of three turns."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from indexing import Index
from scripts.benchmarks.index_inputs import CACHE, WEB, build_command, tenth
from scripts.benchmarks.timing import Cost, Row, measure_command

_SCRATCH = CACHE / "builds"
_API = "import sys, resolver.indexes as i; i.build_index(sys.argv[2:], sys.argv[1], workers=1)"
_BASELINE = [sys.executable, "-m", "scripts.benchmarks.index_baseline"]


def _turn(sources: list[Path]) -> tuple[Cost, Cost, Cost]:
    shutil.rmtree(_SCRATCH, ignore_errors=True)
    return (
        build_command(sources, _SCRATCH / "command"),
        measure_command([*_BASELINE, _SCRATCH / "plain", *sources]),
        measure_command([sys.executable, "-c", _API, _SCRATCH / "api", *sources]),
    )


def run() -> Iterator[Row]:
    peaks = []
    for sources in (tenth("web", WEB), WEB):
        turns = [_turn(sources) for _ in range(3)]
        command, plain, api = (min(costs, key=lambda cost: cost.cpu) for costs in zip(*turns, strict=True))
        with Index.open(_SCRATCH / "command") as index:
            text, size = index.manifest.counts["characters"] / 1e6, index.size() / 1e6
        shutil.rmtree(_SCRATCH)
        for way, cost in (("command", command), ("Python", api)):
            name = f"{text:.0f} MB of text, {way}"
            yield Row(name, text / cost.cpu, "MB per CPU-second", text / plain.cpu, "plain IndexWriter")
        yield Row(f"{text:.0f} MB of text, size of the index", size, "MB", text, "the text")
        peaks.append(command.peak_mb)
    yield Row("Peak memory of the worker", peaks[1], "MB", peaks[0], "a tenth of the input")
