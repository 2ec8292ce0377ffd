"""Peak memory of a resumable job with one worker, for ten times as many records.

The records are the web documents, cut up, so the vocabulary grows as it does in real text.
With words in every record, which takes a quarter of an hour: python -m scripts.benchmarks.resolve_memory
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from scripts.benchmarks.resolve import web_documents, write_records
from scripts.benchmarks.timing import PRECEDENT, Row, measure_command, print_rows


def _texts(words: int) -> Iterator[str]:
    for document in web_documents():
        found = document.split()
        yield from (" ".join(found[first : first + words]) for first in range(0, len(found), words))


def _thinned(texts: Iterator[str], every: int) -> Iterator[str]:
    """Texts with blank ones between them, which all differ and pass through everything but the models."""
    for number in count():
        yield f"{number:b}".replace("0", " ").replace("1", "\t") if number % every else next(texts)


def run(records: int = 100_000, words: int = 20, every: int = 20, method: str = "evidence") -> Iterator[Row]:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for size in (records // 10, records):
            source = write_records(Path(folder, "in.jsonl"), islice(_thinned(_texts(words), every), size))
            options = ["--input", source, "--output", Path(folder, "out.jsonl"), "--method", method]
            peaks.append(measure_command([*PRECEDENT, "resolve", *options, "--workers", 1]).peak_mb)
    name = f"{method}, {records:,} records, one in {every} with {words} words"
    yield Row(name, peaks[1], "MB", peaks[0], "a tenth of them")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--words", type=int, default=20, help="in a record")
    parser.add_argument(
        "--every", type=int, default=1, help="to save time, leave all but each Nth record blank"
    )
    parser.add_argument("--method", default="evidence")
    print_rows(run(**vars(parser.parse_args())))
