"""Run the named benchmarks, or all of them, and print each one's figures as a Markdown table."""

import argparse
import importlib
import os
import pkgutil
import platform
from pathlib import Path

from scripts.benchmarks.timing import print_rows

_HELPERS = {"__main__", "timing", "index_inputs", "index_baseline"}


def main() -> None:
    known = sorted({module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])} - _HELPERS)
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no benchmark {unknown[0]!r}; choose from {', '.join(known)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in names:
        module = importlib.import_module(f"scripts.benchmarks.{name}")
        print(f"\n{name}: {(module.__doc__ or '').strip().splitlines()[0]}\n")
        print_rows(module.run())


if __name__ == "__main__":
    main()
