"""One long text against one of a tenth of its length, through `resolve`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.resolve import first_words
from scripts.benchmarks.timing import PRECEDENT, Cost, Row, measure_command

WORDS = {"evidence": 200_000, "hybrid": 50_000}


def _cost(method: str, words: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n\n".join(first_words(words)), encoding="utf-8")
        return measure_command([*PRECEDENT, "resolve", "--input", path, "--method", method])


def run() -> Iterator[Row]:
    for method, words in WORDS.items():
        short, long = _cost(method, words // 10), _cost(method, words)
        yield Row(f"{method}, {words:,} words, time", long.cpu, "CPU-s", short.cpu, "a tenth of them")
        yield Row(
            f"{method}, {words:,} words, peak memory", long.peak_mb, "MB", short.peak_mb, "a tenth of them"
        )
