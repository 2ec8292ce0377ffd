"""Compare the centers and transitions that Precedent finds in raw text with GUM's labels.

python -m scripts.tables.centering [--method M] [--write]
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from resolver import Resolver
from resolver.evaluation.conll import read_documents
from resolver.evaluation.documents import Document
from resolver.evaluation.statistics import rate
from resolver.evaluation.tables import Table, rates_table
from resolver.methods import METHODS
from scripts.tables.common import parser, publish

TRANSITIONS = ("continue", "retain", "smooth-shift", "rough-shift")
GUM_TRANSITIONS = (*TRANSITIONS, "establishment", "zero", "null")
NONE = "none"


class GumSentence(NamedTuple):
    """A GUM sentence: its label, that label in the lecture's terms, and the wordings of its two centers."""

    label: str
    transition: str
    backward: frozenset[str]
    preferred: frozenset[str]


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def gum_sentences(document: Document) -> Iterator[tuple[tuple[int, int], GumSentence]]:
    """Each sentence's offsets and labels.

    The lecture has no "establishment": after a sentence with no backward center, the next continues if its
    backward center ranks first, and otherwise retains.
    """
    wordings: dict[tuple[int, int], frozenset[str]] = {}
    for cluster in document.clusters:
        texts = frozenset(_plain(document.text[slice(*document.offsets.characters(m))]) for m in cluster)
        wordings |= dict.fromkeys(cluster, texts)
    for (first, end), comments in zip(document.sentences, document.comments, strict=True):
        ranks = {m: fields["centering"] for m, fields in document.labels.items() if first <= m[0] < end}
        backward = frozenset().union(*(wordings[m] for m, rank in ranks.items() if rank.endswith("*")))
        preferred = frozenset().union(
            *(wordings[m] for m, rank in ranks.items() if rank.rstrip("*") == "cf1")
        )
        label = transition = comments["transition"]
        if label not in TRANSITIONS:
            transition = NONE if not backward else "continue" if "cf1*" in ranks.values() else "retain"
        yield document.offsets.characters((first, end)), GumSentence(label, transition, backward, preferred)


def _names(center: str | None, wordings: Iterable[str]) -> bool:
    """Whether a center's text is one of an entity's wordings, or the start or end of one."""
    if not center:
        return False
    name = _plain(center)
    return any(f"{text} ".startswith(f"{name} ") or f" {text}".endswith(f" {name}") for text in wordings)


def tables(pairs: Sequence[tuple[GumSentence, Any]], sentences: int) -> list[Table]:
    """The agreement and the confusion table of GUM's sentences and the utterances found in their place."""
    confusion = Counter((gold.label, found.transition or NONE) for gold, found in pairs)
    columns = [*TRANSITIONS, NONE]
    rows = [[label, *(str(confusion[label, column]) for column in columns)] for label in GUM_TRANSITIONS]
    both = [(gold, found) for gold, found in pairs if gold.backward and found.backward]
    agreements = {
        "Same transition": [gold.transition == (found.transition or NONE) for gold, found in pairs],
        "Same transition, where both have a backward center": [g.transition == f.transition for g, f in both],
        "Agree on whether there is a backward center": [
            bool(g.backward) == bool(f.backward) for g, f in pairs
        ],
        "Same backward center, where both have one": [_names(f.backward, g.backward) for g, f in both],
        "Same top forward center, where both have one": [
            _names(found.forward[0], gold.preferred)
            for gold, found in pairs
            if gold.preferred and found.forward
        ],
    }
    rates = {"Sentences cut as GUM cuts them": rate(len(pairs), sentences)}
    rates |= {name: rate(sum(same), len(same)) for name, same in agreements.items()}
    note = (
        "The other rows count only those sentences. GUM's zero and null count as no transition, and its\n"
        "establishment as continue or retain. Centers are compared by their wording."
    )
    return [rates_table("Agreement", rates, note), Table(["GUM (rows), Precedent (columns)", *columns], rows)]


def main(argv: Sequence[str] | None = None) -> None:
    """Find the centers of GUM's dev documents and print the comparison."""
    options = parser(__doc__)
    options.add_argument("--method", choices=list(METHODS), default="centering")
    options.add_argument("--file", default="gum-centering/dev.conllu.gz", help="under --benchmarks")
    arguments = options.parse_args(argv)
    resolver = Resolver(arguments.method, arguments.index)
    pairs, sentences = [], 0
    for document in read_documents(arguments.benchmarks / arguments.file):
        found = {(utterance.start, utterance.end): utterance for utterance in resolver.centers(document.text)}
        pairs += [(gold, found[place]) for place, gold in gum_sentences(document) if place in found]
        sentences += len(document.sentence_starts)
    publish("centering", "\n\n".join(table.markdown() for table in tables(pairs, sentences)), arguments.write)


if __name__ == "__main__":
    main()
