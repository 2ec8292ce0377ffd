"""Agreement and binding: the one definition that snippets, mining, centering and the rankers share."""

from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of, first_conjunct, subject_of, verb_of
from resolver.syntax.words import THIRD_PERSON

CLASHES, UNLIKELY, POSSIBLE, MATCHES = range(4)
# After these, a plain pronoun may be the subject again: "She took the dog with her."
_LOOSE_PREPOSITIONS = frozenset(
    "about above across after against around before behind below beneath beside between in inside "
    "near on over past round through toward towards under upon with within".split()
)


def _gender_agreement(family: str, mention: Mention) -> int:
    if mention.gender:
        return MATCHES if mention.gender == family else CLASHES
    if mention.being in ("person", "unknown") and mention.feminine is not None:
        share = mention.feminine if family == "she" else 1 - mention.feminine
        return MATCHES if share > 0.65 else UNLIKELY if share < 0.25 else POSSIBLE
    if mention.being == "person":
        return MATCHES if mention.form == "noun" else POSSIBLE
    # The tagger's guess at a name's type is often wrong, so a name never clashes.
    return (
        POSSIBLE
        if mention.being in ("unknown", "animal")
        else UNLIKELY
        if mention.form == "name"
        else CLASHES
    )


def agreement(family: str, mention: Mention) -> int:
    """How well a pronoun of this family agrees with a mention in person, number, gender and animacy."""
    if mention.either_gender and family in ("he", "she", "they"):
        return POSSIBLE
    if mention.family:
        return MATCHES if mention.family == family else CLASHES
    if family not in THIRD_PERSON:
        return CLASHES
    if family == "they":
        if mention.plural:
            return MATCHES
        if mention.being == "group" or mention.quantified:
            return POSSIBLE
        return (
            CLASHES if mention.gender or (mention.being == "thing" and mention.form != "name") else UNLIKELY
        )
    if mention.plural:
        return UNLIKELY if mention.form == "name" else CLASHES
    if family != "it":
        return _gender_agreement(family, mention)
    if mention.being == "person":
        return (
            CLASHES
            if mention.gender or mention.quantified or abs((mention.feminine or 0.5) - 0.5) > 0.4
            else UNLIKELY
        )
    return POSSIBLE if mention.being == "unknown" else MATCHES


def objection(family: str, mention: Mention) -> float:
    """The log-odds against a link that agrees badly.

    Gender is seldom wrong, but the kind of being often is.
    """
    level = agreement(family, mention)
    if level >= POSSIBLE:
        return 0.0
    if mention.gender or mention.family:
        return 10.0
    clear_name = mention.being == "person" and abs((mention.feminine or 0.5) - 0.5) > 0.38
    number = mention.form == "noun" and (mention.plural or (family == "they" and mention.being == "person"))
    if (clear_name and family in ("he", "she")) or number:
        return 6.0
    return 1.5 if level == CLASHES or clear_name else 0.5


def binder(parse: Parse, pronoun: Mention) -> int | None:
    """The head of the subject that a reflexive in this place would refer to."""
    beside = parse.heads[pronoun.head]
    emphatic = parse.deps[pronoun.head] in ("appos", "npadvmod") and parse.tags[beside][0] in "NP"
    # In "baked the loaves herself" the parser hangs the reflexive on the object.
    if emphatic and parse.deps[beside] != "dobj":
        return beside
    verb = verb_of(parse, pronoun.role.predicate)
    subject = subject_of(parse, verb if parse.tags[verb].startswith("V") else clause_of(parse, pronoun.head))
    return None if subject == pronoun.head else subject


def _co_arguments(parse: Parse, pronoun: Mention, mention: Mention) -> bool:
    if pronoun.case == "possessive" or mention.case in ("possessive", "reflexive"):
        return False
    if pronoun.role.relation == "pobj" and pronoun.role.preposition in _LOOSE_PREPOSITIONS:
        return False
    if pronoun.role.relation in ("dobj", "iobj", "pobj", "agent"):
        governor = pronoun.role.predicate
        of_a_noun = parse.tags[governor].startswith("N") and verb_of(parse, governor) == governor
        return not of_a_noun and binder(parse, pronoun) == first_conjunct(parse, mention.head)
    same_clause = pronoun.role.predicate == mention.role.predicate
    return same_clause and pronoun.role.relation == "nsubj" and mention.role.relation in ("dobj", "iobj")


def binding_allows(parse: Parse, pronoun: Mention, mention: Mention) -> bool:
    """Whether the two may corefer.

    A reflexive needs its own clause's subject or object; a plain pronoun must differ from that subject; no
    pronoun is the phrase that contains it; and "every dancer" or "nobody" binds only in its own sentence.
    "He or she" is nobody whose name or gender is given.
    """
    if pronoun.either_gender and not mention.family and (mention.form == "name" or mention.gender):
        return False
    if parse.sentence_of[pronoun.head] != parse.sentence_of[mention.head]:
        bound = mention.quantified and not parse.lower[mention.head].startswith("some")
        return not (bound and pronoun.family != "they") and not (
            pronoun.case == "reflexive" and binder(parse, pronoun)
        )
    if pronoun.case == "reflexive":
        subject = binder(parse, pronoun)
        if subject is None or parse.tags[subject].startswith("W"):
            return True
        return mention.head == subject or (
            mention.role.relation == "dobj" and mention.role.predicate == pronoun.role.predicate
        )
    if mention.first <= pronoun.head < mention.end and parse.heads[pronoun.head] == mention.head:
        return False
    return not _co_arguments(parse, pronoun, mention)


def may_corefer(parse: Parse, pronoun: Mention, mention: Mention, least: int = POSSIBLE) -> bool:
    """Whether a mention agrees with a pronoun at least this well, and binding allows the link."""
    return agreement(pronoun.family, mention) >= least and binding_allows(parse, pronoun, mention)
