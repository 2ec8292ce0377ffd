"""Run independent tasks in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, Self

from indexing.errors import InputError, PrecedentError, needs_extra

type Progress = Callable[[str], None]

_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # loky restarts a worker that grows by 300 MB, as one does when it loads a model.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


def check_workers(workers: int | None) -> None:
    """Refuse a number of workers that is neither None nor 1 or more."""
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise InputError(f"--workers must be at least 1, not {workers!r}")


def usable_cores() -> int:
    """The cores that this process may use, within any container's limit."""
    import loky

    return int(loky.cpu_count())


class Executor:
    """Workers that are started when first needed. Each one on this machine first calls `prepare`."""

    def __init__(
        self,
        workers: int | None,
        scheduler: str | None,
        progress: Progress | None,
        prepare: Callable[[], object] | None = None,
    ) -> None:
        check_workers(workers)
        self.workers = workers or usable_cores()
        self.report: Progress = progress or (lambda _: None)
        self._scheduler, self._prepare = scheduler, prepare
        self._client: Any = None
        self._pool: Any = None
        self._counted = 0.0
        self._closing = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler:
            self._client = self._closing.enter_context(_connect(self._scheduler))
            self.report(f"Waiting for a worker at {self._scheduler}")
            self._client.wait_for_workers(1)
            self._pool = self._client.get_executor(pure=False)
            self._count_workers()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def map[T](self, label: str, function: Callable[..., T], tasks: Sequence[tuple[Any, ...]]) -> list[T]:
        """`function(*task)` for every task, in the tasks' order. The first error stops the rest."""
        finishing: Iterator[tuple[int, T]]
        if self._pool or (self.workers > 1 and len(tasks) > 1):
            places = {self.submit(function, *task): place for place, task in enumerate(tasks)}
            finishing = ((places[future], self.result(future)) for future in as_completed(places))
        else:
            finishing = enumerate(function(*task) for task in tasks)
        results: dict[int, T] = {}
        self.report(f"{label}: 0 of {len(tasks):,}")
        for place, result in finishing:
            results[place] = result
            self.report(f"{label}: {len(results):,} of {len(tasks):,}")
        return [results[place] for place in range(len(tasks))]

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Hand one call to a worker."""
        with self._naming_losses():
            if self._pool is None:
                self._start_processes()
            elif self._client and time.monotonic() - self._counted > _RECOUNT_SECONDS:
                self._count_workers()
            return self._pool.submit(function, *arguments)

    def result[T](self, future: Future[T]) -> T:
        """Wait for what a submitted call returns or raises."""
        with self._naming_losses():
            return future.result()

    def _count_workers(self) -> None:
        """A cluster's workers come and go."""
        with suppress(OSError):  # The tasks report a lost scheduler.
            self.workers = sum(self._client.nthreads().values()) or 1
        self._counted = time.monotonic()

    def _start_processes(self) -> None:
        # loky starts fresh interpreters, which is safe beside a running JVM, and unlike multiprocessing
        # it does not run the caller's script again.
        import loky

        self._pool = loky.ProcessPoolExecutor(
            self.workers, initializer=_follow, initargs=(os.getpid(), self._prepare), env=_WORKER_ENVIRONMENT
        )
        self._closing.callback(self._pool.shutdown, kill_workers=True)
        # The first task starts the workers. They inherit the mask, so Ctrl-C is left to this process.
        resource_tracker.ensure_running()  # Starting this helper later would clear the mask.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._pool.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    @contextmanager
    def _naming_losses(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            raise _lost("a worker died, perhaps for lack of memory (try fewer --workers)") from None
        except Exception as error:
            if not self._client:
                raise
            from distributed import KilledWorker

            if isinstance(error, KilledWorker):
                raise _lost("one task killed several workers, perhaps for lack of memory") from None
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise _lost(f"lost the scheduler at {self._scheduler}") from None
            raise


def _lost(cause: str) -> PrecedentError:
    return PrecedentError(f"{cause}; finished work is kept, so run the command again")


def _connect(address: str) -> Any:
    with needs_extra("cluster", "--scheduler"):
        import distributed
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"--scheduler {address} is not an address like tcp://HOST:8786 ({error})") from None
    except OSError:
        raise PrecedentError(f"no Dask scheduler answers at {address}") from None


def _follow(parent: int, prepare: Callable[[], object] | None) -> None:
    """In a worker: leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if prepare:
        prepare()
