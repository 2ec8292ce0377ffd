"""One text of 200,000 words against one of 20,000, through `resolve --method evidence`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.resolve import first_words
from scripts.benchmarks.timing import PRECEDENT, Cost, Row, measure_command


def _cost(words: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n\n".join(first_words(words)), encoding="utf-8")
        return measure_command([*PRECEDENT, "resolve", "--input", path, "--method", "evidence"])


def run() -> Iterator[Row]:
    short, long = _cost(20_000), _cost(200_000)
    yield Row("200,000 words, time", long.cpu, "CPU-s", short.cpu, "20,000 words")
    yield Row("200,000 words, peak memory", long.peak_mb, "MB", short.peak_mb, "20,000 words")
