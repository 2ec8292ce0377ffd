"""The places in which a pronoun must stay, as no noun phrase would mean the same there."""

from resolver.output.idioms import is_in_idiom
from resolver.output.spelling import Speller, opens_sentence
from resolver.syntax.expletives import expletive_cue
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.words import PRONOUNS

_NEVER_AFTER_POSSESSOR = frozenset("not been so too just is are was were".split())
_SAID_OF_SUBJECT = frozenset("able unable ready likely meant expected known said".split())
_FILLS_CLAUSE = ("dobj", "ccomp", "xcomp", "attr", "acomp", "mark", "nsubj")


def _is_paired(parse: Parse, pronoun: Mention) -> bool:
    """Whether a pronoun is part of "he or she", of "she/her" or of a word such as "she-wolf"."""
    token = pronoun.head
    for mark, other in ((token - 1, token - 2), (token + 1, token + 2)):
        if 0 <= other < len(parse):
            glued = parse.lower[mark] in ("/", "-") and not parse.spaced[max(mark, token)]
            if glued or (parse.lower[mark] in ("or", "/") and parse.lower[other] in PRONOUNS):
                return True
    return pronoun.either_gender


def _is_tag(parse: Parse, token: int) -> bool:
    """Whether a pronoun ends a tag question: ", isn't it?"."""
    verb = token - 1 - (parse.lower[token - 1] in ("n't", "not"))
    if verb < 1 or parse.words[verb - 1] not in (",", "-", "--", "—", ";"):
        return False
    after = parse.lower[token + 1 : token + 3]
    ends = after[:1] in (["?"], ["."], ["!"], [","], []) or after == ["not", "?"]
    return ends and (parse.tags[verb] == "MD" or parse.lemmas[verb] in ("be", "do", "have"))


def _is_presented(parse: Parse, token: int) -> bool:
    """Whether a pronoun is that of "here it is" or "there they go"."""
    after_adverb = (
        token > 0 and parse.lower[token - 1] in ("here", "there") and opens_sentence(parse, token - 1)
    )
    return after_adverb and parse.lemmas[parse.heads[token]] in ("be", "come", "go")


def _is_misspelt(parse: Parse, token: int) -> bool:
    """Whether "its", "their" or "your" has no noun to own, as in "its a shame"."""
    if parse.lower[token] not in ("its", "their", "your"):
        return False
    after = range(token + 1, min(token + 8, parse.sentence(token).stop))
    return (
        not any(parse.tags[other][0] in "NC" for other in after)
        or parse.tags[after[0]] in ("DT", "IN", "TO", "PRP", "PRP$", ".", "MD")
        or parse.lower[after[0]] in _NEVER_AFTER_POSSESSOR
    )


def _may_be_empty(parse: Parse, token: int) -> bool:
    """Whether "it" may refer to nothing. "It is hard to say why" may, and "it is hard to read" may not."""
    cue, verb = expletive_cue(parse, token), parse.heads[token]
    if cue not in ("extraposition", "complement"):
        return cue in ("cleft", "raising", "setting", "time")
    predicate = [verb, *(c for c in parse.children[verb] if parse.deps[c] in ("acomp", "attr"))]
    later = [child for word in predicate for child in parse.children[word] if child > word]
    clauses = [child for child in later if parse.deps[child] in ("xcomp", "ccomp", "advcl")]
    if any(
        parse.lower[word] in _SAID_OF_SUBJECT and parse.child(word, "ccomp") is None for word in predicate
    ):
        return False
    return any(parse.child(clause, *_FILLS_CLAUSE) is not None for clause in clauses)


def place_objection(parse: Parse, speller: Speller, pronoun: Mention, is_possessive: bool) -> str:
    """Why no noun phrase can stand in a pronoun's place, or "" if one can."""
    token, word = pronoun.head, parse.words[pronoun.head]
    if pronoun.case == "reflexive":
        return "it is reflexive"
    if _is_paired(parse, pronoun) or not speller.written(token).isalpha():
        return "it is part of a longer expression"
    if word[0].isupper() and word != "I" and not (opens_sentence(parse, token) or speller.is_shouted(token)):
        return "it is part of a title"
    if _is_tag(parse, token):
        return "it is in a tag question"
    if parse.child(token, "relcl", "amod") is not None or (token and parse.lower[token - 1] in ("a", "the")):
        return "it has modifiers of its own"
    if is_in_idiom(parse, token, "possessive" if is_possessive else pronoun.family) or _is_presented(
        parse, token
    ):
        return "it is part of an idiom"
    if _is_misspelt(parse, token):
        return "it may be a misspelt contraction"
    if pronoun.family == "it" and not is_possessive and _may_be_empty(parse, token):
        return "it may refer to nothing"
    return ""
