"""Resolving web documents through the command line, the Python API and the spaCy component.

Each figure comes from a fresh process. The rate after start-up is the extra words over the extra CPU time
between the two sizes.
"""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from indexing.textfiles import read_lines
from scripts.benchmarks.timing import PRECEDENT, SHARED, Row, measure_command

WORDS = {"evidence": 8_000, "hybrid": 3_000}
LOAD_SPACY = "import spacy; nlp = spacy.load('en_core_web_sm')"

_TEXTS = "import json, sys; texts = (json.loads(line)['text'] for line in open(sys.argv[1]))"
_PIPE = "for doc in nlp.pipe(texts): pass"
_ADD = "nlp.add_pipe('precedent', config={'method': sys.argv[2]})"
_PROGRAMS = {
    "spaCy": [LOAD_SPACY, _PIPE],
    "Python API": [
        "from resolver import Resolver",
        "for r in Resolver(sys.argv[2]).resolve_many(texts): pass",
    ],
    "component after en_core_web_sm": [LOAD_SPACY, _ADD, _PIPE],
    "component in a blank pipeline": ["import spacy; nlp = spacy.blank('en')", _ADD, _PIPE],
}


def web_documents() -> Iterator[str]:
    """The texts of the shared web pages, in order."""
    for path in sorted(SHARED.glob("corpus/web-*")):
        yield from (json.loads(line)["text"] for line in read_lines(path))


def first_words(count: int) -> Iterator[str]:
    """The first web documents, with the last one cut so that they hold `count` words."""
    for text in web_documents():
        words = text.split()
        if len(words) >= count:
            yield text.rsplit(None, len(words) - count)[0]
            return
        count -= len(words)
        yield text


def write_records(path: Path, texts: Iterable[str]) -> Path:
    """Save texts as JSON Lines."""
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def _seconds(way: str, path: Path, method: str) -> float:
    if way in _PROGRAMS:
        return measure_command([sys.executable, "-c", "\n".join([_TEXTS, *_PROGRAMS[way]]), path, method]).cpu
    return measure_command(
        [*PRECEDENT, "resolve", "--input", path, "--method", method, "--format", "json"]
    ).cpu


def _compare(method: str, words: int, folder: Path) -> Iterator[Row]:
    sizes = (words, 10 * words)
    paths = [write_records(folder / f"{size}.jsonl", first_words(size)) for size in sizes]
    spacy = [_seconds("spaCy", path, method) for path in paths]
    for way in ("command line", *list(_PROGRAMS)[1:]):
        seconds = [_seconds(way, path, method) for path in paths]
        for size, own, baseline in zip(sizes, seconds, spacy, strict=True):
            yield Row(f"{method}, {way}, {size:,} words", own, "CPU-s", baseline, "spaCy alone")
        rate, spacy_rate = (9 * words / (large - small) for small, large in (seconds, spacy))
        yield Row(f"{method}, {way}, after start-up", rate, "words/CPU-s", spacy_rate, "spaCy alone")


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for method, words in WORDS.items():
            yield from _compare(method, words, Path(folder))
