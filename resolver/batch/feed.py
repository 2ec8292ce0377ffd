"""Items for `map_in_order`, with what is known of their number and of when they arrive."""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_READ_AHEAD = 64


@dataclass
class Feed[T]:
    """Items that may be read ahead.

    `count` may be filled in while they are being read. `ready` says whether the next one can be had
    without waiting for whoever sends it.
    """

    items: Iterable[T]
    count: int | None = None
    ready: Callable[[], bool] = lambda: True

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


class Arrivals[T]:
    """Items from a pipe, read by a thread, since their sender may be waiting for the earlier answers."""

    def __init__(self, items: Iterable[T]) -> None:
        self._items = items
        self._arrived: queue.Queue[tuple[bool, Any]] = queue.Queue(_READ_AHEAD)

    def __iter__(self) -> Iterator[T]:
        threading.Thread(target=self._read, daemon=True).start()
        while True:
            is_item, value = self._arrived.get()
            if not is_item:
                break
            yield value
        if value:
            raise value

    def ready(self) -> bool:
        """Whether the next item, or the end, has arrived."""
        return not self._arrived.empty()

    def _read(self) -> None:
        try:
            for item in self._items:
                self._arrived.put((True, item))
        except Exception as error:
            self._arrived.put((False, error))
        else:
            self._arrived.put((False, None))
