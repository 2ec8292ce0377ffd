"""Made-up corpora, and helpers that the index tests share."""

import json
import random
import sys
from pathlib import Path

from indexing import Index

ROOT = Path(__file__).resolve().parents[2]

NAMES = [
    "Ada",
    "Bo",
    "Cyrus",
    "Dina",
    "Eli",
    "Fay",
    "Gus",
    "Hana",
    "Ivo",
    "June",
    "Kit",
    "Lena",
    "Milo",
    "Nell",
    "Omar",
    "Pia",
]
VERBS = [
    "thanked",
    "phoned",
    "warned",
    "followed",
    "paid",
    "admired",
    "teased",
    "visited",
    "avoided",
    "hired",
]
LINKS = ["because", "but", "although", "so", "when"]
ENDINGS = ["was late", "did not know", "had the key", "was not ready", "left", "sang", "was not at the door"]
PLACES = ["barn", "pier", "school", "market", "chapel", "garden", "station", "library"]
PATTERNS = ["thanked * because", "* but she did not *", "the", "at * was not * the", "Ada * Ada"]

# The command line, with pieces and shards so small that a little text makes many of them.
SMALL_PIECES = [
    sys.executable,
    "-c",
    "import sys, indexing.build, indexing.shards, resolver.cli.main as cli;"
    "indexing.build.PIECE_SIZE = 20_000; indexing.shards.SMALLEST_SHARD = 500; sys.exit(cli.main())",
]


def documents(count, seed=0):
    """Records of three usable sentences and one that the default filter drops."""
    pick = random.Random(seed).choice

    def sentence():
        first = f"{pick(NAMES)} {pick(VERBS)} {pick(NAMES)} at the {pick(PLACES)}"
        return f"{first} {pick(LINKS)} {pick(['he', 'she'])} {pick(ENDINGS)}."

    return [
        {
            "text": f"{sentence()} {sentence()}\nThe {pick(PLACES)} is old. {sentence()}",
            "url": f"https://example.org/{seed}/{number}",
        }
        for number in range(count)
    ]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def rows(path):
    with Index.open(path) as index:
        return index.sentences(range(len(index)))


def texts(path):
    return [text for text, _ in rows(path)]


def observed(path):
    """All that a user of the index can see."""
    with Index.open(path) as index:
        index.verify()
        hits = [index.search(pattern, 40) for pattern in PATTERNS]
        return index.fingerprint, index.manifest.counts, rows(path), hits


def copy_sentences(sentences, file):
    file.write_text("".join(f"{number}\t{text}\n" for number, text in sentences), encoding="utf-8")


def join_files(files, folder):
    (folder / "all.txt").write_bytes(b"".join(file.read_bytes() for file in files))


def _rewriting(change):
    """The file is replaced, never written through, as it may be a link to one that others use."""

    def harm(path):
        data = path.read_bytes()
        path.unlink()
        path.write_bytes(change(data))

    return harm


HARMS = {
    "deleted": Path.unlink,
    "emptied": _rewriting(lambda data: b""),
    "halved": _rewriting(lambda data: data[: len(data) // 2]),
    "partly zeroed": _rewriting(lambda data: data[: len(data) // 2].ljust(len(data), b"\0")),
}
