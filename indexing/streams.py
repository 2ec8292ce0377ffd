"""Remote files, which `datasets` decompresses and cuts into lines as they arrive.

The bytes come from `HubFile`, not from the `hf://` file system of `datasets`. That one makes several look-ups
for each file and a request for each 5 MB, and loses text when it repeats a failed read.
"""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any

from indexing.errors import PrecedentError, needs_extra
from indexing.sentences import tidy

_PROTOCOL = "precedent-hub"


def stream_lines(address: str) -> Iterator[str]:
    """The decompressed lines at an `hf://` address.

    They are read as text, so that a bad record is found, and named by its line, as in a local file.
    """
    with needs_extra("c4", "a named slice"):
        import datasets

    _register_protocol()
    try:
        lines = datasets.IterableDataset.from_text(_PROTOCOL + address.removeprefix("hf"), chunksize=1 << 20)
        for batch in lines.iter(1000):
            yield from batch["text"]
    except Exception as error:  # `datasets`, fsspec and gzip each have errors of their own.
        cause = tidy(str(error))[:200] or type(error).__name__
        raise PrecedentError(
            f"cannot stream {address} ({cause}); finished work is kept, so run the command again"
        ) from None


@cache
def _register_protocol() -> None:
    import fsspec

    from indexing.hub import HubFile

    class HubFiles(fsspec.AbstractFileSystem):
        protocol = _PROTOCOL

        def info(self, path: str, **_: Any) -> dict[str, Any]:
            """Asks the hub nothing: a missing file shows when it is read."""
            return {"name": self._strip_protocol(path), "size": None, "type": "file"}

        def _open(self, path: str, *_: Any, **__: Any) -> io.BufferedReader:
            return io.BufferedReader(HubFile(f"hf://{path}"))

    fsspec.register_implementation(_PROTOCOL, HubFiles, clobber=True)
