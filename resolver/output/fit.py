"""Whether one phrase means the same as the mention whose place it would take, and is grammatical there."""

from resolver.output.phrases import Phrase
from resolver.output.trimming import MOST_WORDS, is_activity
from resolver.syntax.constraints import CLASHES, agreement
from resolver.syntax.mentions import Mention, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of, subject_of
from resolver.syntax.words import DEMONSTRATIVES, PRONOUNS, THIRD_PERSON

_SUBJECTS = ("nsubj", "nsubjpass")
_PARTS = frozenset("none rest lot half most many few several much".split())
_DEFINITE = frozenset({"the", *DEMONSTRATIVES, *PRONOUNS})


def _complement(parse: Parse, token: int) -> int | None:
    """What something is said to be, or is called."""
    if parse.deps[token] == "poss" and parse.lemmas[parse.heads[token]] == "name":
        token = parse.heads[token]
    verb = parse.heads[token]
    if parse.deps[token] not in (*_SUBJECTS, "dobj"):
        return None
    if parse.tags[verb][0] == "N":
        return verb  # "They call him Tom"
    found = parse.child(verb, "oprd") if parse.deps[token] == "dobj" else parse.child(verb, "attr", "oprd")
    link = next((child for child in parse.children[verb] if parse.lower[child] == "as"), None)
    return parse.child(link, "pobj") if found is None and link is not None else found


def _is_said_of_itself(parse: Parse, mention: Mention, phrase: Phrase) -> bool:
    """Whether the result would be like "the queue is a job queue" or "Tom's name is Tom"."""
    if parse.deps[mention.head] == "attr":
        return True
    if (complement := _complement(parse, mention.head)) is None:
        return False
    same_noun = any(parse.lemmas[head] == parse.lemmas[complement] for head in phrase.heads)
    in_phrase = any(parse.lower[t] in phrase.text.lower().split() for t in name_tokens(parse, complement))
    return same_noun or in_phrase or (mention.family == "it" and parse.tags[complement] == "PRP")


def _is_inside(parse: Parse, token: int, head: int) -> bool:
    """Whether a token is among a noun's modifiers, rather than in a phrase beside it."""
    path = [token, *parse.ancestors(token)]
    return head in path[1:] and parse.deps[path[path.index(head, 1) - 1]] not in ("conj", "appos")


def _is_in_subject_gerund(parse: Parse, head: int) -> bool:
    """Whether a noun is inside a gerund phrase that is a subject, as "bed" is in "smoking in bed kills"."""
    above = parse.ancestors(head)[:3]
    return any(parse.deps[token] in ("csubj", "nsubj") and is_activity(parse, token) for token in above)


def _quantity_needs_pronoun(parse: Parse, token: int, phrase: Phrase) -> bool:
    """Whether words of quantity rule the phrase out, as in "saw them all" or "both of Ann and Tom"."""
    following, part = token + 1, token - 2
    floats = parse.lower[following : following + 1] in (["all"], ["both"], ["each"])
    if (
        floats
        and parse.deps[following] != "det"
        and (parse.deps[token] not in _SUBJECTS or not phrase.plural)
    ):
        return True
    if part < 0 or parse.lower[token - 1] != "of":
        return False
    if parse.tags[part] == "CD" and parse.lower[max(part - 1, 0)] in ("the", "all"):
        return True
    is_part = parse.tags[part] in ("CD", "DT") or parse.lemmas[part] in _PARTS
    return is_part and (len(phrase.heads) > 1 or not phrase.definite)


def _meaning_objection(parse: Parse, mention: Mention, phrase: Phrase, is_possessive: bool) -> str:
    token, head = mention.head, phrase.heads[0]
    is_name = parse.tags[head].startswith("NNP")
    same_sentence = parse.sentence_of[head] == parse.sentence_of[token]
    if _is_said_of_itself(parse, mention, phrase):
        return "the sentence says what or who it is"
    if same_sentence and not is_name and _is_inside(parse, token, head):
        return "it is inside the phrase that it stands for"
    if head > token and not is_name and parse.lower[parse.left_edge(head)] not in _DEFINITE:
        return "the phrase is not yet known there"
    if (
        phrase.general
        and same_sentence
        and (is_possessive or subject_of(parse, clause_of(parse, head)) == head)
    ):
        return "it speaks of each one, and the phrase of them all"
    if mention.family == "it" and not is_possessive and _is_in_subject_gerund(parse, head):
        return "it may stand for the whole activity"
    return ""


def _agrees(mention: Mention, phrase: Phrase) -> bool:
    """Whether a phrase agrees with a pronoun, loosely: "the committee" may be "they", but never "he"."""
    source = phrase.source
    if source is None or mention.family not in THIRD_PERSON:
        return phrase.plural == mention.plural
    if source.form == "name":
        return source.plural or not mention.plural or source.being != "thing"
    return agreement(mention.family, source) != CLASHES and (
        source.plural == mention.plural or source.being in ("person", "group")
    )


def phrase_objection(parse: Parse, mention: Mention, phrase: Phrase, is_possessive: bool) -> str:
    """Why a phrase cannot stand in a mention's place, or "" if it can."""
    token = mention.head
    if not _agrees(mention, phrase):
        return "the phrase does not agree with it"
    if not is_possessive and _quantity_needs_pronoun(parse, token, phrase):
        return "the words of quantity beside it need a pronoun"
    before_particle = parse.deps[token + 1 : token + 2] == ["prt"]
    if (before_particle or is_possessive) and phrase.text.count(" ") >= MOST_WORDS + is_possessive:
        return "the phrase is too long for this place"
    return _meaning_objection(parse, mention, phrase, is_possessive) if phrase.heads else ""
