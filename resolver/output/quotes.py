"""Attach close precedents to answers. They are chosen by likeness to the sentence, never by the answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from resolver.discourse.chains import Discourse
from resolver.examples.constructions import Construction, construction_of, rivals_of
from resolver.examples.corpus import Corpus
from resolver.examples.retrieval import Found, find_precedents
from resolver.results import Pronoun, Span
from resolver.syntax.cases import Case, case_among
from resolver.syntax.mentions import Mention, mentions_in, named_span
from resolver.syntax.parse import Parse
from resolver.syntax.words import PRONOUNS

MOST_QUOTES = 3
# A document may have this many searches, and one more for each hundred tokens.
FREE_SEARCHES, TOKENS_A_SEARCH = 100, 100
_SHORT_TOKENS = 200


def _was_searched(pronoun: Pronoun) -> bool:
    """Whether the answer has its precedents already, as one of `paper` has."""
    return "near_copies" in pronoun.trace


def _quoted(pronoun: Pronoun, source: Construction | None, corpus: Corpus) -> Pronoun:
    found = find_precedents(source, corpus.index) if source else Found([], 0, 0)
    # Each candidate's closest is shown too, so that one side's numbers never hide the other.
    closest = {precedent.candidate: precedent for precedent in reversed(found.close)}
    evidence = tuple(
        precedent.evidence
        for rank, precedent in enumerate(found.close)
        if rank < MOST_QUOTES or precedent is closest[precedent.candidate]
    )
    return replace(pronoun, evidence=evidence, trace={**pronoun.trace, "near_copies": found.near_copies})


def quote_answer(pronoun: Pronoun, case: Case, corpus: Corpus) -> Pronoun:
    """The answer to a question, with its close precedents."""
    return pronoun if _was_searched(pronoun) else _quoted(pronoun, construction_of(case), corpus)


def _constructions(parse: Parse, mentions: list[Mention], numbers: Iterable[int]) -> Iterator[Construction]:
    for number in numbers:
        rivals = [mentions[rival] for rival in rivals_of(parse, mentions, number)]
        if rivals and (source := construction_of(case_among(parse, mentions[number], rivals, rivals))):
            yield source


def _by_entity(pronouns: Iterable[Pronoun], discourse: Discourse) -> Iterator[Pronoun]:
    """Let each quote support the span by which the pronoun's result names that entity."""
    parse, mentions = discourse.parse, discourse.mentions
    groups = {named_span(parse, mentions[n]): group for group in discourse.groups for n in group}

    def name(span: Span, shown: Sequence[Span]) -> Span:
        group = groups.get(span, [])
        nouns = (named_span(parse, mentions[n]) for n in group if not mentions[n].is_pronoun)
        same = (other for other in shown if groups.get(other) is group)
        return next(chain(same, nouns if span.text.lower() in PRONOUNS else ()), span)

    for pronoun in pronouns:
        shown = [*pronoun.antecedents, *(candidate.span for candidate in pronoun.candidates)]
        evidence = tuple(replace(quote, supports=name(quote.supports, shown)) for quote in pronoun.evidence)
        yield replace(pronoun, evidence=evidence) if evidence else pronoun


def quote_document(pronouns: Sequence[Pronoun], discourse: Discourse, corpus: Corpus) -> list[Pronoun]:
    """A document's pronouns, with close precedents for those that grammar leaves open within a sentence."""
    numbers = (number for number, link in sorted(discourse.links.items()) if link.kind != "expletive")
    allowed = FREE_SEARCHES + len(discourse.parse) // TOKENS_A_SEARCH
    found = islice(_constructions(discourse.parse, discourse.mentions, numbers), allowed)
    sources = {source.case.question.start: source for source in found}
    quoted = [
        _quoted(pronoun, sources[pronoun.start], corpus)
        if pronoun.start in sources and not _was_searched(pronoun)
        else pronoun
        for pronoun in pronouns
    ]
    return list(_by_entity(quoted, discourse)) if any(pronoun.evidence for pronoun in quoted) else quoted


def prepare_quotes(parse: Parse, corpus: Corpus) -> None:
    """Start Java while the models load, if a short text will need it. For a long one the wait is nothing."""
    mentions = mentions_in(parse) if len(parse) <= _SHORT_TOKENS else []
    if any(_constructions(parse, mentions, range(len(mentions)))):
        corpus.index.prepare()
