"""The starter index: WordNet's usage examples, so that the first command works with no corpus."""

import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from indexing import Index
from indexing.errors import PrecedentError
from indexing.folder import WRITER_LOCK
from resolver.examples import mining
from resolver.home import starter_index
from resolver.indexes import build_index, mine_index
from resolver.syntax import wordnet


def is_mined(index: Index) -> bool:
    """Whether this version's examples were mined from all of the index."""
    if index.derived("examples", mining.VERSION) is None:
        return False
    return bool(index.manifest.derived["examples"]["sentences"] == len(index))


def check() -> None:
    """Raise an error unless the starter index is there, undamaged and mined."""
    try:
        with Index.open(starter_index()) as index:
            index.verify()
            if is_mined(index):
                return
        cause = f"{starter_index()} is out of date"
    except PrecedentError as error:
        cause = str(error).partition("; ")[0]  # Without the cure, which is for a user's own index.
    raise PrecedentError(f"{cause}: run `precedent setup`")


def install(progress: Callable[[str], None]) -> None:
    """Build and mine the starter index, in place of whatever an earlier `setup` left."""
    if (starter_index() / WRITER_LOCK).exists():
        shutil.rmtree(starter_index())
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "wordnet-examples.jsonl")
        lines = (json.dumps({"text": text, "url": url}) + "\n" for text, url in wordnet.usage_examples())
        source.write_text("".join(lines))
        build_index(source, starter_index(), keep="all", workers=1, progress=progress)
    mine_index(starter_index(), workers=1, progress=progress)
