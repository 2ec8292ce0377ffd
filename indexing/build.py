"""Build an index, or add to one."""

import shutil
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, chain, zip_longest
from pathlib import Path

from indexing.duplicates import Piece, find_repeats, key_ranges, list_pieces
from indexing.errors import InputError
from indexing.executor import Executor, Progress
from indexing.folder import IndexFolder
from indexing.keep import KEEP_ALL, Keep
from indexing.lucene import MAX_SENTENCES, start
from indexing.manifest import FORMAT, DamagedIndex, Manifest
from indexing.pieces import KEYS, PIECE_SIZE, Batch, extract
from indexing.plan import Entry, batched, describe, starting_point
from indexing.sealed import Facts, name_for
from indexing.shards import plan_shards, write_shard
from indexing.sources import ReadOptions, Source, file_hashes, find_sources

_PIECES_VERSION = 2  # An unfinished build's pieces of another version are read again.
_MOST_LANES = 8
_COUNTS = ("records", "skipped", "characters", "read", "unwanted", "boilerplate", "length", "wordless")


@dataclass(frozen=True)
class Built:
    """What a build did. `replaced` is the manifest of an index that it dropped instead of adding to."""

    path: Path
    manifest: Manifest
    sources_read: int
    sentences_added: int
    ignored: list[Path]
    replaced: Manifest | None = None


def build(
    given: Iterable[str | Path | Source],
    path: str | Path,
    *,
    keep: Keep = KEEP_ALL,
    options: ReadOptions | None = None,
    start_again: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Built:
    """Add to the index in `path` the sources that it lacks, or with `start_again` index these alone.

    Readers see the old index until the new one is whole. After any failure the same call resumes.
    """
    options = options or ReadOptions()
    sources, ignored = find_sources(given)
    folder = IndexFolder(Path(path).expanduser().absolute())
    executor = Executor(workers, scheduler, progress)
    with folder.writing(), executor:
        old = _published(folder, start_again)
        hashes = executor.map("Hashing sources", file_hashes, [(run,) for run in batched(sources)])
        entries = [
            describe(folder, source, sha256, options)
            for source, sha256 in zip(sources, chain.from_iterable(hashes), strict=True)
        ]
        manifest = base = starting_point(folder, None if start_again else old, entries, keep)
        known = {entry["id"] for entry in base.sources}
        fresh: dict[Source, Entry] = {}
        for source, entry in zip(sources, entries, strict=True):
            if entry["id"] not in known:
                known.add(entry["id"])
                fresh[source] = entry
        if fresh:
            folder.work.mkdir(exist_ok=True)
            batches = _batches(fresh, options, keep)
            manifest = _extend(folder, base, _read(folder, batches, fresh, executor), fresh, executor)
            folder.publish(manifest)
            _clear_work(folder, batches)
        if fresh or not folder.work.exists():  # Otherwise an unfinished build may have shards here.
            folder.remove_unused(folder.shards, {shard["name"] for shard in manifest.shards})
    added = manifest.sentences - base.sentences
    return Built(folder.root, manifest, len(fresh), added, ignored, None if base is old else old)


def _published(folder: IndexFolder, start_again: bool) -> Manifest | None:
    """The manifest of what is there. Starting again is the cure for one that cannot be read."""
    try:
        return Manifest.read(folder.root) if folder.published else None
    except InputError:
        if start_again:
            return None
        raise


def _batches(fresh: dict[Source, Entry], options: ReadOptions, keep: Keep) -> list[Batch]:
    """A batch's name has two parts: where it lies, and all that decides its pieces."""
    batches = []
    for run in batched(list(fresh)):
        content = name_for(_PIECES_VERSION, asdict(keep), PIECE_SIZE, [(fresh[s]["id"], s.name) for s in run])
        name = f"{name_for(fresh[run[0]]['location'])}-{content}"
        batches.append(Batch(name, run, options, keep, PIECE_SIZE))
    return batches


def _clear_work(folder: IndexFolder, batches: list[Batch]) -> None:
    """Delete the pieces of any version of these sources. An unfinished build of others keeps its own."""
    done = {"repeats", *(batch.name.partition("-")[0] for batch in batches)}
    for path in folder.work.iterdir():
        if path.name.partition("-")[0] in done:
            shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        folder.work.rmdir()


def _read(
    folder: IndexFolder, batches: list[Batch], fresh: dict[Source, Entry], executor: Executor
) -> list[Facts]:
    """Extract the batches' pieces, in order, and fill in the hashes of the sources that are streamed."""
    total = sum(source.size for source in fresh) or 1
    lanes = [
        _lanes(sum(source.size for source in batch.sources), total, executor.workers) for batch in batches
    ]
    tasks = [
        (folder, batch, lane, count)
        for batch, count in zip(batches, lanes, strict=True)
        for lane in range(count)
    ]
    # Better to learn now that Java is missing than after hours of reading.
    executor.map("Starting Java", start, [()] * min(executor.workers, len(tasks)))
    with _counting_pieces(folder, executor.report):
        results = iter(executor.map("Reading", extract, tasks))
    pieces: list[Facts] = []
    for batch, count in zip(batches, lanes, strict=True):
        shares = [next(results) for _ in range(count)]
        pieces += filter(None, chain.from_iterable(zip_longest(*[share["pieces"] for share in shares])))
        if batch.sources[0].streamed:
            fresh[batch.sources[0]]["sha256"] = shares[0]["sha256"]
    return pieces


def _lanes(size: int, total: int, workers: int) -> int:
    """How many workers read a batch of `size` bytes: its share of them, if it has several pieces."""
    return max(1, min(round(workers * size / total), _MOST_LANES, 2 * size // PIECE_SIZE))


@contextmanager
def _counting_pieces(folder: IndexFolder, report: Progress) -> Iterator[None]:
    """Report progress within sources, since a single one can take hours."""
    over = threading.Event()

    def count() -> None:
        while not over.wait(10):
            size = len(list(folder.work.glob("*-piece-*"))) * PIECE_SIZE
            report(f"Reading: about {size // 10**6:,} MB of text so far")

    thread = threading.Thread(target=count, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _extend(
    folder: IndexFolder, base: Manifest, read: list[Facts], fresh: dict[Source, Entry], executor: Executor
) -> Manifest:
    """The manifest of `base` with shards for the pieces."""
    counts = Counter(dict.fromkeys([*_COUNTS, "duplicates"], 0))
    for more in [base.counts, *(facts["counts"] for facts in read)]:
        counts.update(more)
    filled = [facts for facts in read if facts["rows"]]
    firsts = [0, *accumulate(facts["rows"] for facts in filled)]
    pieces = [Piece(folder.work / facts["name"], firsts[n], facts["rows"]) for n, facts in enumerate(filled)]
    if not pieces and not base.shards:
        raise InputError(_nothing_to_index(counts))

    earlier = [folder.shards / shard["name"] for shard in base.shards]
    if missing := [path for path in earlier if not (path / KEYS).is_file()]:
        raise DamagedIndex.at(missing[0], "its keys are missing")
    name = name_for([shard.name for shard in earlier], [piece.folder.name for piece in pieces])
    listing = folder.work / f"repeats-{name}-listing"
    list_pieces(listing, folder.scratch, pieces)
    ranges = key_ranges(base.sentences + firsts[-1]) if pieces else []
    repeats = [folder.work / f"repeats-{name}-{number}" for number in range(len(ranges))]
    tasks = [
        (out, folder.scratch, earlier, listing, *keys) for out, keys in zip(repeats, ranges, strict=True)
    ]
    repeated = sum(facts["repeats"] for facts in executor.map("Finding duplicates", find_repeats, tasks))
    counts["duplicates"] += repeated
    if base.sentences + firsts[-1] - repeated > MAX_SENTENCES:
        raise InputError(f"one index holds at most {MAX_SENTENCES:,} sentences; index fewer sources")

    runs = [
        (folder.shards / name_for(name, run[0].first, len(run)), folder.scratch, run, repeats, base.sentences)
        for run in plan_shards(pieces)
    ]
    shards = [shard for shard in executor.map("Writing shards", write_shard, runs) if shard["sentences"]]
    sources = [*base.sources, *fresh.values()]
    return replace(base, sources=sources, counts=dict(counts), shards=base.shards + shards, format=FORMAT)


def _nothing_to_index(counts: Counter[str]) -> str:
    if counts["read"] > counts["wordless"]:
        return f"the filter kept none of the {counts['read']:,} sentences read; --keep all indexes them all"
    skipped = f" ({counts['skipped']:,} bad records were skipped)" if counts["skipped"] else ""
    return f"the sources hold no sentences{skipped}"
