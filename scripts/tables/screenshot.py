"""Make docs/images/report.png from the page that Precedent writes for a short story.

python -m scripts.tables.screenshot [--method M] [--index DIR] [--pronoun N]
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.options import add_resolver, make_resolver
from resolver.pages import write_resolutions
from scripts.tables import browser
from scripts.tables.common import ROOT

STORY = """\
The bakery on Mill Lane opens at six. Its owner, Maria Okafor, has run it for twenty years, and she still \
shapes the first loaves herself.

Last winter the old oven cracked. Maria called her neighbours, and they lent her their kitchens for a week. \
Her son Daniel drove to the coast, where he found a mechanic who had the right part. The garage \
returned the first valve because it was defective, but the second one worked.

It rained on the morning that the shop reopened. The customers came anyway, and Maria gave them the bread \
for nothing."""


def main(argv: Sequence[str] | None = None) -> None:
    """Resolve the story, choose a pronoun on its page, and save what the browser shows."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_resolver(options)
    options.add_argument("--pronoun", type=int, default=10, help="the one to choose, from 0 (default: 10)")
    options.add_argument("--output", type=Path, default=ROOT / "docs" / "images" / "report.png")
    arguments = options.parse_args(argv)
    resolution = make_resolver(arguments).resolve(STORY)
    with tempfile.TemporaryDirectory() as folder, browser.start() as window:
        page = Path(folder) / "report.html"
        with page.open("w", encoding="utf-8") as stream:
            write_resolutions([("bakery.txt", resolution)], stream)
        browser.set_screen(window, 1200, 640, 1.5)
        window.get(page.as_uri())
        window.find_elements("css selector", ".text button")[arguments.pronoun].click()
        arguments.output.parent.mkdir(parents=True, exist_ok=True)
        arguments.output.write_bytes(window.get_screenshot_as_png())
    print(resolution)


if __name__ == "__main__":
    main()
