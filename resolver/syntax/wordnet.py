"""WordNet 3.0: where its files are, and NLTK's slow, complete reader."""

import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from resolver.home import home, require_intact


def folder() -> Path:
    """Where the database is installed."""
    return home() / "wordnet"


@cache
def files() -> Path:
    """That folder, after a quick check of its files."""
    return require_intact(folder())


def reader() -> Any:
    """NLTK's reader. It takes seconds to load, so resolving never uses it."""
    return _reader(folder())


@cache
def _reader(root: Path) -> Any:
    require_intact(root)
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping that only other languages need."""

    nltk.data.path.append(str(root))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return English(str(root), None)


def usage_examples() -> Iterator[tuple[str, str]]:
    """Every usage example, with the name of its sense in place of a URL."""
    for synset in reader().all_synsets():
        for example in synset.examples():
            yield example, f"wordnet/{synset.name()}"
