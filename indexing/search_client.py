"""Search through a process of its own, which is started on first use and ends with this one.

A JVM cannot be stopped, started twice or forked. Keeping it out of the caller's process lets that process
fork, and use Java for its own ends. Java also starts while the caller does something else.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from indexing.errors import PrecedentError
from indexing.manifest import DamagedIndex
from indexing.patterns import Pattern, Slot


def server_command(function: str, *arguments: str) -> list[str]:
    """The command that calls a function of `search_server` in a new Python with this one's module path."""
    path = [*map(str, sys.path), str(Path(__file__).parents[1])]
    call = f"from indexing.search_server import {function}; {function}(*{arguments!a})"
    return [sys.executable, "-P", "-c", f"import sys; sys.path[:] = sys.argv[1:]; {call}", *path]


class _Client:
    """This process's line to its server. Threads take turns."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._server: subprocess.Popen[bytes] | None = None
        self._opened: set[int] = set()
        self.unwanted: list[int] = []

    def start(self) -> None:
        with self._turn:
            self._start()

    def ask(self, *request: object, postings: RemotePostings | None = None) -> Any:
        """The server's answer. It first opens `postings`, if it has not."""
        with self._turn:
            self._close_unwanted()
            if postings and postings.handle not in self._opened:
                self._exchange("open", postings.handle, postings.folders)
                self._opened.add(postings.handle)
            return self._exchange(*request)

    def close_unwanted(self) -> None:
        with self._turn:
            self._close_unwanted()

    def stop(self) -> None:
        """The server only reads, so it can be killed at any moment."""
        server, self._server = self._server, None
        self._opened.clear()
        if server:
            with server:  # Closes the pipes, and waits.
                server.kill()

    def after_fork(self) -> None:
        """Leave the parent's server to the parent."""
        self._turn = threading.Lock()
        if self._server:
            self._server.poll()  # It is not this process's child, so `Popen` now takes it to have ended.
        self.stop()

    def _start(self) -> subprocess.Popen[bytes]:
        if self._server is None:
            self._server = subprocess.Popen(
                server_command("serve"),
                bufsize=0,  # A buffer could hold half a request, or a lock, when another thread forks.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("PRECEDENT_DEBUG") else subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the caller.
            )
        return self._server

    def _close_unwanted(self) -> None:
        while self.unwanted:
            if (handle := self.unwanted.pop()) in self._opened:
                self._opened.remove(handle)
                self._exchange("close", handle)

    def _exchange(self, *request: object) -> Any:
        server = self._start()
        try:
            reply = json.loads(_send(server, json.dumps(request).encode() + b"\n"))
        except BrokenPipeError, EOFError:
            self.stop()
            raise PrecedentError(
                "the Java process that searches has ended, perhaps for lack of memory; "
                "`precedent doctor` checks Java, and PRECEDENT_DEBUG=1 shows its messages"
            ) from None
        except BaseException:  # After Ctrl-C this request's reply would be taken for the next one's.
            self.stop()
            raise
        if "error" not in reply:
            return reply["result"]
        if reply.get("final"):
            self.stop()
        raise (OSError if reply["unreadable"] else PrecedentError)(reply["error"])


def _send(server: subprocess.Popen[bytes], line: bytes) -> bytearray:
    """Write one line, and read one back."""
    assert server.stdin and server.stdout
    while line:
        line = line[server.stdin.write(line) :]
    reply = bytearray()
    while not reply.endswith(b"\n"):
        if not (block := server.stdout.read(1 << 16)):
            raise EOFError
        reply += block
    return reply


_client = _Client()
_handles = count()
atexit.register(_client.stop)
os.register_at_fork(after_in_child=_client.after_fork)


def start_server() -> None:
    """Begin to start Java, without waiting for it."""
    _client.start()


def java_versions() -> str:
    """The versions of Java and Lucene, or an error that says why they cannot be started."""
    return str(_client.ask("versions"))


class RemotePostings:
    """Stands for a `lucene.Postings` in the server."""

    def __init__(self, folders: Sequence[Path]) -> None:
        for folder in folders:
            if not folder.is_dir():  # Lucene would create it.
                raise DamagedIndex.at(folder, "it is missing")
        self.handle = next(_handles)
        self.folders = [str(folder) for folder in folders]
        # The collector may run in the middle of an exchange, so it only leaves a note.
        self._release = weakref.finalize(self, _client.unwanted.append, self.handle)

    def frequencies(self, slots: Sequence[Slot]) -> list[int]:
        """For each slot, how many sentences have each of its words, summed."""
        return list(_client.ask("frequencies", self.handle, slots, postings=self))

    def best(self, pattern: Pattern, count: int, *, in_order: bool) -> list[tuple[int, float]]:
        """The best `count` (id, score), ties by id, that have the words: anywhere, or else `in_order`."""
        hits = _client.ask("best", self.handle, pattern.phrases, count, in_order, postings=self)
        return [(number, score) for number, score in hits]

    def close(self) -> None:
        self._release()
        _client.close_unwanted()
