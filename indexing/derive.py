"""Compute something from every sentence, part by part, and publish it with the index."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path

from indexing.executor import Executor, Progress
from indexing.folder import IndexFolder
from indexing.manifest import Manifest
from indexing.sealed import Facts, name_for, seal_once
from indexing.store import read_sentences

PART_SIZE = 50_000
_OUTPUT = "output"

type ShardFunction = Callable[[Iterator[tuple[int, str]], Path], object]
type MergeFunction = Callable[[list[Path], Path], object]


def derive(
    index: str | Path,
    name: str,
    version: str | int,
    shard_function: ShardFunction,
    merge_function: MergeFunction,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    prepare: Callable[[], object] | None = None,
) -> Path:
    """Make, and return, the folder that `Index.derived(name)` gives.

    `shard_function(sentences, file)` gets the (id, text) of at most 50,000 consecutive sentences and writes
    one file, at exactly that path. `merge_function(files, folder)` gets those files in the order of the ids
    and fills an empty folder. Each file is kept, and made again only for another `version`.
    Each worker process on this machine first calls `prepare`.
    """
    if not re.fullmatch(r"[\w-]+", name):
        raise ValueError(f"{name!r} cannot name a folder")
    folder = IndexFolder(Path(index).expanduser().absolute())
    folder.require_index()
    executor = Executor(workers, scheduler, progress, prepare)
    with folder.writing(), executor:
        manifest = Manifest.read(folder.root)
        home = folder.derived / name
        home.mkdir(exist_ok=True)
        tasks = [
            (
                home / name_for(version, content, first_id, rows.start, rows.stop),
                folder,
                shard,
                first_id,
                rows,
            )
            for shard, content, first_id, rows in _parts(manifest)
        ]
        executor.map(f"Deriving {name}", _derive_part, [(shard_function, *task) for task in tasks])
        parts = [task[0].name for task in tasks]

        def merge(draft: Path) -> Facts:
            merge_function([home / part / _OUTPUT for part in parts], draft)
            return {}

        executor.report(f"Merging {name}")
        merged = home / f"merged-{name_for(parts)}"
        seal_once(merged, folder.scratch, merge)
        entry = {"version": version, "sentences": manifest.sentences, "merged": merged.name, "parts": parts}
        folder.publish(replace(manifest, derived={**manifest.derived, name: entry}))
        folder.remove_unused(home, {merged.name, *parts})
    return merged


def _parts(manifest: Manifest) -> Iterator[tuple[str, str, int, range]]:
    """Each part's shard, that shard's content hash and first id, and the part's rows within it."""
    first_id = 0
    for shard in manifest.shards:
        size = shard["sentences"]
        count = ceil(size / PART_SIZE)
        for part in range(count):
            yield (
                shard["name"],
                shard["content"],
                first_id,
                range(size * part // count, size * (part + 1) // count),
            )
        first_id += size


def _derive_part(
    function: ShardFunction, out: Path, folder: IndexFolder, shard: str, first_id: int, rows: range
) -> None:
    def write(draft: Path) -> Facts:
        sentences = zip(rows, read_sentences(folder.shards / shard, rows), strict=True)
        function(((first_id + row, sentence.text) for row, sentence in sentences), draft / _OUTPUT)
        if not (draft / _OUTPUT).is_file():
            raise RuntimeError("the shard function wrote no file at the path that it was given")
        return {}

    seal_once(out, folder.scratch, write)
