"""The process in which Lucene searches. It answers one line of JSON with another until its input ends."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from indexing import jvm, lucene
from indexing.errors import PrecedentError
from indexing.patterns import Pattern


class _Server:
    """The open postings, by the number that the client gave each."""

    def __init__(self) -> None:
        self._open: dict[int, lucene.Postings] = {}

    def open(self, handle: int, folders: list[str]) -> None:
        self._open[handle] = lucene.Postings([Path(folder) for folder in folders])

    def close(self, handle: int) -> None:
        self._open.pop(handle).close()

    def frequencies(self, handle: int, slots: list[list[str]]) -> list[int]:
        return [self._open[handle].frequency(tuple(slot)) for slot in slots]

    def best(self, handle: int, phrases: list[list[list[str]]], count: int, in_order: bool) -> object:
        pattern = Pattern(tuple(tuple(map(tuple, phrase)) for phrase in phrases))
        return self._open[handle].best(pattern, count, in_order=in_order)

    def versions(self) -> str:
        return lucene.versions()

    def answer(self, action: str, *arguments: Any) -> dict[str, object]:
        try:
            return {"result": getattr(self, action)(*arguments)}
        except (OSError, PrecedentError) as error:
            return {"error": str(error), "unreadable": isinstance(error, OSError)}


def serve() -> None:
    """Answer on standard output. Java prints its warnings there, so it is given standard error instead."""
    replies = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server = _Server()
    try:
        if jvm.archive_ready() and jvm.class_archive().exists():
            jvm.add_option(f"-XX:SharedArchiveFile={jvm.class_archive()}")
        lucene.load_search_classes()
        failure = None
    except PrecedentError as error:
        failure = {"error": str(error), "unreadable": False, "final": True}
    with suppress(BrokenPipeError), os.fdopen(replies, "wb") as out:
        for line in sys.stdin.buffer:
            out.write(json.dumps(failure or server.answer(*json.loads(line))).encode() + b"\n")
            out.flush()


def write_class_archive(archive: str, postings: str) -> None:
    """Search once and end the process, whereupon Java writes the classes that it has loaded."""
    jvm.add_option(f"-XX:ArchiveClassesAtExit={archive}")
    lucene.load_search_classes()
    opened = lucene.Postings([Path(postings)])
    for in_order in (True, False):
        opened.best(Pattern.parse([("he", "she"), "* in the *", ("and", "of")]), 16, in_order=in_order)
    lucene.java("java.lang.System").exit(0)
