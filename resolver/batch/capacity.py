"""How many workers a job gets when the caller names no number."""

import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from indexing.executor import usable_cores

if TYPE_CHECKING:
    from resolver.api import Resolver

# A worker needs a few seconds to load its models, so it must get at least this much work.
SECONDS_PER_WORKER = 10
_MEMORY_SHARE = 0.8
_CGROUPS = Path("/sys/fs/cgroup")
_CGROUP_FILES = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


class Needs(NamedTuple):
    """Roughly what a method takes: a worker's bytes of memory, and its characters a second."""

    memory: float
    rate: float


def needs_of(resolver: Resolver) -> Needs:
    """The methods with a language model are the large and slow ones. Quoting precedents adds Java."""
    memory, rate = (1.2e9, 7_000) if resolver.method in ("hybrid", "reader") else (0.45e9, 28_000)
    return Needs(memory + 0.25e9 * (resolver.evidence or resolver.method == "paper"), rate)


def free_memory() -> int:
    """The bytes that new processes can take, within any container's limit."""
    import psutil

    free = int(psutil.virtual_memory().available)
    for limit, statistics, used in _CGROUP_FILES:
        with suppress(OSError, ValueError, KeyError):  # No such file, or the limit is "max".
            counts = dict(line.split() for line in (_CGROUPS / statistics).read_text().splitlines())
            free = min(free, int((_CGROUPS / limit).read_text()) - int(counts[used]))
    return free


def affordable_workers(resolver: Resolver) -> int:
    """What the cores and the memory allow.

    A thread or a child process gets one: its program has divided the work already.
    """
    # `datasets` starts its processes with `multiprocess`, a copy of the standard module.
    modules = filter(None, map(sys.modules.get, ("multiprocessing", "multiprocess")))
    if (
        any(module.parent_process() for module in modules)
        or threading.current_thread() is not threading.main_thread()
    ):
        return 1
    return max(1, min(usable_cores(), int(_MEMORY_SHARE * free_memory() / needs_of(resolver).memory)))
