"""The first step of a build: cut the sources into pieces and keep each piece's wanted sentences."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from compression import zstd
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np
import xxhash

from indexing.folder import IndexFolder
from indexing.keep import Keep
from indexing.records import BadRecord, RawRecord, parse_record, read_records, record_size
from indexing.sealed import Facts, finished, seal, seal_once
from indexing.sources import ReadOptions, Source
from indexing.words import word_lines

PIECE_SIZE = 8_000_000
KEYS, ROWS_BY_KEY = "keys.bin", "rows-by-key.bin"

_ROWS = "rows.zst"
_CHUNK = 4_096
_ZEROS = bytes.maketrans(b"123456789", b"000000000")


@dataclass(frozen=True)
class Batch:
    """One large source, or several small ones, read as a single run of records."""

    name: str
    sources: list[Source]
    options: ReadOptions
    keep: Keep
    piece_size: int


def extract(folder: IndexFolder, batch: Batch, lane: int, lanes: int) -> Facts:
    """Write every `lanes`-th piece of the batch from `lane` on. Returns their facts, and a stream's hash.

    A compressed file cannot be entered in the middle. So each lane reads all of it, which is quick,
    and parses only its own pieces, whose bounds do not depend on the number of lanes.
    """

    def earlier(number: int) -> Facts | None:
        facts = finished(folder.work / f"{batch.name}-piece-{number}")
        return None if facts and facts["counts"].get("skipped") and not batch.options.skip_bad else facts

    summary = folder.work / f"{batch.name}-summary"
    if whole := finished(summary):
        pieces = [earlier(number) for number in range(lane, whole["pieces"], lanes)]
        if all(pieces):
            return {"pieces": pieces, "sha256": whole["sha256"]}

    digest = hashlib.sha256()
    pieces, number = [], -1
    for number, records in groupby(_numbered(batch, digest), lambda item: item[0]):
        if number % lanes == lane:
            name = f"{batch.name}-piece-{number}"
            write = partial(_write_piece, batch, name, (item[1:] for item in records))
            pieces.append(earlier(number) or seal(folder.work / name, folder.scratch, write))
    seal_once(summary, folder.scratch, lambda _: {"pieces": number + 1, "sha256": digest.hexdigest()})
    return {"pieces": pieces, "sha256": digest.hexdigest()}


def read_rows(piece: Path) -> Iterator[bytes]:
    """A piece's sentences, each as text, tab, URL."""
    with zstd.open(piece / _ROWS) as file:
        while block := file.read(1 << 18):
            yield from (block + file.readline()).split(b"\n")[:-1]


def _numbered(batch: Batch, digest: hashlib._Hash) -> Iterator[tuple[int, Source, int, RawRecord]]:
    """Each record after its piece's number. The lines of a stream are hashed on the way."""
    piece = size = 0
    for source in batch.sources:
        for number, record in read_records(source, batch.options):
            yield piece, source, number, record
            if source.streamed:
                digest.update(f"{record}\n".encode())
            size += record_size(record, batch.options)
            if size >= batch.piece_size:
                piece, size = piece + 1, 0


def _write_piece(
    batch: Batch, name: str, records: Iterable[tuple[Source, int, RawRecord]], out: Path
) -> Facts:
    counts: Counter[str] = Counter()
    keys = bytearray()
    with zstd.open(out / _ROWS, "wb", level=1) as file:
        for texts, urls in _kept(batch, records, counts):
            found = _keys(texts, batch.keep.ignore_numbers)
            rows = [f"{text}\t{url}\n" for text, url, key in zip(texts, urls, found, strict=True) if key]
            counts["wordless"] += len(texts) - len(rows)
            keys += b"".join(found)
            file.write("".join(rows).encode())
    in_order = np.frombuffer(keys, "<u8")
    order = np.argsort(in_order, kind="stable")
    (out / KEYS).write_bytes(in_order[order].tobytes())
    (out / ROWS_BY_KEY).write_bytes(order.astype("<u4").tobytes())
    return {"name": name, "rows": len(order), "counts": dict(counts)}


def _keys(texts: list[str], ignore_numbers: bool) -> list[bytes]:
    """For each sentence eight bytes that stand for its words, or none if it has no words."""
    words = b"\n".join(word_lines(texts))
    codes = np.frombuffer(words.translate(_ZEROS) if ignore_numbers else words, np.uint8)
    squeezed = (codes == ord(" ")) | ((codes == ord("0")) & ignore_numbers)
    squeezed[1:] &= codes[1:] == codes[:-1]
    squeezed[0] = False
    lines = codes[~squeezed].tobytes().split(b"\n")
    return [b"" if line == b" " else xxhash.xxh3_64_digest(line) for line in lines]


def _kept(
    batch: Batch, records: Iterable[tuple[Source, int, RawRecord]], counts: Counter[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """The wanted sentences and their URLs, a few thousand at a time."""
    texts: list[str] = []
    urls: list[str] = []
    for source, number, record in records:
        try:
            sentences, url = parse_record(source, number, record, batch.options)
        except BadRecord:
            if not batch.options.skip_bad:
                raise
            counts["skipped"] += 1
            continue
        counts["records"] += 1
        counts["read"] += len(sentences)
        counts["characters"] += sum(map(len, sentences))
        kept = batch.keep.select(sentences, counts)
        texts += kept
        urls += [url] * len(kept)
        whole = len(texts) - len(texts) % _CHUNK
        for start in range(0, whole, _CHUNK):
            yield texts[start : start + _CHUNK], urls[start : start + _CHUNK]
        del texts[:whole], urls[:whole]
    if texts:
        yield texts, urls
