"""Links that rules make, as the training corpora do not: expletives, clauses, split antecedents,
apposition.
"""

from resolver.discourse.entities import Entities, Option
from resolver.examples.events import predicate_lemma
from resolver.results import Span
from resolver.syntax.constraints import binding_allows
from resolver.syntax.expletives import expletive_cue
from resolver.syntax.mentions import Mention, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of

_FIRMS = frozenset("co company corp corporation group inc llc ltd plc".split())
_CERTAIN_CUES = frozenset({"weather", "setting", "cleft", "raising"})
# What is said of a statement or an event, and seldom of a thing.
_OF_STATEMENTS = frozenset(
    "accident coincidence false happen lie mistake occur relief shock surprise true turn_out untrue".split()
)


def is_expletive(parse: Parse, mention: Mention, probability: float) -> bool:
    """Whether an "it" refers to nothing, by the ranker's probability or by an unmistakable construction."""
    if mention.family != "it" or mention.case != "plain":
        return False
    return probability > 0.4 or expletive_cue(parse, mention.head) in _CERTAIN_CUES


def clause_antecedent(parse: Parse, mention: Mention, best: float) -> Span | None:
    """The clause that "this", "that" or "it" stands for, given the probability of its best noun phrase."""
    word = parse.lower[mention.head]
    if word not in ("this", "that", "it") or not mention.role.category:
        return None
    subject = mention.role.relation == "nsubj"
    of_statement = subject and predicate_lemma(parse, mention.role.predicate) in _OF_STATEMENTS
    if not of_statement and best > (0.1 if word == "it" else 0.6):
        return None
    sentence = parse.sentence(mention.head)
    start, end = sentence.start, parse.left_edge(clause_of(parse, mention.head))
    if not any(parse.deps[token] in ("nsubj", "nsubjpass") for token in range(start, end)):
        if not start or (word == "it" and not of_statement):
            return None
        start, end = parse.sentence(start - 1).start, start
    while start < end and (not parse.words[end - 1][-1].isalnum() or parse.tags[end - 1] == "CC"):
        end -= 1
    while start < end and not parse.words[start][0].isalnum():
        start += 1
    return parse.span(start, end) if any(parse.tags[token][0] == "V" for token in range(start, end)) else None


def split_antecedent(entities: Entities, number: int, options: list[Option]) -> tuple[int, ...]:
    """The two or three people of the last clauses whom "they" stands for, if no plural is as good."""
    parse, mentions = entities.parse, entities.mentions
    pronoun = mentions[number]
    sentence = parse.sentence_of[pronoun.head]
    if pronoun.family != "they" or pronoun.case == "reflexive":
        return ()
    for option in options:
        other = mentions[option.likeliest]
        several = other.plural or other.being == "group" or other.quantified
        if several and option.probability > 0.2:
            return ()
    people: dict[int, Mention] = {}
    for earlier in range(number - 1, max(number - 15, -1), -1):
        other = mentions[earlier]
        if parse.sentence_of[other.head] < sentence - 1:
            break
        anchor = entities.anchors[earlier].mentions
        person = other.being == "person" or (other.form == "name" and other.being != "thing")
        new = all(entities.of[earlier] is not entities.of[known] for known in people)
        if person and new and not other.plural and other.role.category and len(anchor) == 1:
            people[anchor[0]] = other
    together = any(other.role.category == "subject" for other in people.values())
    free = all(binding_allows(parse, pronoun, other) for other in people.values())
    return tuple(sorted(people)) if 2 <= len(people) <= 3 and together and free else ()


def named_again(entities: Entities, number: int, options: list[Option]) -> int | None:
    """The place of what a name plainly names: "her son" in "her son Daniel", or "Acme Corp" for "Acme"."""
    parse, name = entities.parse, entities.mentions[number]
    apposed = name.being == "person" and parse.deps[name.head] == "appos"
    for place, option in enumerate(options if name.form == "name" else ()):
        other = entities.mentions[option.nearest]
        beside = apposed and other.head == parse.heads[name.head]
        if beside and (other.form, other.being, other.plural) == ("noun", "person", False):
            return place
        for head in (entities.mentions[member].head for member in option.entity.members[:5]):
            firm = parse.lower[head].rstrip(".") in _FIRMS
            if firm and parse.lower[name_tokens(parse, head).start] == parse.lower[name.head]:
                return place
    return None
