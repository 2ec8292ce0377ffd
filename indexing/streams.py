"""Remote JSON Lines files, streamed through `datasets`."""

from collections.abc import Iterator
from typing import Any

from indexing.errors import PrecedentError
from indexing.sentences import tidy


class StreamBroken(PrecedentError):
    """A download failed. Another attempt may succeed."""


def stream_rows(address: str) -> Iterator[dict[str, Any]]:
    """The records at an `hf://` address, or at any other that `datasets` can open."""
    try:
        import datasets
    except ImportError:
        raise PrecedentError("a named slice needs `datasets`: pip install 'precedent-resolver[c4]'") from None
    try:
        for batch in datasets.IterableDataset.from_json(address).iter(1000):
            yield from (dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True))
    except Exception as error:  # The hub's client, fsspec, gzip and Arrow each have errors of their own.
        raise StreamBroken(
            f"cannot stream {address} ({tidy(str(error))[:200] or type(error).__name__}); "
            "finished work is kept, so run the command again"
        ) from None
