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
from indexing.sources import ReadOptions, Source

_BATCH_BYTES = 2_000_000
_HOW_READ = {"format": "the format", "text_field": "--text-field", "encoding": "--encoding"}

type Entry = dict[str, Any]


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


def describe(folder: IndexFolder, source: Source, sha256: str | None, options: ReadOptions) -> Entry:
    """A source's entry in the manifest. Two with one `id` give the same sentences."""
    text_field = None if source.format == "text" else options.text_field
    return {
        "id": name_for(sha256 or source.location, source.format, text_field, options.encoding),
        "name": source.name,
        "location": source.location if source.streamed else os.path.relpath(source.location, folder.root),
        "revision": source.revision,
        "sha256": sha256,
        "format": source.format,
        "text_field": text_field,
        "encoding": options.encoding,
    }


def starting_point(folder: IndexFolder, old: Manifest | None, entries: list[Entry], keep: Keep) -> Manifest:
    """The index to add to: the old one, or an empty one if all its sources are to be filtered another way.

    Whatever else would drop sentences is refused.
    """
    empty = Manifest({"keep": asdict(keep)})
    if old is None:
        return empty
    named, known = {entry["id"] for entry in entries}, {source["id"] for source in old.sources}
    fresh = {entry["location"]: entry for entry in entries if entry["id"] not in known}
    absent = [source for source in old.sources if source["id"] not in named]
    for source in absent:
        if entry := fresh.get(source["location"]):
            raise InputError(_changed(source, entry, folder))
    if old.settings == empty.settings:
        return old
    if absent:
        raise InputError(
            f"the index in {folder.root} has other settings (--keep {old.settings['keep']['name']}); "
            "name all its sources to rebuild it, or pass --replace to keep only these"
        )
    return empty


def _changed(source: Entry, entry: Entry, folder: IndexFolder) -> str:
    replace = "--replace drops all that the index holds, and indexes the sources that you name"
    if entry["sha256"] not in (None, source["sha256"]):
        return (
            f"{entry['name']} has changed since it was indexed in {folder.root}; "
            f"under a new name it can be added beside its old sentences, or else {replace}"
        )
    earlier = ", ".join(
        f"{name} {source[key]}" for key, name in _HOW_READ.items() if source[key] != entry[key]
    )
    return f"{entry['name']} was indexed in {folder.root} with {earlier}; {replace}"
