"""Attach close precedents to answers. They are chosen by likeness to the sentence, never by the answer."""

from collections.abc import Sequence
from dataclasses import replace

from resolver.discourse.chains import Discourse
from resolver.examples.corpus import Corpus
from resolver.examples.retrieval import find_precedents
from resolver.results import Pronoun
from resolver.syntax.cases import Case, case_among
from resolver.syntax.words import THIRD_PERSON

MOST_QUOTES = 3


def quote_answer(pronoun: Pronoun, case: Case, corpus: Corpus) -> Pronoun:
    """The answer to a question, with its closest precedents unless its method has quoted them already."""
    if pronoun.evidence:
        return pronoun
    found = find_precedents(case, corpus)
    evidence = tuple(sorted(found.evidence, key=lambda quote: -quote.score)[:MOST_QUOTES])
    return replace(pronoun, evidence=evidence, trace={**pronoun.trace, "near_copies": found.near_copies})


def quote_document(pronouns: Sequence[Pronoun], discourse: Discourse, corpus: Corpus) -> list[Pronoun]:
    """A document's pronouns, each with its closest precedents if it has any."""
    parse, mentions = discourse.parse, discourse.mentions
    number_at = {parse.starts[mentions[number].head]: number for number in discourse.links}
    group_of = {number: group for group in discourse.groups for number in group}

    def quoted(pronoun: Pronoun) -> Pronoun:
        number = number_at.get(pronoun.start)
        if number is None or pronoun.evidence or mentions[number].family not in THIRD_PERSON:
            return pronoun
        link, sentence = discourse.links[number], parse.sentence(mentions[number].head)
        actors = [n for n in range(max(number - 8, 0), number) if mentions[n].head in sentence]
        actors = [n for n in actors if mentions[n].role.category][-2:]
        if len(actors) < 2:
            return pronoun
        shown = [*link.antecedents, *(n for n, _ in link.candidates)]
        named = [mentions[next((m for m in shown if group_of[m] is group_of[n]), n)] for n in actors]
        case = case_among(parse, mentions[number], [mentions[n] for n in actors], named)
        return quote_answer(pronoun, case, corpus)

    return [quoted(pronoun) for pronoun in pronouns]
