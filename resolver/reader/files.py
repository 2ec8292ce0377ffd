"""Keep a converted encoder for each adapter under the data folder. Cheap to import."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from indexing.errors import InputError, PrecedentError
from indexing.sealed import SEAL, checksum, damaged_files, facts_of, name_for, seal
from resolver.home import home
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER, has_pretrained, install_pretrained, pretrained
from resolver.reader.sizes import Size, size_named

GRAPH = "graph.onnx"
INTEGERS = "integers.bin"
WORDS = "words.npy"
UNQUANTISED = "unquantised.safetensors"
KEPT = 4
_FORMAT = 2


def converted_folder(size: Size, adapter: Path) -> Path:
    """Its name changes with whatever went into the weights, so that stale ones are never read."""
    try:
        stamp = name_for(_FORMAT, size.digest, size.layers, checksum(adapter), checksum(size.ranges))
    except OSError as error:
        raise InputError(f"{adapter} cannot be read as an adapter: {error.strerror}") from error
    return home() / "encoders" / f"{size.name}-{stamp}"


def installed(size: str = "large", adapter: Path | None = None) -> bool:
    """Whether a model and its conversion with `adapter` (by default the reader's) pass their checksums."""
    chosen = size_named(size)
    return not damaged_files(converted_folder(chosen, adapter or chosen.adapter)) and has_pretrained(chosen)


def install(size: str = "large", folder: Path | None = None, adapter: Path | None = None) -> None:
    """Keep the model in `folder`, or else a downloaded one, and convert it with `adapter`.

    Only what is missing or damaged is made. A run that fails or is interrupted leaves nothing half done.
    """
    chosen = size_named(size)
    adapter = adapter or chosen.adapter
    with _alone() as scratch:
        if not has_pretrained(chosen):
            install_pretrained(chosen, folder, scratch)
        if damaged_files(converted_folder(chosen, adapter)):
            _convert(chosen, adapter, scratch)


def ready_folder(size: Size, adapter: Path) -> Path:
    """The conversion with an adapter, made now, without the network, if this is its first use."""
    folder = converted_folder(size, adapter)
    if damaged_files(folder, quick=True):
        pretrained(size)
        try:
            with _alone() as scratch:
                if damaged_files(folder, quick=True):
                    _convert(size, adapter, scratch)
        except OSError as error:
            raise PrecedentError(
                f"could not convert {adapter} into {folder.parent} ({error.strerror or error}): it needs "
                "500 MB and leave to write there, once"
            ) from error
    with suppress(OSError):
        os.utime(folder)
    return folder


@contextmanager
def _alone() -> Iterator[Path]:
    """Wait for any other process that is converting, and give an empty scratch folder."""
    scratch = home() / "encoders" / "partial"
    scratch.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(scratch.with_name("lock")):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _convert(size: Size, adapter: Path, scratch: Path) -> None:
    from resolver.reader.conversion import convert
    from resolver.weights import DATA

    source, target = pretrained(size), converted_folder(size, adapter)
    if not has_pretrained(size):
        raise PrecedentError(f"{source} is damaged: run `precedent setup --reader {size.name}`")

    def write(draft: Path) -> dict[str, str]:
        convert(source / CHECKPOINT, size, adapter, draft)
        shutil.copyfile(source / TOKENIZER, draft / TOKENIZER)
        return {"adapter": checksum(adapter)}

    print(f"Converting {size.repository} with {adapter.name} to 8-bit integers, once ...", file=sys.stderr)
    seal(target, scratch, write)
    _evict(target.parent, {checksum(file) for file in DATA.glob("*.safetensors")})


def _evict(parent: Path, shipped: set[str]) -> None:
    """Delete all but the conversions of the shipped adapters and the `KEPT` others last used."""
    others = []
    for folder in (path.parent for path in parent.glob(f"*-*/{SEAL}")):
        with suppress(ValueError):
            if facts_of(folder).get("adapter") not in shipped:
                others.append(folder)
    for folder in sorted(others, key=lambda path: path.stat().st_mtime, reverse=True)[KEPT:]:
        shutil.rmtree(folder, ignore_errors=True)
