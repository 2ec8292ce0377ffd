"""Where a training script writes. None replaces the shipped weights unless it is told to."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from resolver.weights import DATA
from scripts.checksums import record_checksums


@contextmanager
def training_run(parser: argparse.ArgumentParser, *names: str) -> Iterator[argparse.Namespace]:
    """Add `--output` and `--force` to the parser, and give the arguments. The script writes files of these
    `names` in the folder `arguments.output`.
    """
    parser.add_argument("--output", type=Path, metavar="DIR", help=f"the folder for {', '.join(names)}")
    parser.add_argument(
        "--force", action="store_true", help="replace what is there; without --output, the shipped weights"
    )
    arguments = parser.parse_args()
    if not arguments.output and not arguments.force:
        parser.error("give --output DIR, or --force to replace the shipped weights")
    arguments.output = arguments.output or DATA
    for path in (arguments.output / name for name in names):
        if path.exists() and not arguments.force:
            parser.error(f"{path} exists; --force replaces it")
    arguments.output.mkdir(parents=True, exist_ok=True)
    yield arguments
    if arguments.output.samefile(DATA):
        record_checksums()
