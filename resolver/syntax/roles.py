"""Grammatical roles: spaCy's labels mapped, in this one place, to the Stanford relations of the paper."""

from typing import NamedTuple

from resolver.syntax.parse import Parse

# The paper's Table 2.
SUBJECTS = frozenset({"nsubj", "xsubj", "csubj", "agent"})
OBJECTS = frozenset({"dobj", "iobj", "pobj", "nsubjpass"})

# Salience, highest first: subject, direct object, indirect object, the rest.
SALIENCE = {"nsubj": 0, "nsubjpass": 0, "csubj": 0, "xsubj": 0, "attr": 1, "dobj": 1, "iobj": 2, "agent": 3}
LEAST_SALIENT = 4

# Verbs whose object, not their subject, is the understood subject of the infinitive after them.
_OBJECT_CONTROL = frozenset(
    "advise allow ask beg cause challenge command convince dare enable encourage expect force get "
    "help hire instruct invite let make need order permit persuade pressure remind require teach "
    "tell urge want warn".split()
)


class Role(NamedTuple):
    """A token's relation to a predicate, with the preposition between them if there is one."""

    predicate: int
    relation: str
    preposition: str = ""

    @property
    def category(self) -> str | None:
        """ "subject" or "object" as in Table 2, or None for any other relation."""
        return "subject" if self.relation in SUBJECTS else "object" if self.relation in OBJECTS else None


def predicate_of(parse: Parse, verb: int) -> int:
    """The word that heads a clause for Stanford: a copula's complement, or else the verb."""
    complement = parse.child(verb, "acomp", "attr") if parse.lemmas[verb] == "be" else None
    return verb if complement is None else complement


def verb_of(parse: Parse, predicate: int) -> int:
    """The inverse of `predicate_of`."""
    head = parse.heads[predicate]
    return head if predicate_of(parse, head) == predicate else predicate


def is_passive(parse: Parse, verb: int) -> bool:
    """Whether a verb is passive."""
    return parse.child(verb, "auxpass", "nsubjpass", "agent") is not None


def first_conjunct(parse: Parse, token: int) -> int:
    """The word whose place in the sentence a conjunct or an appositive shares."""
    while parse.deps[token] in ("conj", "appos") and not parse.tags[parse.heads[token]].startswith("V"):
        if parse.heads[token] == token:
            break
        token = parse.heads[token]
    return token


def role(parse: Parse, token: int) -> Role:
    """A noun's or pronoun's own role."""
    token = first_conjunct(parse, token)
    dep, head = parse.deps[token], parse.heads[token]
    if dep == "pobj":
        governor = predicate_of(parse, parse.heads[head])
        if parse.deps[governor] == "prep":
            governor = parse.heads[governor]
        # Parsers hang "than Ann" or "for Ann" on the nearest noun, though it mostly belongs to that noun's
        # verb.
        if parse.lower[head] != "of" and parse.deps[governor] == "dobj":
            governor = parse.heads[governor]
        relation = {"agent": "agent", "dative": "iobj"}.get(parse.deps[head], "pobj")
        return Role(governor, relation, parse.lower[head])
    if dep == "nsubj" and _is_small_clause(parse, head):
        return Role(parse.heads[head], "dobj")
    if dep in ("nsubj", "nsubjpass", "csubj"):
        return Role(predicate_of(parse, head), dep)
    return Role(head, "iobj" if dep == "dative" else dep)


def _is_small_clause(parse: Parse, verb: int) -> bool:
    """Whether a clause is like "him happy" or "him (to) go", whose subject is the higher verb's object."""
    if parse.deps[verb] != "ccomp" or parse.tags[verb] not in ("VB", "JJ", "VBG", "VBN"):
        return False
    return all(
        parse.tags[c] == "TO" for c in parse.children[verb] if parse.deps[c] in ("aux", "auxpass", "mark")
    )


def _subjectless(parse: Parse, token: int, dep: str) -> list[int]:
    verbs = [c for c in parse.children[token] if parse.deps[c] == dep and parse.tags[c].startswith("V")]
    return [verb for verb in verbs if parse.child(verb, "nsubj", "nsubjpass") is None]


def _controls_object(parse: Parse, verb: int) -> bool:
    return parse.lemmas[verb] in _OBJECT_CONTROL and parse.child(verb, "dobj") is not None


def roles(parse: Parse, token: int) -> list[Role]:
    """Every role of a token, left to right: its own, and as the understood subject of later verbs."""
    own = role(parse, token)
    found = [own]
    is_subject = own.relation in ("nsubj", "nsubjpass")
    if own.relation == "dobj" and parse.deps[token] == "nsubj":
        found.append(Role(predicate_of(parse, parse.heads[token]), "xsubj"))
    elif not (is_subject or (own.relation == "dobj" and _controls_object(parse, own.predicate))):
        return found
    for current in found:
        as_object = current is own and not is_subject
        for word in {current.predicate, verb_of(parse, current.predicate)}:
            shared = [] if as_object else _subjectless(parse, word, "conj")
            controlled = (
                _subjectless(parse, word, "xcomp") if as_object == _controls_object(parse, word) else []
            )
            for verb in shared + controlled:
                relation = "nsubjpass" if is_passive(parse, verb) else "nsubj" if verb in shared else "xsubj"
                if all(verb != verb_of(parse, other.predicate) for other in found):
                    found.append(Role(predicate_of(parse, verb), relation))
    return sorted(found)


def clause_of(parse: Parse, token: int) -> int:
    """The verb of the nearest clause round a token, or the root of a fragment."""
    above = parse.ancestors(token)
    return next(
        (word for word in above if parse.tags[word].startswith(("V", "MD"))), above[-1] if above else token
    )


def subject_of(parse: Parse, verb: int) -> int | None:
    """A verb's subject, written or understood."""
    for word in [verb, *parse.ancestors(verb)]:
        if (subject := parse.child(word, "nsubj", "nsubjpass")) is not None:
            return subject
        if parse.deps[word] == "xcomp" and _controls_object(parse, parse.heads[word]):
            return parse.child(parse.heads[word], "dobj")
        if parse.deps[word] not in ("xcomp", "conj", "acomp", "advcl", "pcomp", "prep"):
            break
    return None
