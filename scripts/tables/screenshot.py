"""Make docs/images/report.png from the page that Precedent writes for a short story.

    python -m scripts.tables.screenshot --index DIR [--method M] [--pronoun N]

It prints the chains, to be read before the picture is used, and fails if a pronoun's answer is wrong.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.options import add_resolver, make_resolver
from resolver.pages import write_resolutions
from resolver.results import Resolution
from scripts.tables.common import ROOT

STORY = """\
Maria Okafor has run the bakery on Mill Lane for twenty years, and she still shapes the first loaves herself.

Last winter the old oven cracked. Maria called her neighbours, and they lent her their kitchens for a week. \
Daniel drove to the coast, where he found a mechanic with the right valve. \
The garage replaced the valve because it was defective. Maria thanked Daniel because he helped.

It rained on the morning of the reopening. The customers came anyway, and Maria gave them the bread \
for nothing."""
# A word of each pronoun's antecedent, in order, to check the picture against.
EXPECTED = (
    "Maria",
    "Maria",
    "Maria",
    "neighbours",
    "Maria",
    "neighbours",
    "Daniel",
    "valve",
    "Daniel",
    "",
    "customers",
)


def _mistakes(resolution: Resolution) -> list[str]:
    if len(resolution.pronouns) != len(EXPECTED):
        return [f"{len(resolution.pronouns)} pronouns were found, not {len(EXPECTED)}"]
    return [
        str(pronoun)
        for pronoun, word in zip(resolution.pronouns, EXPECTED, strict=True)
        if [word in span.text for span in pronoun.antecedents] != [True] * bool(word)
    ]


def main(argv: Sequence[str] | None = None) -> None:
    """Resolve the story, choose a pronoun on its page, and save what the browser shows."""
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_resolver(options)
    options.add_argument(
        "--pronoun", type=int, help="the one to choose, from 0 (default: one with precedents)"
    )
    options.add_argument("--output", type=Path, default=ROOT / "docs" / "images" / "report.png")
    arguments = options.parse_args(argv)
    from scripts.tables import browser

    resolver = make_resolver(arguments)
    resolution = resolver.resolve(STORY)
    for cluster in resolution.clusters:
        print(" = ".join(span.text for span in cluster))
    if mistakes := _mistakes(resolution):
        raise SystemExit(f"no picture was made of these wrong answers: {'; '.join(mistakes)}")
    interest = [(bool(pronoun.evidence), len(pronoun.candidates)) for pronoun in resolution.pronouns]
    quoted = interest.index(max(interest))
    with tempfile.TemporaryDirectory() as folder, browser.start() as window:
        page = Path(folder) / "report.html"
        with page.open("w", encoding="utf-8") as stream:
            write_resolutions([("bakery.txt", resolution)], stream, resolver.uses_starter_index)
        browser.set_screen(window, 1280, 720, 1.5)
        window.get(page.as_uri())
        chosen = quoted if arguments.pronoun is None else arguments.pronoun
        window.find_elements("css selector", "[data-pronoun]")[chosen].click()
        arguments.output.parent.mkdir(parents=True, exist_ok=True)
        arguments.output.write_bytes(window.get_screenshot_as_png())


if __name__ == "__main__":
    main()
