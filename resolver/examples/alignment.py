"""Align a snippet with the source sentence (the paper's section 3.3), and score the analogy (3.4)."""

from collections.abc import Iterator
from typing import NamedTuple

from resolver.examples.events import connective_at, is_negated
from resolver.examples.frames import settled_antecedents
from resolver.examples.query import Actors, part_of_speech, synonyms_of
from resolver.syntax.cases import Case
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, roles, verb_of
from resolver.syntax.wordnet import path_similarity


class Analogy(NamedTuple):
    """The example's pronoun is to its antecedent as the source's pronoun is to candidate number
    `candidate`.
    """

    candidate: int
    wording: str
    score: float


def _aligned(source: Parse, wanted: Role, snippet: Parse, actor: int) -> Role | None:
    """The actor's role in the snippet that has a synonymous head, the same class and the same negation."""
    heads = {source.lemmas[wanted.predicate], *synonyms_of(source, wanted.predicate)}
    negated = is_negated(source, verb_of(source, wanted.predicate))
    for role in roles(snippet, actor):
        alike = role.category == wanted.category and snippet.lemmas[role.predicate] in heads
        if alike and is_negated(snippet, verb_of(snippet, role.predicate)) == negated:
            return role
    return None


def _similarity(source: Parse, token: int, role: Role, snippet: Parse, other: int, other_role: Role) -> float:
    """Attributional similarity: that of the two words, by their noun senses, plus that of their heads."""
    head, other_head = source.lemmas[role.predicate], snippet.lemmas[other_role.predicate]
    verbs = part_of_speech(source, role.predicate) == "v"
    heads = 1.0 if head == other_head else path_similarity(head, other_head, verbs)
    return path_similarity(source.words[token], snippet.words[other]) + heads


def analogies(case: Case, actors: Actors, snippet: Parse) -> Iterator[Analogy]:
    """The analogies that one snippet gives, at most one for each candidate."""
    source = case.parse
    opens = connective_at(source, case.pronoun.head - 1)
    mentions = mentions_in(snippet)
    for place, pronoun in enumerate(mentions):
        second = _aligned(source, actors.pronoun, snippet, pronoun.head) if pronoun.case == "plain" else None
        if second is None or (opens and not connective_at(snippet, pronoun.head - 1)):
            continue
        found = {}
        for antecedent in settled_antecedents(snippet, pronoun, mentions[:place]):
            for number, (candidate, wanted) in enumerate(
                zip(case.candidates, actors.candidates, strict=True)
            ):
                if candidate and wanted and (first := _aligned(source, wanted, snippet, antecedent.head)):
                    score = _similarity(
                        source, case.pronoun.head, actors.pronoun, snippet, pronoun.head, second
                    )
                    score += _similarity(source, candidate.head, wanted, snippet, antecedent.head, first)
                    example = f"{snippet.words[pronoun.head]}:{snippet.words[antecedent.head]}"
                    wording = f"{example}::{case.question.pronoun}:{source.words[candidate.head]}"
                    found[number] = Analogy(number, wording, score / 2)
        if found:
            yield from found.values()
            return
