"""Frames mined a CPU-second, against parsing every sentence, and the share of frames the filter loses."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from indexing.textfiles import read_lines
from resolver.examples.frames import frames_in
from resolver.examples.mining import mine_shard, read_frames
from resolver.syntax import parser, pipeline
from resolver.syntax.parse import Parse
from resolver.text.normalise import plain
from scripts.benchmarks.index_inputs import CLAUSES, WEB
from scripts.benchmarks.timing import Row, measure

SENTENCES = 3_000


def _sentences(path: Path) -> list[str]:
    import spacy

    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    lines = (line for record in read_lines(path) for line in json.loads(record)["text"].split("\n"))
    return list(islice((sentence.text for doc in splitter.pipe(lines) for sentence in doc.sents), SENTENCES))


def _count(parses: Iterable[Parse], into: list[int]) -> None:
    into.append(sum(len(list(frames_in(parse))) for parse in parses))


def run() -> Iterator[Row]:
    """Web text as it comes, and sentences that were already chosen for a connective and a pronoun."""
    pipeline.load()
    import spacy

    stock = spacy.load(pipeline.MODEL, exclude=["ner"])
    for name, path in (("web text", WEB[3]), ("chosen sentences", CLAUSES[5])):
        sentences, found = _sentences(path), [0]
        with TemporaryDirectory() as folder:
            part = Path(folder) / "part"
            mine_shard(enumerate(sentences), part)  # Fills the caches that a long run has.
            ours = measure(partial(mine_shard, enumerate(sentences), part)).cpu
            mined = len(list(read_frames(part)))
        docs = stock.pipe(plain(sentence) for sentence in sentences)
        baselines = {
            "spaCy's pipeline without entities on every sentence": (
                Parse.of_docs(d.text, [(0, d)]) for d in docs
            ),
            "our parser settings on every sentence": parser.parse_sentences(sentences),
        }
        for baseline, parses in baselines.items():
            cost = measure(partial(_count, parses, found)).cpu
            yield Row(f"mining {name}", mined / ours, "frames/CPU-s", found[-1] / cost, baseline)
        yield Row(f"frames lost to the filter, {name}", 100 * (1 - mined / found[-1]), "%")
