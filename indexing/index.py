"""An open index."""

import shlex
import weakref
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, groupby
from pathlib import Path
from typing import Self

from indexing.errors import InputError
from indexing.folder import IndexFolder
from indexing.manifest import MANIFEST, DamagedIndex, Manifest
from indexing.patterns import Pattern, PatternLike
from indexing.sealed import damaged_files
from indexing.search import Hit, best_matches
from indexing.search_client import RemotePostings, start_server
from indexing.store import Sentence, read_sentences


class Index:
    """The index as it was when opened, whatever is built afterwards. Safe from several threads.

    Opening reads only the manifest, and the first search starts Java in a process of its own.
    """

    def __init__(self, folder: IndexFolder) -> None:
        folder.require_index()
        hold = folder.hold_for_reading()
        self._release = weakref.finalize(self, hold.close) if hold else None
        self.path = folder.root
        self.manifest = Manifest.read(folder.root)
        self.fingerprint = self.manifest.fingerprint
        self._folder = folder
        self._shards = [folder.shards / shard["name"] for shard in self.manifest.shards]
        self._first_ids = [0, *accumulate(shard["sentences"] for shard in self.manifest.shards)]
        self._postings: RemotePostings | None = None
        self._checked: set[Path] = set()

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls(IndexFolder(Path(path).expanduser().absolute()))

    def __len__(self) -> int:
        return self._first_ids[-1]

    def __repr__(self) -> str:
        return f"<Index {self.path}: {len(self):,} sentences, fingerprint {self.fingerprint}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let a later build delete the files that it replaces."""
        postings, self._postings = self._postings, None
        if postings:
            postings.close()
        if self._release:
            self._release()

    def sentences(self, ids: Iterable[int]) -> list[Sentence]:
        """The (text, url) of each id, in the order asked. Ids run from 0, and adding sources keeps them."""
        wanted = [int(number) for number in ids]
        if wanted and not 0 <= min(wanted) <= max(wanted) < len(self):
            raise IndexError(f"sentence ids run from 0 to {len(self) - 1}")
        found: dict[int, Sentence] = {}
        for shard, group in groupby(sorted(wanted), lambda number: bisect_right(self._first_ids, number) - 1):
            numbers = list(group)
            within = [number - self._first_ids[shard] for number in numbers]
            found.update(zip(numbers, read_sentences(self._shards[shard], within), strict=True))
        return [found[number] for number in wanted]

    def search(self, pattern: PatternLike, limit: int = 10) -> list[Hit]:
        """The sentences that match, best first by BM25 and then by id.

        `pattern` is text such as `"* shot * but *"`, or a list in which an item may be a collection of
        alternative words: `[{"shot", "shoots"}, "*", "but"]`.
        """
        parsed = Pattern.parse(pattern)
        if limit < 1:
            raise InputError(f"the limit must be at least 1, not {limit}")
        with self._searching() as postings:
            return best_matches(parsed, limit, postings, self.sentences)

    def frequencies(self, alternatives: Iterable[Collection[str]]) -> list[int]:
        """For each collection of alternative words, how many sentences have each of them, summed."""
        slots = [Pattern.parse([words]).slots[0] for words in alternatives]
        with self._searching() as postings:
            return postings.frequencies(slots)

    def prepare(self) -> None:
        """Begin to start Java, and return at once. A later first search then waits less, or not at all."""
        start_server()

    @contextmanager
    def _searching(self) -> Iterator[RemotePostings]:
        self._postings = postings = self._postings or RemotePostings([s / "postings" for s in self._shards])
        try:
            yield postings
        except OSError as error:
            raise DamagedIndex.at(self._folder.shards, error) from None

    def derived(self, name: str, version: str | int | None = None) -> Path | None:
        """The folder that `derive` made, if there is one, and of this version if one is given.

        After sources are added it covers the earlier sentences only, until it is derived again.
        Raises `DamagedIndex` if a quick check of its files fails.
        """
        entry = self.manifest.derived.get(name)
        if entry is None or (version is not None and entry["version"] != version):
            return None
        folder: Path = self._folder.derived / name / entry["merged"]
        if folder not in self._checked:
            self._refuse(damaged_files(folder, quick=True))
            self._checked.add(folder)
        return folder

    def verify(self) -> None:
        """Read every file and compare its checksum. Raises `DamagedIndex` naming the first that differs."""
        manifest = self.path / MANIFEST
        if manifest.read_bytes() != Manifest.read(self.path).to_bytes():
            raise DamagedIndex.at(manifest, "it has been changed")
        self._refuse([path for folder in self._sealed_folders() for path in damaged_files(folder)])

    def _refuse(self, damaged: list[Path]) -> None:
        """The shards are checked before what was derived from them, so the first file tells the cure."""
        if not damaged:
            return
        others = f" (and {len(damaged) - 1} more)" if len(damaged) > 1 else ""
        cause = f"it is missing or changed{others}"
        if damaged[0].is_relative_to(self._folder.derived):
            cure = f"`precedent index mine --index {shlex.quote(str(self.path))}` makes it again"
            raise DamagedIndex.at(damaged[0], cause, cure)
        raise DamagedIndex.at(damaged[0], cause)

    def size(self) -> int:
        """Bytes on disk, with what has been derived."""
        paths = (path for folder in self._sealed_folders() for path in folder.rglob("*") if path.is_file())
        return sum(path.stat().st_size for path in [self.path / MANIFEST, *paths])

    def _sealed_folders(self) -> list[Path]:
        return self._shards + [
            self._folder.derived / name / folder
            for name, entry in self.manifest.derived.items()
            for folder in [entry["merged"], *entry["parts"]]
        ]
