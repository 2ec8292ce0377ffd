"""Files and folders that appear whole or not at all, and carry checksums.

Every unit of work writes one sealed folder, named after its inputs. That is all there is to resuming:
a rerun asks for the same names and finds some of them done.
"""

import errno
import json
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import xxhash

SEAL = "seal.json"

# A quick check compares the checksums of a folder up to this size, and only the sizes of a larger one.
_QUICK_BYTES = 32_000_000

type Facts = dict[str, Any]


def name_for(*inputs: object) -> str:
    """A short name that changes whenever the JSON-ready inputs do."""
    return xxhash.xxh3_128_hexdigest(json.dumps(inputs, sort_keys=True).encode())[:20]


def dump_checked(content: Facts) -> bytes:
    """JSON with a checksum of itself."""
    return json.dumps({**content, "checksum": name_for(content)}, indent=1).encode() + b"\n"


def load_checked(data: bytes) -> Facts:
    """The content given to `dump_checked`. Raises `ValueError` if it has changed."""
    content = json.loads(data)
    if not isinstance(content, dict) or content.pop("checksum", None) != name_for(content):
        raise ValueError("its checksum does not match")
    return content


def replace_file(path: Path, data: bytes, scratch: Path) -> None:
    """Swap a file's content in one step that survives a power cut."""
    draft = scratch / uuid.uuid4().hex
    draft.write_bytes(data)
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def seal(folder: Path, scratch: Path, write: Callable[[Path], Facts]) -> Facts:
    """Make `folder` from what `write` puts in an empty one, and keep the facts that it returns."""
    draft = scratch / uuid.uuid4().hex
    draft.mkdir()
    try:
        try:
            facts = write(draft)
        except OSError as error:
            if error.errno is None:
                # NumPy reports a short write without its cause. If the disk is full, this write says so.
                (draft / SEAL).write_bytes(bytes(1 << 20))
            raise
        write_seal(draft, facts)
        if folder.exists() and finished(folder) != facts:
            shutil.rmtree(folder)
        try:
            draft.rename(folder)
        except OSError as error:  # Another worker may have finished the same work first.
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
        _sync(folder.parent)
        return facts
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_seal(folder: Path, facts: Facts | None = None) -> None:
    """Record the size and checksum of each file in a folder, and make all of it survive a power cut."""
    (folder / SEAL).write_bytes(_seal_content(folder, facts or {}))
    for path in [*folder.rglob("*"), folder]:
        _sync(path)


def _seal_content(folder: Path, facts: Facts) -> bytes:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / SEAL)
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    files = {name: checksum(path) for name, path in named.items()}
    sizes = {name: path.stat().st_size for name, path in named.items()}
    return dump_checked({"facts": facts, "files": files, "sizes": sizes})


def seal_once(folder: Path, scratch: Path, write: Callable[[Path], Facts]) -> Facts:
    """Like `seal`, but an intact folder from an earlier run is used. Its seal gains sizes if it has none."""
    facts = finished(folder)
    if facts is None:
        return seal(folder, scratch, write)
    if "sizes" not in load_checked((folder / SEAL).read_bytes()):
        replace_file(folder / SEAL, _seal_content(folder, facts), scratch)
    return facts


def facts_of(folder: Path) -> Facts:
    """The facts of a folder that is known to be sealed."""
    return load_checked((folder / SEAL).read_bytes())["facts"]


def finished(folder: Path) -> Facts | None:
    """A sealed folder's facts, or None if it is missing or damaged."""
    return None if damaged_files(folder) else facts_of(folder)


def damaged_files(folder: Path, *, quick: bool = False) -> list[Path]:
    """The files of a sealed folder that are missing or changed.

    In a large folder a `quick` check finds only the files whose size has changed. Seals of release 0.1 have
    no sizes, so there it reads everything.
    """
    try:
        data = (folder / SEAL).read_bytes()
        content = load_checked(data)
    except FileNotFoundError, ValueError:
        return [folder / SEAL]
    if dump_checked(content) != data:
        return [folder / SEAL]
    found = {name: (folder / name).stat().st_size for name in content["files"] if (folder / name).is_file()}
    sizes = content.get("sizes", found)
    read = not quick or "sizes" not in content or sum(found.values()) <= _QUICK_BYTES
    return [
        folder / name
        for name, expected in content["files"].items()
        if name not in found or found[name] != sizes[name] or (read and checksum(folder / name) != expected)
    ]


def checksum(path: Path) -> str:
    """A file's XXH3 hash, which guards against damage but not against forgery."""
    digest = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
