"""Resolve web documents, and check that every offset slices to its text.

For a longer run: python -m scripts.benchmarks.resolve_soak --documents 5000 --method evidence
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from indexing.textfiles import read_lines
from scripts.benchmarks.resolve import web_documents, write_records
from scripts.benchmarks.timing import PRECEDENT, Row, measure_command


def misplaced(text: str, answer: dict[str, Any]) -> list[Any]:
    """The spans in a line of `resolve --format json` that are not where they claim to be in `text`."""
    pronouns = answer["pronouns"]
    spans = [span for p in pronouns for span in (p, *p["antecedents"], *p["candidates"])]
    places = [place for cluster in answer["clusters"] for place in cluster]
    places += [evidence["supports"] for pronoun in pronouns for evidence in pronoun["evidence"]]
    return [
        span for span in spans if not span["text"] or text[span["start"] : span["end"]] != span["text"]
    ] + [place for place in places if not 0 <= place[0] < place[1] <= len(text)]


def run(documents: int = 50, method: str = "evidence") -> Iterator[Row]:
    texts = list(islice(web_documents(), documents))
    pronouns = 0
    with tempfile.TemporaryDirectory() as folder:
        source, result = write_records(Path(folder, "in.jsonl"), texts), Path(folder, "out.jsonl")
        options = ["--input", source, "--output", result, "--method", method, "--format", "json"]
        cost = measure_command([*PRECEDENT, "resolve", *options])
        for text, answer in zip(texts, map(json.loads, read_lines(result, limit=2**31)), strict=True):
            if wrong := misplaced(text, answer):
                raise RuntimeError(f"document {answer['id']} has a wrong span: {wrong[0]}")
            pronouns += len(answer["pronouns"])
    yield Row(f"{method}, {len(texts):,} documents, every span in place", pronouns, "pronouns")
    yield Row("rate, with start-up", sum(len(text.split()) for text in texts) / cost.cpu, "words/CPU-s")
    yield Row("peak memory", cost.peak_mb, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=5000)
    parser.add_argument("--method", default="evidence")
    for row in run(**vars(parser.parse_args())):
        print(f"{row.name}: {row.value:,.0f} {row.unit}")
