"""Apply a function of a resolver to many items, on workers, and yield the results in order."""

import platform
import time
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING, Any, NamedTuple

from indexing.errors import PrecedentError
from indexing.executor import Executor, Progress, check_workers
from resolver.batch.capacity import SECONDS_PER_WORKER, affordable_workers, needs_of
from resolver.batch.feed import Feed
from resolver.batch.identity import differences, models_of
from resolver.syntax.pipeline import keep_torch_from_spacy

if TYPE_CHECKING:
    from resolver.api import Resolver


_PARCEL_SECONDS = 0.25
_PARCEL_ITEMS, _PARCEL_IDLE_ITEMS = 256, 16  # Items that are no work may still take much memory.
# For each worker: the parcels that it has yet to finish, and all that may wait behind a slow one.
_UNFINISHED, _UNCLAIMED = 3, 32
_POLL_SECONDS = 0.05
_FIXED_COST = 50  # What any item costs, in characters.

# In a worker: the job that it last served, and that job's resolver, which keeps its models.
_served: tuple[str, Resolver] | None = None


def text_size(item: object) -> int:
    """The work in a text, or in anything that has a `text`, in characters."""
    text = getattr(item, "text", item)
    return _FIXED_COST + (len(text) if isinstance(text, str) else 0)


def map_in_order[T, Result](
    resolver: Resolver,
    function: Callable[[Resolver, T], Result],
    items: Iterable[T],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    size: Callable[[T], int] = text_size,
    progress: Progress | None = None,
) -> Generator[Result]:
    """`function(resolver, item)` for each item, in order. An error is raised at its item's turn.

    With neither `workers` nor a Dask `scheduler`, a collection or a `Feed` that is large enough gets what
    the cores and memory allow, and any other iterable is read one item at a time in this process. Workers
    read a bounded way ahead, and end when the generator is closed. `size` is 0 for an item that is no work.
    """
    check_workers(workers)
    if isinstance(items, Feed):
        feed = items
    else:
        feed = Feed(items, (length_hint(items) or None) if isinstance(items, Sized) else None)
        if feed.count is None:
            workers = workers or 1
    return _Job(resolver, function, feed, size).run(workers, scheduler, progress)


class _Done(NamedTuple):
    """A parcel's results up to its first error, and the seconds that they took."""

    results: list[Any]
    error: Exception | None
    seconds: float


class _Order(NamedTuple):
    """What goes with each parcel. `models` is what a worker on another machine must have too."""

    job: str
    resolver: Resolver
    function: Callable[..., Any]
    models: dict[str, Any] | None


def _resolver_for(order: _Order) -> Resolver:
    global _served
    if (served := _served) and served[0] == order.job:
        return served[1]
    if order.models and (changed := differences(order.models, models_of(order.resolver))):
        raise PrecedentError(f"the worker on {platform.node()} differs from this machine in {changed}")
    _served = order.job, order.resolver
    return order.resolver


def _work(order: _Order, items: list[Any]) -> _Done:
    resolver = _resolver_for(order)
    results, start = [], time.perf_counter()
    try:
        for item in items:
            results.append(order.function(resolver, item))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return _Done(results, error, 0.0)
    return _Done(results, None, time.perf_counter() - start)


class _Job[T, Result]:
    """One pass over the items: in this process until workers are worth starting, and then on them."""

    def __init__(
        self,
        resolver: Resolver,
        function: Callable[[Resolver, T], Result],
        feed: Feed[T],
        size: Callable[[T], int],
    ) -> None:
        self._resolver, self._function, self._feed, self._size = resolver, function, feed, size
        self._rate = needs_of(resolver).rate
        self._ended = False
        self._unreadable: Exception | None = None

    def run(self, workers: int | None, scheduler: str | None, progress: Progress | None) -> Generator[Result]:
        items = iter(self._feed)
        worked, seconds = 0, 0.0
        for passed, item in enumerate(items):
            if size := self._size(item):
                each = seconds / (worked - 1) if seconds > 1 else size / self._rate
                wanted = self._workers_for(workers, passed, each, seconds)
                if scheduler or wanted > 1:
                    models = models_of(self._resolver) if scheduler else None
                    order = _Order(uuid.uuid4().hex, self._resolver, self._function, models)
                    with Executor(wanted, scheduler, progress, keep_torch_from_spacy) as executor:
                        yield from self._on_workers(executor, order, chain([item], items))
                    return
            start = time.perf_counter()
            result = self._function(self._resolver, item)
            if size:
                seconds += time.perf_counter() - start if worked else 0  # The first loads the models.
                worked += 1
            yield result

    def _workers_for(self, asked: int | None, passed: int, seconds_each: float, seconds_spent: float) -> int:
        """How many workers to start now. A feed of unknown length is expected to last as long again."""
        left = None if self._feed.count is None else max(1, self._feed.count - passed)
        if asked:
            return min(asked, left or asked)
        if left is None:
            gains = seconds_spent > SECONDS_PER_WORKER and self._feed.ready()
            return affordable_workers(self._resolver) if gains else 1
        useful = min(left, int(left * seconds_each / SECONDS_PER_WORKER))
        return min(useful, affordable_workers(self._resolver)) if useful > 1 else 1

    def _on_workers(self, executor: Executor, order: _Order, items: Iterator[T]) -> Iterator[Result]:
        parcels: deque[tuple[Future[_Done], int]] = deque()
        unfinished: set[Future[_Done]] = set()
        while parcels or not self._ended:
            unfinished = {future for future in unfinished if not future.done()}
            room = len(unfinished) < _UNFINISHED * executor.workers
            room = room and len(parcels) < _UNCLAIMED * executor.workers and not self._ended
            if room and (not parcels or self._feed.ready()):
                parcel, size = self._parcel(items)
                if parcel:
                    future = executor.submit(_work, order, parcel)
                    parcels.append((future, size))
                    unfinished.add(future)
            elif parcels[0][0].done():
                future, size = parcels.popleft()
                results, error, seconds = executor.result(future)
                yield from results
                if error:
                    raise error
                if size and seconds:
                    self._rate = min(2 * self._rate, size / seconds)
            else:
                wait(unfinished, _POLL_SECONDS if room else None, FIRST_COMPLETED)
        if self._unreadable:
            raise self._unreadable

    def _parcel(self, items: Iterator[T]) -> tuple[list[T], int]:
        """A fraction of a second's work, or as much of it as has arrived, and its size."""
        parcel: list[T] = []
        size = idle = 0
        try:
            for item in items:
                parcel.append(item)
                work = self._size(item)
                size, idle = size + work, idle + (not work)
                full = size >= self._rate * _PARCEL_SECONDS or len(parcel) >= _PARCEL_ITEMS
                if full or idle >= _PARCEL_IDLE_ITEMS or not self._feed.ready():
                    return parcel, size
        except Exception as error:  # The items before it are answered first, as they are without workers.
            self._unreadable = error
        self._ended = True
        return parcel, size
