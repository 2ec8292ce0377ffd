"""Remote files, streamed through `datasets`, which itself resumes a download that drops or is throttled."""

import time
from collections.abc import Iterator
from itertools import chain

from indexing.errors import PrecedentError
from indexing.sentences import tidy

_PAUSES = (5, 30, 120, 300)


def stream_lines(address: str) -> Iterator[str]:
    """The decompressed lines at an `hf://` address, or at any other that `datasets` can open.

    They are read as text, so that a bad record is found, and named by its line, as in a local file.
    """
    try:
        yield from _open_patiently(address)
    except ImportError:
        raise PrecedentError("a named slice needs `datasets`: pip install 'precedent-resolver[c4]'") from None
    except Exception as error:  # The hub's client, fsspec and gzip each have errors of their own.
        cause = tidy(str(error))[:200] or type(error).__name__
        raise PrecedentError(
            f"cannot stream {address} ({cause}); finished work is kept, so run the command again"
        ) from None


def _open_patiently(address: str) -> Iterator[str]:
    """The hub also throttles the look-ups before a download, and `datasets` does not repeat those."""
    for pause in _PAUSES:
        try:
            return _open(address)
        except Exception as error:
            status = getattr(getattr(error, "response", None), "status_code", 0)
            if status != 429 and status < 500:
                raise
            time.sleep(pause)
    return _open(address)


def _open(address: str) -> Iterator[str]:
    import datasets

    batches = datasets.IterableDataset.from_text(address, chunksize=1 << 20).iter(1000)
    lines = chain.from_iterable(batch["text"] for batch in batches)
    return chain([next(lines, "")], lines)
