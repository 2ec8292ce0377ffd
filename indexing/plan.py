"""What a build has to do, given what the index already holds."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from indexing.errors import InputError
from indexing.folder import IndexFolder
from indexing.keep import Keep
from indexing.manifest import Manifest
from indexing.sealed import name_for
from indexing.sources import Reading, Source

_BATCH_BYTES = 2_000_000

Entry = dict[str, Any]


def batched(sources: list[Source]) -> Iterator[list[Source]]:
    """Small files in runs of about 2 MB, so that a folder of articles is not one task for each."""
    run: list[Source] = []
    size = 0
    for source in sources:
        weight = _BATCH_BYTES if source.streamed else source.size
        if run and size + weight >= _BATCH_BYTES:
            yield run
            run, size = [], 0
        run.append(source)
        size += weight
    if run:
        yield run


def describe(folder: IndexFolder, source: Source, sha256: str | None, reading: Reading) -> Entry:
    """A source's entry in the manifest. Two with one `id` give the same sentences."""
    text_field = None if source.format == "text" else reading.text_field
    return {
        "id": name_for(sha256 or source.location, source.format, text_field, reading.encoding),
        "name": source.name,
        "location": source.location if source.streamed else os.path.relpath(source.location, folder.root),
        "revision": source.revision,
        "sha256": sha256,
        "format": source.format,
        "text_field": text_field,
        "encoding": reading.encoding,
    }


def starting_point(folder: IndexFolder, old: Manifest | None, entries: list[Entry], keep: Keep) -> Manifest:
    """The index to add to: the old one, or an empty one if its settings or a source have changed.

    Starting again is refused when it would lose a source that this build does not name.
    """
    empty = Manifest({"keep": asdict(keep)})
    if old is None:
        return empty
    ids = {entry["id"] for entry in entries}
    locations = {entry["location"] for entry in entries}
    absent = [source for source in old.sources if source["id"] not in ids]
    changed = [source for source in absent if source["location"] in locations]
    if not changed and old.settings == empty.settings:
        return old
    if len(changed) == len(absent):
        return empty
    cause = (
        f"{changed[0]['name']} has changed since it was indexed in {folder.root}"
        if changed
        else f"the index in {folder.root} has other settings (--keep {old.settings['keep']['name']})"
    )
    raise InputError(f"{cause}; name all its sources to rebuild it, or pass --replace to keep only these")
