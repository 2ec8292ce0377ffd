"""What the table commands share: the folders, the options, and the way into the docs."""

import argparse
import re
from pathlib import Path

from resolver.cli.options import add_index
from resolver.cli.output import warn

ROOT = Path(__file__).resolve().parents[2]
BENCHMARKS = ROOT.parent / "shared" / "benchmarks"
RESULTS = ROOT / "docs" / "results.md"


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with the common options."""
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    add_index(options)
    options.add_argument("--benchmarks", type=Path, default=BENCHMARKS, help="default: ../shared/benchmarks")
    options.add_argument(
        "--write",
        type=Path,
        nargs="?",
        const=RESULTS,
        metavar="PAGE",
        help="also put the tables between their markers in this page (default: docs/results.md)",
    )
    return options


def publish(name: str, markdown: str, page: Path | None) -> None:
    """Print a table, and put it between `<!-- NAME -->` and `<!-- /NAME -->` in the page, if there is one."""
    print(markdown, end="\n\n")
    if page:
        begin, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        block = f"{begin}\n{markdown}\n{end}"
        text, found = re.subn(f"{begin}.*?{end}", lambda _: block, page.read_text("utf-8"), flags=re.DOTALL)
        if not found:
            warn(f"not written: {page} needs the lines {begin} and {end} where the table is to go")
        page.write_text(text, "utf-8")
