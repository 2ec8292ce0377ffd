"""Let a teacher label web documents, and print them as JSON Lines for the recipes of the two linkers.

Only documents that are rich in third-person pronouns are taken, about as many words from each source.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator

from indexing.textfiles import read_lines
from resolver import Resolver
from scripts.training.corpus import SHARED

MOST_CHARACTERS, FEWEST_PRONOUNS = 2_400, 0.035
LEAST_CONFIDENCE = 0.55
# News is the scarcest kind of text in the labelled sets that mark "it".
SHARES = {
    "news-allsides": 0.35,
    "reddit-top": 0.2,
    "blogs": 0.15,
    "imdb": 0.12,
    "forum-typophile": 0.1,
    "hotel-reviews": 0.08,
}
_THIRD_PERSON = re.compile(r"\b(?:he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)


def chosen_texts(words: int) -> Iterator[str]:
    """The opening of each suitable document, until its source has its share of the words."""
    taken = Counter[str]()
    for path in sorted((SHARED / "corpus").glob("web-*")):
        for record in map(json.loads, read_lines(path)):
            source, text = record["url"].partition("/")[0], record["text"]
            if len(text) > MOST_CHARACTERS:
                text = text[: text.rfind(". ", 0, MOST_CHARACTERS) + 1]
            size = len(text.split())
            if (
                size > 30
                and taken[source] < words * SHARES[source]
                and len(_THIRD_PERSON.findall(text)) > FEWEST_PRONOUNS * size
            ):
                taken[source] += size
                yield text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="a folder that `precedent train` wrote")
    parser.add_argument("--words", type=int, default=300_000, help="default: %(default)s")
    arguments = parser.parse_args()
    teacher = Resolver(model=arguments.teacher, evidence=False, min_confidence=LEAST_CONFIDENCE)
    for result in teacher.resolve_many(chosen_texts(arguments.words)):
        labels = result.to_json()
        for pronoun in labels["pronouns"]:
            if pronoun["confidence"] < LEAST_CONFIDENCE:
                pronoun |= {"kind": "abstained", "antecedents": []}
        print(json.dumps({field: labels[field] for field in ("text", "clusters", "pronouns")}), flush=True)


if __name__ == "__main__":
    main()
