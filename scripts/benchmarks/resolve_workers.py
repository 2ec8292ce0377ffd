"""Resolving web documents with two workers and with one. It needs two idle cores.

For five minutes of work with each method: python -m scripts.benchmarks.resolve_workers --seconds 300
"""

import argparse
import filecmp
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from scripts.benchmarks.resolve import first_words, write_records
from scripts.benchmarks.timing import PRECEDENT, Row, measure_command, print_rows

# Roughly; they only size the input.
WORDS_PER_SECOND = {"hybrid": 1_200, "evidence": 5_000}


def _compare(method: str, words: int, format_: str, folder: Path) -> Iterator[Row]:
    source = write_records(folder / "in.jsonl", first_words(words))
    command = [*PRECEDENT, "resolve", "--input", source, "--method", method, "--format", format_]
    # One worker means one core: a single process would otherwise spread its matrix products over both.
    with patch.dict(os.environ, OMP_NUM_THREADS="1"):
        two, one = (
            measure_command([*command, "--workers", n, "--output", folder / f"out-{n}"]) for n in (2, 1)
        )
    if not filecmp.cmp(folder / "out-1", folder / "out-2", shallow=False):
        raise RuntimeError(f"{method}: two workers wrote other bytes than one")
    yield Row(
        f"{method}, {words:,} words, two workers", words / two.wall, "words/s", words / one.wall, "one worker"
    )
    yield Row(f"{method}, two workers, by the clock", two.wall, "s", one.wall, "one worker")


def run(
    seconds: int = 60, methods: Sequence[str] = (*WORDS_PER_SECOND,), format_: str = "json"
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for method in methods:
            yield from _compare(method, seconds * WORDS_PER_SECOND[method], format_, Path(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=300, help="of work for one worker, roughly")
    parser.add_argument(
        "--methods", nargs="+", choices=list(WORDS_PER_SECOND), default=list(WORDS_PER_SECOND)
    )
    parser.add_argument("--format", dest="format_", default="json")
    print_rows(run(**vars(parser.parse_args())))
