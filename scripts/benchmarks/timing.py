"""What every benchmark measures with."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
PRECEDENT = [sys.executable, "-m", "resolver"]

# A child's peak memory starts at its parent's, so a small process stands between them.
_METER = """
import os, subprocess, sys
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""


class Row(NamedTuple):
    """One figure, and what it is compared with in the same unit."""

    name: str
    value: float
    unit: str
    baseline: float | None = None
    baseline_name: str = ""


class Cost(NamedTuple):
    """Seconds by the clock and of CPU, and for a command the peak memory of its largest process."""

    wall: float
    cpu: float
    peak_mb: float = 0.0


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _line(row: Row) -> str:
    cells = [row.name, f"{_number(row.value)} {row.unit}", "", ""]
    if row.baseline:
        cells[2:] = f"{_number(row.baseline)} ({row.baseline_name})", f"{row.value / row.baseline:.2f}"
    return f"| {' | '.join(cells)} |"


def print_rows(rows: Iterable[Row]) -> None:
    """Print figures as a Markdown table, each as soon as it is measured."""
    print("| What | Measured | Baseline | Ratio |\n|---|---|---|---|", flush=True)
    for row in rows:
        print(_line(row), flush=True)


def _children_cpu() -> float:
    """The CPU seconds of all descendants so far. The system counts them only in hundredths."""
    ended = psutil.Process().cpu_times()
    return (
        ended.children_user
        + ended.children_system
        + sum(map(_cpu, psutil.Process().children(recursive=True)))
    )


def _cpu(process: psutil.Process) -> float:
    try:
        return sum(process.cpu_times()[:4])
    except psutil.NoSuchProcess:
        return 0.0


def measure(function: Callable[[], object]) -> Cost:
    """Time a call in this process, with all its threads and its children, such as the one that searches."""
    children = _children_cpu()
    wall, cpu = time.perf_counter(), time.process_time()
    function()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return Cost(wall, cpu + _children_cpu() - children)


def measure_command(argv: Sequence[object]) -> Cost:
    """Time a command, with its children, and discard its output. It must succeed."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *map(str, argv)], capture_output=True, text=True, env=environment
    )
    wall = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, argv))} failed: {done.stderr}")
    cpu, peak = map(float, done.stdout.split())
    return Cost(wall, cpu, peak / 1e6)
