"""Make a subject's verbs fit the noun phrase that replaces it. None means that they cannot be trusted to."""

from resolver.syntax.contractions import READINGS, perfect_chance
from resolver.syntax.lexicon import look_up, third_singular
from resolver.syntax.parse import Parse
from resolver.syntax.words import PRONOUNS

SURE, VERY_SURE = 0.75, 0.98
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_SUBJECTS = ("nsubj", "nsubjpass")
_SAME_IN_PAST = frozenset("beat bet cost cut hit hurt let put quit read set shut split spread".split())


def _spelled_out(parse: Parse, token: int) -> str | None:
    """A contracted verb in full, as "Ann's waiting" would read as a possessive."""
    word, rest = parse.lower[token], range(token + 1, min(token + 8, parse.sentence(token).stop))
    if word not in READINGS:
        return _SPELLED_OUT.get(word)
    perfect, other = READINGS[word]
    verb = next((t for t in rest if parse.tags[t] != "RB"), None)
    if word == "'s" and (verb is None or parse.tags[verb] not in ("VBN", "VBD", "VB", "VBP")):
        # "It's own" and "it's name is" are slips for "its".
        noun_follows = parse.lower[token - 1] == "it" and parse.tags[token + 1 : token + 2] in (
            ["NN"],
            ["NNS"],
        )
        slip = verb is not None and (parse.lower[verb] == "own" or parse.deps[verb] in _SUBJECTS)
        return None if slip or noun_follows or parse.deps[token - 1] == "poss" else other
    share = perfect_chance(parse.lower[token - 1], word, " ".join(parse.words[rest.start : rest.stop]))
    # Where the parser reads a perfect, it takes more to overrule it.
    as_perfect = verb is not None and parse.tags[verb] == "VBN" and parse.deps[token] == "aux"
    return perfect if share >= SURE else other if share <= 1 - (VERY_SURE if as_perfect else SURE) else None


def _finite_verbs(parse: Parse, subject: int) -> list[int]:
    """The verbs that agree with a subject: its own, and those joined to that one."""
    verbs, finite = [parse.heads[subject]], []
    first_has_auxiliary = parse.child(verbs[0], "aux", "auxpass") is not None
    for verb in verbs:
        auxiliary = parse.child(verb, "aux", "auxpass")
        if auxiliary is not None or verb == verbs[0] or not first_has_auxiliary or parse.tags[verb] == "VBP":
            finite.append(verb if auxiliary is None else auxiliary)
        joined = (child for child in parse.children[verb] if parse.deps[child] == "conj")
        verbs += [other for other in joined if parse.child(other, *_SUBJECTS) is None]
    return finite


def _shows_number(parse: Parse, subject: int) -> bool:
    """Whether more than its verbs would have to change with a subject: "they are experts themselves"."""
    verb, family = parse.heads[subject], PRONOUNS[parse.lower[subject]].family
    rest = range(subject + 1, min(subject + 12, parse.sentence(subject).stop))
    complement = parse.child(verb, "attr")
    return (complement is not None and parse.tags[complement] in ("NNS", "NNPS")) or any(
        PRONOUNS.get(parse.lower[t]) == (family, "reflexive") or parse.lower[t] in ("both", "together")
        for t in rest
    )


def _is_governed(parse: Parse, subject: int) -> bool:
    """Whether a subject is also an object, as in "let them go", so that its verb agrees with nothing."""
    verb = parse.heads[subject]
    bare = parse.tags[verb] == "VB" and parse.deps[verb] == "ccomp" and parse.child(verb, "aux") is None
    return parse.lower[subject] in ("them", "me") or (parse.lower[subject] == "you" and bare)


def _singular_verbs(parse: Parse, subject: int) -> dict[int, str] | None:
    """The new forms of the verbs of a pronoun that becomes third person singular."""
    if parse.deps[subject] == "conj" or parse.child(subject, "conj") is not None:
        return {}
    if parse.deps[subject] not in _SUBJECTS or parse.tags[parse.heads[subject]][0] not in "VM":
        return None if parse.lower[subject] in ("they", "i") else {}
    if _shows_number(parse, subject):
        return None
    words = {}
    for verb in [] if _is_governed(parse, subject) else _finite_verbs(parse, subject):
        word = _SPELLED_OUT.get(parse.lower[verb], parse.lower[verb])
        if word in _SINGULAR:
            words[verb] = _SINGULAR[word]
        elif parse.tags[verb] in ("VBP", "VB"):
            # "They put" may be past, and "ai" is half of "ain't".
            if word in _SAME_IN_PAST or word == "be" or not look_up(word, "v").common:
                return None
            words[verb] = third_singular(word)
    return words


def _as_written(written: str, word: str) -> str:
    """A word in the case of the one that it replaces, and apart from the one before."""
    if written[0] == "'":
        return " " + (word.upper() if written.isupper() else word)
    return word.upper() if written.isupper() else word.capitalize() if written.istitle() else word


def fitted_verbs(parse: Parse, pronoun: int, to_singular: bool) -> dict[int, str] | None:
    """The new wording of the tokens round a pronoun, which may be turning third person singular."""
    words = _singular_verbs(parse, pronoun) if to_singular else {}
    following = pronoun + 1
    attached = following < len(parse) and not parse.spaced[following] and parse.words[following][-1].isalpha()
    if words is not None and attached and following not in words:
        if not (spelled := _spelled_out(parse, following)) or (to_singular and spelled in _SINGULAR):
            return None
        words[following] = spelled
    return words and {token: _as_written(parse.words[token], word) for token, word in words.items()}
