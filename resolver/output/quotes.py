"""Attach close precedents to answers. They are chosen by likeness to the sentence, never by the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from resolver.discourse.chains import Discourse
from resolver.examples.constructions import Construction, construction_of, rivals_of
from resolver.examples.corpus import Corpus
from resolver.examples.likeness import CLOSE
from resolver.examples.retrieval import find_precedents
from resolver.results import Pronoun
from resolver.syntax.cases import Case, case_among
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parse import Parse

MOST_QUOTES = 3
# A document may have this many searches, and one more for each hundred tokens.
FREE_SEARCHES, TOKENS_A_SEARCH = 100, 100
_SHORT_TOKENS = 200


def _was_searched(pronoun: Pronoun) -> bool:
    """`paper` searches for itself."""
    return "near_copies" in pronoun.trace


def _quoted(pronoun: Pronoun, source: Construction | None, corpus: Corpus) -> Pronoun:
    precedents, _, copies = find_precedents(source, corpus.index) if source else ([], 0, 0)
    evidence = tuple(precedent.evidence for precedent in precedents if precedent.distance <= CLOSE)
    return replace(pronoun, evidence=evidence[:MOST_QUOTES], trace={**pronoun.trace, "near_copies": copies})


def quote_answer(pronoun: Pronoun, case: Case, corpus: Corpus) -> Pronoun:
    """The answer to a question, with its close precedents."""
    return pronoun if _was_searched(pronoun) else _quoted(pronoun, construction_of(case), corpus)


def _constructions(discourse: Discourse) -> Iterator[Construction]:
    """Each pronoun's construction, with the candidates named as in the pronoun's result."""
    parse, mentions = discourse.parse, discourse.mentions
    entity_of = {number: entity for entity, group in enumerate(discourse.groups) for number in group}
    names = {entity_of[n]: n for n in reversed(range(len(mentions))) if not mentions[n].is_pronoun}
    for number, link in sorted(discourse.links.items()):
        rivals = rivals_of(parse, mentions, number) if link.kind != "expletive" else []
        if not rivals:
            continue
        shown = {entity_of[n]: n for n in (*(n for n, _ in link.candidates), *link.antecedents)}
        own = [names.get(entity_of[n], n) if mentions[n].is_pronoun else n for n in rivals]
        named = [mentions[shown.get(entity_of[n], n)] for n in own]
        if source := construction_of(
            case_among(parse, mentions[number], [mentions[n] for n in rivals], named)
        ):
            yield source


def quote_document(pronouns: Sequence[Pronoun], discourse: Discourse, corpus: Corpus) -> list[Pronoun]:
    """A document's pronouns, with close precedents for those that grammar leaves open within a sentence."""
    allowed = FREE_SEARCHES + len(discourse.parse) // TOKENS_A_SEARCH
    sources = {source.case.question.start: source for source in islice(_constructions(discourse), allowed)}
    return [
        _quoted(pronoun, sources[pronoun.start], corpus)
        if pronoun.start in sources and not pronoun.evidence
        else pronoun
        for pronoun in pronouns
    ]


def prepare_quotes(parse: Parse, corpus: Corpus) -> None:
    """Start Java while the models load, if a short text will need it. For a long one the wait is nothing."""
    mentions = mentions_in(parse) if len(parse) <= _SHORT_TOKENS else []
    for number, pronoun in enumerate(mentions):
        rivals = [mentions[n] for n in rivals_of(parse, mentions, number)]
        if rivals and construction_of(case_among(parse, pronoun, rivals, rivals)):
            corpus.index.prepare()
            return
