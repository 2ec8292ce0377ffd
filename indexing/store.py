"""A shard's sentences and URLs in compressed blocks, read by number without Java."""

import struct
from collections.abc import Iterable, Iterator
from compression import zstd
from itertools import groupby, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash

from indexing.manifest import DamagedIndex

BLOCK = 128
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 3,
    zstd.CompressionParameter.checksum_flag: 1,
}
_BLOCKS, _OFFSETS = "sentences.bin", "offsets.bin"


class Sentence(NamedTuple):
    text: str
    url: str


def write_sentences(folder: Path, rows: Iterable[bytes]) -> str:
    """Store rows of the form text, tab, URL. Returns a hash of them."""
    content = xxhash.xxh3_64()
    rows = iter(rows)
    compressor = zstd.ZstdCompressor(options=_OPTIONS)
    with (folder / _BLOCKS).open("wb") as blocks, (folder / _OFFSETS).open("wb") as offsets:
        offsets.write(struct.pack("<Q", 0))
        while block := b"\n".join(islice(rows, BLOCK)):
            content.update(block)
            blocks.write(compressor.compress(block, compressor.FLUSH_FRAME))
            offsets.write(struct.pack("<Q", blocks.tell()))
    return content.hexdigest()


def read_sentences(folder: Path, numbers: Iterable[int]) -> Iterator[Sentence]:
    """The sentences with these numbers within the shard. Ascending numbers are the quickest."""
    try:
        with (folder / _BLOCKS).open("rb", 0) as blocks, (folder / _OFFSETS).open("rb", 0) as offsets:
            for block, wanted in groupby(numbers, lambda number: number // BLOCK):
                rows = _read_block(blocks, offsets, block)
                for number in wanted:
                    text, _, url = rows[number % BLOCK].decode().partition("\t")
                    yield Sentence(text, url)
    except (OSError, ValueError, IndexError, struct.error, zstd.ZstdError) as error:
        raise DamagedIndex.at(folder / _BLOCKS, getattr(error, "strerror", error)) from None


def _read_block(blocks: BinaryIO, offsets: BinaryIO, block: int) -> list[bytes]:
    offsets.seek(8 * block)
    start, end = struct.unpack("<2Q", offsets.read(16))
    if not 0 < end - start < 1 << 24:
        raise ValueError("a block's offsets are wrong")
    blocks.seek(start)
    return zstd.decompress(blocks.read(end - start)).split(b"\n")
