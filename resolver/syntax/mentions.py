"""Find the phrases that may refer, and read their person, number, gender and animacy off the parse."""

from dataclasses import dataclass

from resolver.results import Span
from resolver.syntax import words
from resolver.syntax.lexicon import is_common_word, look_up
from resolver.syntax.parse import Parse
from resolver.syntax.roles import Role, role

_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS"})
_ARGUMENTS = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "dative", "attr", "poss", "appos"})
_ENTITY_KINDS = {"PERSON": "person", "ORG": "group", "NORP": "group", "GPE": "group"}
_OUTSIDE = frozenset({"cc", "conj", "punct", "appos", "preconj", "mark", "intj", "dep", "parataxis", "advcl"})


@dataclass(slots=True)
class Mention:
    """The tokens `first` up to `end`.

    `form` is "pronoun", "demonstrative", "name", "noun" or "coordination". `family` is a personal pronoun's
    subject form. `being` is "person", "animal", "group", "thing" or "unknown". `gender` is "he", "she" or ""
    where it is certain, and `feminine` is the softer share that a first name gives. `either_gender` marks
    "his or her", which is one pronoun of the family "he" without a gender.
    """

    first: int
    end: int
    head: int
    form: str
    role: Role
    plural: bool = False
    being: str = "unknown"
    family: str = ""
    case: str = ""
    gender: str = ""
    feminine: float | None = None
    quantified: bool = False
    either_gender: bool = False

    @property
    def is_pronoun(self) -> bool:
        """Whether this is a personal or demonstrative pronoun."""
        return self.form in ("pronoun", "demonstrative")


def name_tokens(parse: Parse, head: int) -> range:
    """A proper name's own words, title included."""
    first = head
    while (
        first > 0 and parse.tags[first - 1].startswith("NNP") and first - 1 < parse.heads[first - 1] <= head
    ):
        first -= 1
    return range(first, head + 1)


def _is_personal_pronoun(parse: Parse, token: int) -> bool:
    noun = parse.words[token] in ("US", "IT", "mine") and parse.tags[token].startswith("NN")
    return parse.lower[token] in words.PRONOUNS and not noun and token not in parse.abbreviations


def _is_name(parse: Parse, head: int) -> bool:
    """Whether a word is a name, even one that the tagger missed at a sentence's start or in lower case."""
    word, tag = parse.lower[head], parse.tags[head]
    if tag.startswith("NNP"):
        return True
    if parse.child(head, "det", "poss") is not None or tag in ("NNS", "DT", "CD") or not word.isalpha():
        return False
    capital, known = parse.words[head].istitle(), words.feminine_share(word) is not None
    indefinite = word in words.INDEFINITE_PEOPLE or word.endswith("thing")
    return (capital and known) or (
        (capital or known) and not indefinite and not is_common_word(parse.lemmas[head])
    )


def _gender(word: str) -> str:
    return "he" if word in words.MASCULINE else "she" if word in words.FEMININE else ""


def is_office(word: str) -> bool:
    """Whether a word of a name is really a noun for a person, such as "officer"."""
    entry = look_up(word, "n")
    return entry.common and entry.person >= 0.5 and words.feminine_share(word) is None


def _describe_name(parse: Parse, mention: Mention) -> None:
    parts = [parse.lower[token].rstrip(".") for token in name_tokens(parse, mention.head)]
    entity_type = parse.entity_types[mention.head]
    titled = parts[0] in words.TITLES or (len(parts) == 1 and bool(_gender(parts[0])))
    given = next((part for part in parts if part not in words.TITLES and not is_office(part)), parts[-1])
    if not titled or len(parts) > 2:
        mention.feminine = words.feminine_share(given)
    if titled:
        mention.gender, mention.being = _gender(parts[0]), "person"
    elif len(parts) == 1 and mention.feminine is not None and parse.child(mention.head, "det") is None:
        # "Ford" and "Hope" are first names too.
        doubtful = entity_type not in ("", "PERSON") or (
            not entity_type and parse.tags[mention.head] != "NNP"
        )
        mention.being = "unknown" if doubtful else "person"
    elif entity_type:
        mention.being = _ENTITY_KINDS.get(entity_type, "thing")
    elif mention.feminine is not None or look_up(parts[-1], "n").person > 0.5:
        mention.being = "person"


def _describe_noun(parse: Parse, mention: Mention) -> None:
    lemma = parse.lemmas[mention.head]
    entry = look_up(lemma, "n")
    mention.gender = _gender(lemma)
    if mention.gender or lemma in words.INDEFINITE_PEOPLE or lemma == "people" or entry.person >= 0.5:
        mention.being = "person"
    elif entry.group >= 0.25 or entry.category == "group":
        mention.being = "group"
    elif entry.category == "animal":
        mention.being = "animal"
    elif (
        entry.category and entry.person < 0.15 and parse.tags[mention.head] in _NOUN_TAGS
    ) or "thing" in lemma:
        mention.being = "thing"
    determiner = parse.child(mention.head, "det")
    mention.quantified = lemma in words.INDEFINITE_PEOPLE or (
        determiner is not None and parse.lower[determiner] in words.QUANTIFIERS
    )


def conjuncts(parse: Parse, head: int) -> list[int]:
    """The heads of a coordination that starts at `head`; just `head` if there is none."""
    found = [head]
    for token in found:
        found += [
            c for c in parse.children[token] if parse.deps[c] == "conj" and parse.tags[c][:2] in ("NN", "PR")
        ]
    return sorted(found)


def describe(parse: Parse, first: int, end: int, head: int) -> Mention:
    """The mention with these tokens and this head."""
    word, tag = parse.lower[head], parse.tags[head]
    mention = Mention(first, end, head, "noun", role(parse, head))
    members = [token for token in conjuncts(parse, head) if token < end]
    if pair := parse.either_gender.get(head):
        cases = {
            words.PRONOUNS[word].case
            for word in parse.lower[pair.start : pair.stop]
            if word in words.PRONOUNS
        }
        mention.form, mention.family = "pronoun", "he"
        mention.case = next(case for case in ("reflexive", "possessive", "plain") if case in cases)
        mention.being, mention.either_gender = "person", True
    elif len(members) > 1:
        mention.form = "coordination"
        mention.plural = "or" not in parse.lower[head : members[-1]]
        beings = {describe(parse, token, token + 1, token).being for token in members}
        mention.being = "person" if "person" in beings else min(beings)
    elif _is_personal_pronoun(parse, head):
        mention.form = "pronoun"
        mention.family, mention.case = words.PRONOUNS[word]
        as_parsed = parse.deps[head] == "poss" and head < parse.heads[head]
        if word == "her" and parse.possessive_her.get(head, as_parsed):
            mention.case = "possessive"
        mention.plural = mention.family in ("we", "they")
        mention.being = {"it": "thing", "they": "unknown"}.get(mention.family, "person")
        mention.gender = mention.family if mention.family in ("he", "she") else ""
    else:
        mention.plural = (
            tag in ("NNS", "NNPS") or word in words.PLURAL_NOUNS or (tag == "CD" and word != "one")
        )
        if word in words.DEMONSTRATIVES:
            mention.form = "demonstrative"
        elif _is_name(parse, head):
            mention.form = "name"
            _describe_name(parse, mention)
        else:
            _describe_noun(parse, mention)
    return mention


def describe_span(parse: Parse, start: int, end: int) -> Mention | None:
    """The mention at these offsets, or None if no word is there."""
    tokens = parse.tokens_at(start, end)
    return describe(parse, tokens.start, tokens.stop, parse.head_of(tokens)) if tokens else None


def named_span(parse: Parse, mention: Mention) -> Span:
    """A mention without its possessive ending."""
    possessive = parse.tags[mention.end - 1] == "POS" and mention.end - 1 > mention.head
    return parse.span(mention.first, mention.end - possessive)


def _head_of_pair(parse: Parse, pair: range) -> int:
    """The pronoun of "his or her" that has the role in the sentence."""
    pronouns = (token for token in pair if parse.lower[token] in words.PRONOUNS)
    return min(pronouns, key=lambda token: (parse.heads[token] in pair, parse.deps[token] not in _ARGUMENTS))


def is_head(parse: Parse, token: int) -> bool:
    """Whether a token heads a noun phrase."""
    tag, dep, word = parse.tags[token], parse.deps[token], parse.lower[token]
    if pair := parse.either_gender.get(token):
        return token == _head_of_pair(parse, pair)
    if word in words.PRONOUNS:
        return True
    if tag in _NOUN_TAGS:
        modifier = dep in ("compound", "nmod", "amod") and token < parse.heads[token]
        named_modifier = tag == "NNP" and not parse.tags[parse.heads[token]].startswith("NNP")
        ends_name = modifier and named_modifier and parse.tags[token + 1] != "NNP"
        return (not modifier or ends_name) and any(map(str.isalpha, word))
    if tag.startswith("W") or dep not in _ARGUMENTS:
        return False
    if tag in ("DT", "CD"):
        return word not in ("a", "the", "no")
    if parse.words[token].istitle() and words.feminine_share(word) is not None:
        return True
    return parse.child(token, "det") is not None or (tag in ("JJ", "FW", "XX", "ADD") and dep != "attr")


def extent(parse: Parse, head: int) -> tuple[int, int]:
    """A noun phrase with its modifiers, but without conjuncts, appositives or outer punctuation."""
    if pair := parse.either_gender.get(head):
        return pair.start, pair.stop
    if _is_personal_pronoun(parse, head):
        return head, head + 1
    first, last = head, head
    for child in parse.children[head]:
        if child < head and parse.deps[child] not in _OUTSIDE | {
            "prep",
            "nsubj",
            "advmod",
            "npadvmod",
            "aux",
        }:
            first = min(first, parse.left_edge(child))
        elif child > head and parse.deps[child] in ("cc", "conj", "appos"):
            break
        elif child > head and parse.deps[child] not in _OUTSIDE:
            last = parse.right_edge(child)
    while (
        last > head
        and not parse.words[last][-1].isalnum()
        and parse.tags[last] not in ("POS", "NNP", "-RRB-")
    ):
        last -= 1
    while first < head and not parse.words[first][0].isalnum() and parse.tags[first] != "$":
        first += 1
    return first, last + 1


def mentions_in(parse: Parse) -> list[Mention]:
    """Every mention, in the order of the heads; a coordination before its parts."""
    found = []
    for head in range(len(parse)):
        if is_head(parse, head):
            first, end = extent(parse, head)
            members = conjuncts(parse, head)
            opens = members[0] == head and parse.deps[head] != "conj" and head not in parse.either_gender
            if len(members) > 1 and opens:
                found.append(describe(parse, first, extent(parse, members[-1])[1], head))
            found.append(describe(parse, first, end, head))
    return found
