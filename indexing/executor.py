"""Run independent tasks in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import ExitStack
from multiprocessing import resource_tracker
from typing import Any, Self, TypeVar

from indexing.errors import InputError, PrecedentError

T = TypeVar("T")
Progress = Callable[[str], None]

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CONNECT_SECONDS = 10


class Executor:
    """Results come back in the tasks' order, so nothing depends on who ran what."""

    def __init__(self, workers: int | None, scheduler: str | None, progress: Progress | None) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"--workers must be at least 1, not {workers}")
        if workers is None:
            import loky

            workers = int(loky.cpu_count())
        self.workers = workers
        self.report: Progress = progress or (lambda _: None)
        self._scheduler = scheduler
        self._pool: Any = None
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler:
            self._pool = self._closing.enter_context(_connect(self._scheduler))
            self.report(f"Waiting for a worker at {self._scheduler}")
            self._pool.wait_for_workers(1)
            self.workers = sum(self._pool.nthreads().values())
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def map(self, label: str, function: Callable[..., T], tasks: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*task)` for every task. The first error stops the rest."""
        if self._scheduler:
            finishing = self._on_cluster(function, tasks)
        elif self.workers > 1 and (len(tasks) > 1 or self._pool):
            finishing = self._on_cores(function, tasks)
        else:
            finishing = enumerate(function(*task) for task in tasks)
        results: dict[int, T] = {}
        self.report(f"{label}: 0 of {len(tasks):,}")
        for place, result in finishing:
            results[place] = result
            self.report(f"{label}: {len(results):,} of {len(tasks):,}")
        return [results[place] for place in range(len(tasks))]

    def _on_cores(self, function: Callable[..., T], tasks: Sequence[Any]) -> Iterator[tuple[int, T]]:
        # loky starts fresh interpreters, which is safe beside a running JVM, and unlike multiprocessing
        # it does not run the caller's script again.
        import loky

        if self._pool is None:
            self._pool = loky.ProcessPoolExecutor(
                self.workers, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            self._closing.callback(self._pool.shutdown, kill_workers=True)
            # The first task starts the workers. They inherit the mask, so Ctrl-C is left to this process.
            resource_tracker.ensure_running()  # Starting this helper later would clear the mask.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                self._pool.submit(int)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        try:
            places = {self._pool.submit(function, *task): place for place, task in enumerate(tasks)}
            for future in as_completed(places):
                yield places[future], future.result()
        except BrokenExecutor:
            raise _lost("a worker died, perhaps for lack of memory (try fewer --workers)") from None

    def _on_cluster(self, function: Callable[..., T], tasks: Sequence[Any]) -> Iterator[tuple[int, T]]:
        import distributed
        from distributed.client import FutureCancelledError

        futures = [self._pool.submit(function, *task, pure=False) for task in tasks]
        places = {future.key: place for place, future in enumerate(futures)}
        try:
            for future in distributed.as_completed(futures, loop=self._pool.loop):
                yield places[future.key], future.result()
        except distributed.KilledWorker:
            raise _lost("one task killed several workers, perhaps for lack of memory") from None
        except FutureCancelledError:
            raise _lost(f"lost the scheduler at {self._scheduler}") from None


def _lost(cause: str) -> PrecedentError:
    return PrecedentError(f"{cause}; finished work is kept, so run the command again")


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise PrecedentError("--scheduler needs Dask: pip install 'precedent-resolver[cluster]'") from None
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"--scheduler {address} is not an address like tcp://HOST:8786 ({error})") from None
    except OSError:
        raise PrecedentError(f"no Dask scheduler answers at {address}") from None


def _follow(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
