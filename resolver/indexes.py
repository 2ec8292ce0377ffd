"""Build and mine an index of precedents."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from corpora.c4 import SLICES
from indexing.errors import InputError
from indexing.keep import KEEP_ALL, WEB_BOILERPLATE, Keep
from indexing.manifest import Manifest
from indexing.sources import ReadOptions, Source
from resolver.home import default_index, own_index
from resolver.syntax.connectives import CONNECTIVES, SUBORDINATING
from resolver.syntax.pipeline import keep_torch_from_spacy

if TYPE_CHECKING:
    from indexing.build import Built


def _any_of(words: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(sorted(words))})\b"


_SUBJECT = _any_of(["i", "we", "you", "he", "she", "it", "they"])
_PRONOUN = _any_of([_SUBJECT, "me", "us", "him", "her", "them", "his", "its", "their"])
_TELLING = _any_of(
    word for word, relation in CONNECTIVES.items() if relation in {"cause", "concession", "contrast"}
)

# A long sentence has more rival antecedents and parses worse, so it must be of the most useful kind.
PRECEDENTS = Keep(
    "precedents",
    wanted={
        rf"{_any_of(CONNECTIVES)}\W+(?:[^ ]+ ){{0,2}}\W?{_PRONOUN}": 150,
        rf"^\W*{_any_of(SUBORDINATING)}.*,.*{_PRONOUN}": 150,
        rf"{_TELLING}\W+{_SUBJECT}": 260,
    },
    boilerplate=WEB_BOILERPLATE,
    shortest=15,
    ignore_numbers=True,
)
FILTERS = {keep.name: keep for keep in (PRECEDENTS, KEEP_ALL)}


def build_index(
    sources: str | Path | Iterable[str | Path],
    index: str | Path | None = None,
    *,
    keep: str | None = None,
    text_field: str = "text",
    encoding: str = "utf-8",
    skip_bad: bool = False,
    replace: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Built:
    """Index files, folders or a named C4 slice, adding to what `index` holds unless `replace` is set.

    `keep` is "precedents" or "all". Left out, it is the existing index's setting, or else "precedents".
    """
    from indexing.build import build

    path = Path(index or own_index()).expanduser()
    if keep is not None and keep not in FILTERS:
        raise InputError(f"--keep must be one of {', '.join(FILTERS)}, not {keep!r}")
    chosen = FILTERS[keep or PRECEDENTS.name]
    if keep is None and not replace:
        with suppress(InputError):  # No index yet; the build reports a damaged one.
            chosen = Keep(**Manifest.read(path).settings["keep"])
    given = [sources] if isinstance(sources, str | Path) else sources
    return build(
        [source for item in given for source in _expand(item)],
        path,
        keep=chosen,
        options=ReadOptions(text_field, encoding, skip_bad),
        start_again=replace,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
    )


def mine_index(
    index: str | Path | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> Path:
    """Parse the indexed sentences into examples, and return their folder. Only new sentences are parsed."""
    from indexing.derive import derive
    from resolver.examples import mining

    path = index or default_index()
    return derive(
        path,
        "examples",
        mining.VERSION,
        mining.mine_shard,
        mining.merge,
        workers,
        scheduler,
        progress,
        keep_torch_from_spacy,
    )


def _expand(item: str | Path) -> Iterable[str | Path | Source]:
    if isinstance(item, str) and item in SLICES:
        return SLICES[item].sources()
    if isinstance(item, str) and item.startswith("c4") and not Path(item).exists():
        raise InputError(f"{item}: no such file or folder; the named slices are {', '.join(SLICES)}")
    return [item]
