"""Building from the `web-*` shards and from a tenth of them, with one worker."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from indexing import Index
from scripts.benchmarks.index_inputs import WEB, build_command, tenth
from scripts.benchmarks.timing import Row, measure_command

_API = "import sys, resolver.indexes as i; i.build_index(sys.argv[2:], sys.argv[1], workers=1)"
_BASELINE = [sys.executable, "-m", "scripts.benchmarks.index_baseline"]


def run() -> Iterator[Row]:
    peaks = []
    for sources in (tenth("web", WEB), WEB):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            command = build_command(sources, folder / "command")
            plain = measure_command([*_BASELINE, folder / "plain", *sources])
            api = measure_command([sys.executable, "-c", _API, folder / "api", *sources])
            with Index.open(folder / "command") as index:
                text, size = index.manifest.counts["characters"] / 1e6, index.size() / 1e6
        for way, cost in (("command", command), ("Python", api)):
            name = f"{text:.0f} MB of text, {way}"
            yield Row(name, text / cost.cpu, "MB per CPU-second", text / plain.cpu, "plain IndexWriter")
        yield Row(f"{text:.0f} MB of text, size of the index", size, "MB", text, "the text")
        peaks.append(command.peak_mb)
    yield Row("Peak memory of the worker", peaks[1], "MB", peaks[0], "a tenth of the input")
