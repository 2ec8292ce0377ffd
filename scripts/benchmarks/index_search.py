"""The best 16 hits in an index of all of `../shared/corpus`, against one of a tenth of it."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from indexing import Index
from resolver.indexes import build_index
from scripts.benchmarks.index_inputs import (
    CACHE,
    CLAUSES,
    CORPUS,
    FREQUENT_PATTERNS,
    USUAL_PATTERNS,
    WEB,
    tenth,
)
from scripts.benchmarks.timing import PRECEDENT, Row, measure, measure_command

_TENTH = "a tenth of the sentences"
_FETCH = (
    "import sys, indexing; i = indexing.Index.open(sys.argv[1]); i.sentences(range(0, len(i), len(i) // 16))"
)


def run() -> Iterator[Row]:
    paths = [
        build_index(CORPUS, CACHE / "corpus-precedents").path,
        build_index(tenth("corpus", [*CLAUSES, *WEB]), CACHE / "corpus-tenth-precedents").path,
    ]
    indexes = [Index.open(path) for path in paths]
    yield Row("Sentences", len(indexes[0]), "", len(indexes[1]), _TENTH)

    patterns = USUAL_PATTERNS + FREQUENT_PATTERNS
    rounds = [
        [[measure(partial(index.search, pattern, 16)).wall for index in indexes] for pattern in patterns]
        for _ in range(4)
    ]
    times = 1000 * np.median(rounds[1:], axis=0)  # The first round warms the JVM up.
    usual = len(USUAL_PATTERNS)
    for name, chosen in (("all", times), ("usual", times[:usual]), ("frequent-word", times[usual:])):
        for percentile in (50, 95):
            large, small = np.percentile(chosen, percentile, axis=0)
            yield Row(f"Python, {name} patterns, {percentile}th percentile", large, "ms", small, _TENTH)

    commands = {
        "`search`, cold": [*PRECEDENT, "search", FREQUENT_PATTERNS[0], "--index"],
        "Open and fetch 16 sentences, cold": [sys.executable, "-c", _FETCH],
        "`index verify`": [*PRECEDENT, "index", "verify", "--index"],
    }
    for name, command in commands.items():
        full, part = (measure_command([*command, path]) for path in paths)
        yield Row(name, full.cpu, "CPU-s", part.cpu, _TENTH)
        yield Row(f"{name}, peak memory of the larger process", full.peak_mb, "MB", part.peak_mb, _TENTH)
