"""A labelled text in character offsets, and what its annotators did and did not mark."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from resolver.evaluation.documents import Document
from resolver.evaluation.items import Item
from resolver.syntax.questions import occurrences
from resolver.text.mapped import Offsets


@dataclass(frozen=True)
class Scheme:
    """The conventions of a set.

    `silence` says what it means that a phrase is not marked: "unlinked" (it corefers with nothing), "apart"
    (with nothing that is marked) or "unknown". `edges` says whether the limits of its mentions are to be
    learned, and `nouns` is the weight of links from a noun phrase. The model is told of an `own` name, so
    that it can keep those habits from its usual output.
    """

    silence: str = "unlinked"
    edges: bool = True
    nouns: float = 1.0
    own: str = ""


SCHEMES = {
    # Every chain: OntoNotes, OntoGUM, CRAFT, and this product's output.
    "chains": Scheme(),
    "chains, other edges": Scheme(edges=False),
    # People, places, organisations and vehicles, mentioned once or more: LitBank.
    "listed kinds": Scheme("apart"),
    "people": Scheme("apart", edges=False, nouns=0.5, own="people"),
    "flat phrases": Scheme("unknown", edges=False, nouns=0.4, own="flat phrases"),
    # Only some pronouns and their antecedents.
    "pronouns": Scheme("unknown", edges=False, nouns=0.0),
}


@dataclass(frozen=True)
class Labelled:
    """Chains of spans, with the `kinds` of some pronouns and the `members` of split antecedents.

    With `all_expletives`, any other "it" is known to refer. With `singletons`, which mentions are reported
    alone is learned too. Mentions that overlap a span of `unsure` are not learned from.
    """

    text: str
    clusters: tuple[tuple[Offsets, ...], ...]
    scheme: Scheme = SCHEMES["chains"]
    speakers: tuple[tuple[int, int, str], ...] = ()
    kinds: Mapping[Offsets, str] = field(default_factory=dict)
    members: Mapping[Offsets, tuple[Offsets, ...]] = field(default_factory=dict)
    all_expletives: bool = False
    singletons: bool = False
    unsure: tuple[Offsets, ...] = ()


def labelled_document(document: Document, scheme: Scheme) -> Labelled:
    """A document of any format."""
    characters = document.offsets.characters
    kinds = {(token, token + 1): "expletive" for token in document.expletives or ()} | dict(document.kinds)
    return Labelled(
        document.text,
        tuple(tuple(map(characters, cluster)) for cluster in document.clusters),
        scheme,
        tuple(document.speakers),
        {characters(tokens): kind for tokens, kind in kinds.items()},
        {characters(tokens): tuple(map(characters, parts)) for tokens, parts in document.members.items()},
        document.expletives is not None,
        document.marks_singletons and scheme.edges,
        tuple(map(characters, sorted(document.abstained))),
    )


def labelled_question(item: Item) -> Labelled | None:
    """A question as chains: each candidate with the repeats of its name, and the pronoun with its answer."""
    question = item.question
    if item.answer is None or any(candidate.offsets() is None for candidate in question.candidates):
        return None
    names = [set(re.findall(r"\b[A-Z]\w\w+", candidate.text)) - {"The"} for candidate in question.candidates]
    clusters = []
    for number, candidate in enumerate(question.candidates):
        own = names[number].difference(*names[:number], *names[number + 1 :])
        repeats = [span for word in sorted(own) for span in occurrences(question.text, word)]
        spans = {(span.start or 0, span.end or 0) for span in [candidate, *repeats]}
        clusters.append((*sorted(spans), *[(question.start, question.end)] * (number == item.answer)))
    return Labelled(question.text, tuple(clusters), SCHEMES["pronouns"])
