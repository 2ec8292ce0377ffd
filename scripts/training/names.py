"""Count how often "he" or "she" is the next pronoun after each first name: resolver/data/names.json."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from resolver.syntax.lexicon import look_up
from resolver.syntax.words import FEMININE, MASCULINE, PRONOUNS, TITLES
from scripts.training.corpus import corpus_lines
from scripts.training.destination import training_run

# A name, perhaps a surname, then only lower-case words up to the first gendered pronoun.
PATTERN = re.compile(
    r"\b([A-Z][a-z]{1,13})(?: [A-Z][a-z]+)?(?:'s)?,? ((?:[a-z',]+ |I ){1,5}?)(he|his|him|she|her)\b"
)
NOT_BEFORE = TITLES | set("a about at by for from in into my of on the this to with".split())
LEAST = 3


def _names_something_else(word: str) -> bool:
    entry = look_up(word, "n")
    return not entry.common and entry.category in ("location", "time", "group", "communication", "object")


def count_names(target: Path) -> None:
    """Write the counts of the words that are often capitalised and often followed by a pronoun."""
    followed: dict[str, list[int]] = {}
    seen: Counter[str] = Counter()
    for line in corpus_lines():
        seen.update(line.split())
        for match in PATTERN.finditer(line):
            name, between, pronoun = match.groups()
            before = line[: match.start()].rsplit(None, 1)[-1:] or [""]
            others = set(between.split()) & (MASCULINE | FEMININE)
            if not others and before[0].lower().rstrip(".") not in NOT_BEFORE:
                followed.setdefault(name, [0, 0])[PRONOUNS[pronoun].family == "she"] += 1
    names = {
        name.lower(): counts
        for name, counts in sorted(followed.items())
        if sum(counts) >= max(LEAST, 0.05 * seen[name]) and seen[name] > 0.25 * seen[name.lower()]
        if name.lower() not in TITLES and not _names_something_else(name.lower())
    }
    target.write_text(json.dumps(names, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{len(names):,} names")


if __name__ == "__main__":
    with training_run(argparse.ArgumentParser(description=__doc__), "names.json") as options:
        count_names(options.output / "names.json")
