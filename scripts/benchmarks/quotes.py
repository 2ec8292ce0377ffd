"""The CPU time that quotes add to resolving web documents as JSON, with the default method and index.

Set PRECEDENT_INDEX to an index of all of ../shared/corpus. Times include starting Java and its searches,
and leave out loading the parser and the document model.
"""

import json
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from resolver import Resolver
from resolver.output import quotes
from resolver.results import Pronoun
from scripts.benchmarks.resolve import first_words
from scripts.benchmarks.timing import Row, measure

WORDS = 40_000


def run() -> Iterator[Row]:
    """Quoting is timed within the one run, as the difference of two runs would drown in their noise."""
    resolver, texts, quote_document = Resolver(), list(first_words(WORDS)), quotes.quote_document
    resolver.resolve("Nora smiled. She was glad.")
    seconds: list[float] = []
    results = []

    def timed(*arguments: Any) -> list[Pronoun]:
        quoted: list[Pronoun] = []
        seconds.append(measure(lambda: quoted.extend(quote_document(*arguments))).cpu)
        return quoted

    def resolve_all() -> None:
        for text in texts:
            results.append(resolver.resolve(text))
            json.dumps(results[-1].to_json())

    with patch.object(quotes, "quote_document", timed):
        total = measure(resolve_all).cpu
    pronouns = [pronoun for result in results for pronoun in result.pronouns]
    searched = sum("near_copies" in pronoun.trace for pronoun in pronouns)
    yield Row(f"Quoting, {WORDS:,} words", sum(seconds), "s", total - sum(seconds), "all the rest")
    yield Row("Pronouns searched for", searched, "", len(pronouns), "all pronouns")
    yield Row("Pronouns with a quote", sum(bool(p.evidence) for p in pronouns), "", searched, "searched for")
