"""The fast linker: the coreference head on the parse's mentions, static vectors and the corpus's counts."""

from functools import cache
from pathlib import Path

import numpy as np

from resolver.discourse.head import Head
from resolver.discourse.mention_features import Sheet
from resolver.discourse.scores import LinkScores
from resolver.examples.corpus import Corpus
from resolver.examples.vectors import vectors
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse


def word_vectors(sheet: Sheet) -> np.ndarray:
    """The static vector of a common noun, or of a pronoun's predicate. Names have none."""
    lemmas = sheet.parse.lemmas
    described = zip(sheet.mentions, sheet.predicates, strict=True)
    return vectors(
        verb if m.is_pronoun else lemmas[m.head] if m.form != "name" else "" for m, verb in described
    )


@cache
def _head(file: Path, _changed: int) -> Head:
    return Head(file)


class FeatureLinker:
    """Scores links with the weights in `file`."""

    def __init__(self, file: Path, corpus: Corpus) -> None:
        self._head, self._corpus = _head(file, file.stat().st_mtime_ns), corpus

    def __call__(self, parse: Parse, mentions: list[Mention] | None = None) -> LinkScores:
        """The scores of the mentions given, or else of the parse's own."""
        sheet = Sheet(parse, mentions_in(parse) if mentions is None else mentions)
        return self._head.scores(sheet, word_vectors(sheet), self._corpus)
