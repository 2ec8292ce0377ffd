"""The places in which a pronoun must stay, as no noun phrase, or not this one, would mean the same there.

Each check returns its reason in words, or "".
"""

from resolver.output.idioms import is_in_idiom
from resolver.output.phrases import Phrase
from resolver.output.spelling import Speller, opens_sentence
from resolver.output.trimming import MOST_WORDS, is_activity
from resolver.syntax.expletives import expletive_cue
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of, subject_of
from resolver.syntax.words import DEMONSTRATIVES, PRONOUNS

_FLOATING = frozenset({"all", "both", "each"})
_SUBJECTS = ("nsubj", "nsubjpass")


def _is_paired(parse: Parse, pronoun: Mention) -> bool:
    """Whether a pronoun is half of "he or she", of "his/her" or of a word such as "she-wolf"."""
    token = pronoun.head
    for mark, other in ((token - 1, token - 2), (token + 1, token + 2)):
        if 0 <= other < len(parse):
            glued = parse.lower[mark] in ("/", "-") and not parse.spaced[max(mark, token)]
            if glued or (parse.lower[mark] in ("or", "/") and parse.lower[other] in PRONOUNS):
                return True
    return pronoun.end - pronoun.first > 1 and parse.lower[pronoun.end - 1] in PRONOUNS


def _is_tag(parse: Parse, token: int) -> bool:
    """Whether a pronoun ends a tag question: ", isn't it?"."""
    verb = token - 1 - (parse.lower[token - 1] in ("n't", "not"))
    after = parse.lower[token + 1 : token + 3]
    ends = after[:1] in (["?"], ["."], ["!"], [","], []) or after == ["not", "?"]
    auxiliary = parse.tags[verb] == "MD" or parse.lemmas[verb] in ("be", "do", "have")
    return verb > 0 and ends and auxiliary and parse.words[verb - 1] in (",", "-", "--", "—", ";")


def _opens_phrase(parse: Parse, token: int) -> bool:
    """Whether a noun phrase can go on with a token after its possessor, as "its a" and "its not" cannot."""
    sentence = parse.sentence(token - 1)
    if token == sentence.stop or parse.tags[token] in ("DT", "IN", "TO", "PRP", "PRP$", "."):
        return False
    near = range(token, min(token + 7, sentence.stop))
    return parse.lower[token] not in ("not", "been", "so", "too", "just") and any(
        parse.tags[t][0] in "NC" for t in near
    )


def place_objection(parse: Parse, speller: Speller, pronoun: Mention, is_possessive: bool) -> str:
    """Why no noun phrase can stand in a pronoun's place."""
    token, word = pronoun.head, parse.words[pronoun.head]
    if pronoun.case == "reflexive":
        return "it is reflexive"
    if _is_paired(parse, pronoun) or not speller.written(token).isalpha():
        return "it is part of a longer expression"
    if word[0].isupper() and word != "I" and not (opens_sentence(parse, token) or speller.is_shouted(token)):
        return "it is part of a title"
    if (
        is_possessive
        and parse.lower[token] in ("its", "their", "your")
        and not _opens_phrase(parse, token + 1)
    ):
        return "it may be a slip for a contraction"
    if _is_tag(parse, token):
        return "it is in a tag question"
    if parse.child(token, "relcl", "amod") is not None or (token and parse.lower[token - 1] in ("a", "the")):
        return "it has modifiers of its own"
    presented = token and parse.lower[token - 1] in ("here", "there") and parse.deps[token] in _SUBJECTS
    if is_in_idiom(parse, token, "possessive" if is_possessive else pronoun.family) or (
        presented
        and opens_sentence(parse, token - 1)
        and parse.lemmas[parse.heads[token]] in ("be", "come", "go")
    ):
        return "it is part of an idiom"
    if pronoun.family == "it" and not is_possessive and _stands_for_what_follows(parse, token):
        return "it may refer to nothing"
    return ""


def _stands_for_what_follows(parse: Parse, token: int) -> bool:
    """ "It is hard to say why" does, and "it is hard to read" does not."""
    cue, verb = expletive_cue(parse, token), parse.heads[token]
    if cue not in ("extraposition", "complement"):
        return cue in ("cleft", "raising", "setting", "time")
    governors = [verb, *(c for c in parse.children[verb] if parse.deps[c] in ("acomp", "attr"))]
    clauses = [
        c
        for g in governors
        for c in parse.children[g]
        if c > g and parse.deps[c] in ("xcomp", "ccomp", "advcl")
    ]
    of_subject = any(
        parse.lower[g] in ("able", "unable", "ready", "likely", "meant", "expected") for g in governors
    )
    return not of_subject and any(
        parse.child(c, "dobj", "ccomp", "xcomp", "attr", "acomp", "mark", "nsubj") is not None
        for c in clauses
    )


def _complement(parse: Parse, token: int) -> int | None:
    """What a pronoun, or the thing that it owns, is said to be or is called."""
    if parse.deps[token] == "poss" and parse.lemmas[parse.heads[token]] == "name":
        token = parse.heads[token]
    if parse.deps[token] not in (*_SUBJECTS, "dobj"):
        return None
    verb = parse.heads[token]
    named_as = next((c for c in parse.children[verb] if parse.lower[c] == "as"), None)
    found = parse.child(verb, "attr", "oprd") if parse.deps[token] != "dobj" else parse.child(verb, "oprd")
    if found is None and parse.tags[verb][0] == "N":
        return verb
    return parse.child(named_as, "pobj") if found is None and named_as is not None else found


def _says_itself(parse: Parse, pronoun: Mention, phrase: Phrase) -> bool:
    """Whether the phrase would be said of itself: "the queue is a job queue"."""
    token, lemmas = pronoun.head, {parse.lemmas[head] for head in phrase.heads}
    if parse.deps[token] == "attr":
        return True
    complement = _complement(parse, token)
    if complement is None:
        return False
    words = {
        parse.lower[complement],
        parse.lower[max(parse.left_edge(complement), token + 1 if complement > token else 0)],
    }
    same = complement in phrase.heads or not words.isdisjoint(set(phrase.text.lower().split()) - {"the"})
    same_word = parse.lemmas[complement] in lemmas and parse.words[complement].islower()
    identifies = pronoun.family == "it" and parse.tags[complement] == "PRP"
    return same or same_word or identifies


def _is_inside(parse: Parse, token: int, head: int) -> bool:
    for _ in range(12):
        if parse.deps[token] in ("conj", "appos") and parse.heads[token] == head:
            break
        if (token := parse.heads[token]) == head:
            return True
    return False


def _is_in_subject_gerund(parse: Parse, head: int) -> bool:
    """Whether a noun is inside a gerund phrase that is a subject, as "bed" is in "smoking in bed kills"."""
    above = parse.ancestors(head)[:3]
    return any(parse.deps[t] in ("csubj", "nsubj") and is_activity(parse, t) for t in above)


def _partitive_objection(parse: Parse, token: int, phrase: Phrase) -> bool:
    """ "Both of them" takes "the dogs", but not "dogs" or "Ann and Tom"."""
    part = token - 2
    if part < 0 or parse.lower[token - 1] != "of":
        return False
    if parse.tags[part] not in ("CD", "DT", "JJS", "JJ", "RBS") and parse.lemmas[part] not in (
        "none",
        "rest",
        "lot",
        "half",
    ):
        return False
    all_of_them = parse.tags[part] == "CD" and parse.lower[max(part - 1, 0)] in ("the", "all")
    return all_of_them or len(phrase.heads) > 1 or not phrase.definite


def phrase_objection(parse: Parse, pronoun: Mention, phrase: Phrase, is_possessive: bool) -> str:
    """Why this phrase cannot stand in a pronoun's place."""
    token, head = pronoun.head, phrase.heads[0]
    is_name = parse.tags[head].startswith("NNP")
    same_sentence = parse.sentence_of[head] == parse.sentence_of[token]
    following = parse.lower[token + 1] if token + 1 < len(parse) else ""
    if phrase.plural and pronoun.family != "they" and (not is_name or len(phrase.heads) > 1):
        return "the phrase is plural"
    if _says_itself(parse, pronoun, phrase):
        return "the sentence says what or who it is"
    if same_sentence and not is_name and _is_inside(parse, token, head):
        return "it is inside the phrase that it stands for"
    if (
        head > token
        and not is_name
        and parse.lower[parse.left_edge(head)] not in {"the", *DEMONSTRATIVES, *PRONOUNS}
    ):
        return "the phrase is not yet known there"
    if (
        phrase.general
        and same_sentence
        and (is_possessive or subject_of(parse, clause_of(parse, head)) == head)
    ):
        return "it speaks of each one, and the phrase of them all"
    if pronoun.family == "it" and not is_possessive and _is_in_subject_gerund(parse, head):
        return "it may stand for the whole activity"
    floats = following in _FLOATING and not is_possessive and parse.heads[token + 1] <= token + 1
    if (floats and (parse.deps[token] not in _SUBJECTS or not phrase.plural)) or _partitive_objection(
        parse, token, phrase
    ):
        return "the words of quantity beside it need a pronoun"
    before_particle = following and parse.deps[token + 1] == "prt"
    if (before_particle or is_possessive) and phrase.text.count(" ") >= MOST_WORDS + is_possessive:
        return "the phrase is too long for this place"
    return ""
