"""A file on the Hugging Face hub, read with one request, and from the same byte again after any trouble."""

import io
import logging
import re
import time
from collections.abc import Generator
from typing import Any

from huggingface_hub import get_session, hf_hub_url
from huggingface_hub.utils import get_token_to_send

from indexing.errors import PrecedentError

# Seconds between attempts that bring nothing new: about twenty minutes in all.
PAUSES = (1, 4, 15, 40, 60, 120, 300, 300, 300)
_PAUSES_WHILE_UNREACHED = 3  # A machine with no network should hear so soon.
_LONGEST_PAUSE = 3_600
_TIMEOUT = 60
_ADDRESS = re.compile(r"hf://datasets/(?P<repo_id>[^@]+)@(?P<revision>[^/]+)/(?P<filename>.+)")

_log = logging.getLogger(__name__)


class _BusyError(Exception):
    """An answer that says to try later, perhaps how much later."""

    def __init__(self, response: Any) -> None:
        advice = "; HF_TOKEN raises the hub's limit on requests" if response.status_code == 429 else ""
        super().__init__(f"the hub answered {response.status_code}{advice}")
        told = re.fullmatch(r"(\d+)", response.headers.get("Retry-After", ""))
        if response.status_code == 429:  # Other answers carry this header too, as mere information.
            told = told or re.search(r"\bt=(\d+)", response.headers.get("RateLimit", ""))
        self.seconds = min(int(told[1]) + 1, _LONGEST_PAUSE) if told else 0


class HubFile(io.RawIOBase):
    """The bytes at `hf://datasets/OWNER/NAME@REVISION/PATH`. Every failure is a `PrecedentError`."""

    def __init__(self, address: str) -> None:
        if not (parts := _ADDRESS.fullmatch(address)):
            raise PrecedentError(f"{address} is not a file of a data set at a revision")
        self._name = parts["filename"]
        self._url = hf_hub_url(repo_type="dataset", **parts.groupdict())
        self._received = 0
        self._reached = False
        self._blocks = self._download()
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._unread = self._unread or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def _download(self) -> Generator[bytes]:
        failures = 0
        while True:
            try:
                for block in self._request_rest():
                    failures = 0
                    yield block
                return
            except PrecedentError:
                raise
            except Exception as error:  # The hub's HTTP client, and so its errors, differ between releases.
                cause = str(error) or type(error).__name__
                if failures == (len(PAUSES) if self._reached else _PAUSES_WHILE_UNREACHED):
                    raise PrecedentError(cause) from None
                pause = max(PAUSES[failures], error.seconds if isinstance(error, _BusyError) else 0)
                _log.warning("%s: %s; trying again in %d s", self._name, cause, pause)
                time.sleep(pause)
                failures += 1

    def _request_rest(self) -> Generator[bytes]:
        headers = {"Accept-Encoding": "identity", "Range": f"bytes={self._received}-"}
        if token := get_token_to_send(None):
            headers["Authorization"] = f"Bearer {token}"
        with get_session().stream("GET", self._url, headers=headers, timeout=_TIMEOUT) as response:
            self._reached = True
            status = response.status_code
            if status in (408, 429) or status >= 500:
                raise _BusyError(response)
            if status == 416:  # Nothing is left: the connection dropped just after the last byte.
                return
            if status not in (200, 206):
                advice = "; check HF_TOKEN, or unset it" if status in (401, 403) else ""
                raise PrecedentError(f"the hub answered {status}{advice}")
            repeated = self._received if status == 200 else 0  # A mirror may ignore the range.
            for block in response.iter_bytes():
                fresh, repeated = block[repeated:], max(0, repeated - len(block))
                if fresh:
                    self._received += len(fresh)
                    yield fresh
