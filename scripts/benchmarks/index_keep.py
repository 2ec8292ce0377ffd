"""The paper's method on DPR train, with the default filter and with `--keep all`."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from resolver.indexes import build_index
from scripts.benchmarks.index_inputs import CACHE, CORPUS, WEB
from scripts.benchmarks.timing import PRECEDENT, SHARED, Row

_QUESTIONS = SHARED / "benchmarks" / "dpr" / "train.c.txt"


def _results(sources: Path | list[Path], name: str, keep: str) -> dict[str, float]:
    built = build_index(sources, CACHE / f"{name}-{keep}", keep=keep)
    command = [
        *PRECEDENT,
        "evaluate",
        _QUESTIONS,
        "--method",
        "paper",
        "--index",
        built.path,
        "--format",
        "json",
    ]
    decided = json.loads(subprocess.check_output(list(map(str, command))))["questions"]["decided_correct"]
    return {
        "sentences": built.manifest.sentences,
        "decisions": decided["total"],
        "right": decided["count"],
        "per cent right": 100 * decided["value"],
    }


def run() -> Iterator[Row]:
    for name, sources in (("corpus", CORPUS), ("web", WEB)):
        default, everything = (_results(sources, name, keep) for keep in ("precedents", "all"))
        for figure, value in default.items():
            yield Row(f"{name}, {figure}", value, "", everything[figure], "--keep all")
