"""Choose which of a mention's tokens to repeat where a pronoun stood. None means that no choice is safe."""

from typing import NamedTuple

from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention, is_office
from resolver.syntax.parse import Parse
from resolver.syntax.words import (
    DEMONSTRATIVES,
    FEMININE,
    INDEFINITE_PEOPLE,
    MASCULINE,
    PRONOUNS,
    QUANTIFIERS,
    TITLES,
    feminine_share,
)

MOST_WORDS, MOST_NAME_WORDS = 4, 7
_AMOUNTS = frozenset("a an another certain few little many multiple numerous several some various".split())
_NO_REFERENT = QUANTIFIERS | frozenset(
    "enough fewer less more most much such what whatever which whose".split()
)
_QUANTITIES = frozenset("bunch couple dozen handful hundred lot million number plenty thousand ton".split())
# These say nothing without the words after them.
_VAGUE = frozenset(
    """amount anything bit case couple deal end everything fact half kind lot majority matter none nothing
    number one other part percent piece portion rest side something sort stuff thing time type way""".split()
)
_RANKING = frozenset("first last next only same".split())
_NAME_PARTICLES = frozenset("al bin da de del della der di du la le van von".split())
_KEPT_TITLES = MASCULINE | FEMININE | {"dr", "saint", "st"}
_LIKING = frozenset("adore dislike enjoy fear hate like love prefer study".split())
_CONCRETE = frozenset("animal artifact body food object plant substance".split())


class Trimmed(NamedTuple):
    """A phrase's tokens, after "the" if it has the `article`, or after the possessor headed by `owner`.

    `partial` says that words which may tell it from others were left out, and `general` that it was written
    as a kind or an amount ("dogs", "many users") rather than as particular ones.
    """

    tokens: list[int]
    article: bool = False
    owner: int | None = None
    partial: bool = False
    general: bool = False


def _word_count(parse: Parse, tokens: range) -> int:
    return 1 + sum(parse.spaced[token] for token in tokens[1:])


def _is_named(parse: Parse, token: int) -> bool:
    return not parse.words[token].islower() and parse.words[token][0].isalnum()


def _whole_words(parse: Parse, first: int, end: int) -> range:
    """Tokens with the rest of any word that the tokeniser cut, such as "node-fetch" or "C#"."""
    sentence = parse.sentence(first)

    def joined(mark: int) -> bool:
        inside = sentence.start < mark < sentence.stop - 1 and parse.words[mark] in ("-", "/", "_", "&")
        return inside and not parse.spaced[mark] and not parse.spaced[mark + 1]

    while joined(first - 1):
        first -= 2
    while joined(end):
        end += 2
    return range(first, end + (end < len(parse) and parse.words[end] in ("#", "+") and not parse.spaced[end]))


def _person(parse: Parse, mention: Mention) -> Trimmed | None:
    """A person's name without offices. A courtesy title stays before one word, as it tells people apart."""
    first = head = mention.head
    while first > mention.first and (
        (_is_named(parse, first - 1) and parse.tags[first - 1] not in ("DT", "PRP$", "POS"))
        or parse.tags[first - 1].startswith("NNP")
        or parse.lower[first - 1] in _NAME_PARTICLES
    ):
        first = _whole_words(parse, first - 1, first).start
    written = first
    for token in range(first, head):
        word = parse.lower[token].rstrip(".")
        outside = parse.entity_types[head] == "PERSON" and parse.entity_types[token] != "PERSON"
        if word in TITLES or (outside and parse.tags[token] != "NNP") or is_office(word):
            first = token + 1
        elif feminine_share(word) is not None and not outside:
            break
    title = parse.lower[first - 1].rstrip(".") if first > written else ""
    if title == "mrs" or (first == head and title in _KEPT_TITLES):
        first -= 1
    tokens = _whole_words(parse, first, _label_end(parse, head))
    return Trimmed(list(tokens)) if _word_count(parse, tokens) <= MOST_WORDS + 1 else None


def _label_end(parse: Parse, head: int) -> int:
    """The end of a noun with the number or letters that follow it: "Windows 10", "Henry VIII"."""
    end = head + 1
    while (
        end < len(parse) and parse.heads[end] == head and parse.deps[end] in ("nummod", "appos", "npadvmod")
    ):
        if parse.tags[end] != "CD" and not (_is_named(parse, end) and _is_named(parse, head)):
            break
        end += 1
    return end


def _ending(parse: Parse, head: int, is_name: bool) -> int | None:
    """The end of "of England" after "Bank", or of "of tea" after "cup", if that is short and plain."""
    link = head + 1
    noun = parse.child(link, "pobj") if link < len(parse) and parse.heads[link] == head else None
    if noun is None or noun < link or (parse.lower[link] != "of" and not is_name):
        return None
    tokens = range(link + 1, _label_end(parse, noun))
    if is_name and _is_named(parse, noun):
        # "Acme in Ohio" is two names, but "Centre for Disease Control" is one.
        whole = range(link, parse.right_edge(noun) + 1)
        one_name = [t for t in whole if parse.entity_types[t] == parse.entity_types[head] != ""]
        if one_name and _is_named(parse, one_name[-1]) and one_name[-1] - link + 1 == len(one_name):
            return one_name[-1] + 1
    plain = all(parse.lower[t] not in PRONOUNS and parse.tags[t][0].isalpha() for t in tokens)
    whole_noun = parse.child(noun, "conj") is None and parse.lemmas[noun] not in _VAGUE
    short = _word_count(parse, tokens) < MOST_WORDS and parse.tags[noun][0] == "N"
    return (
        _whole_words(parse, noun, tokens.stop).stop
        if parse.lower[link] == "of" and plain and whole_noun and short
        else None
    )


def _bare_needs_article(parse: Parse, mention: Mention, partial: bool) -> bool:
    """Whether a noun with no determiner stands for particular things: "found coins", but not "cats purr"."""
    verb = mention.role.predicate
    if not parse.tags[verb].startswith("V"):
        verb = parse.heads[verb]
    auxiliary = parse.child(verb, "aux", "auxpass")
    past = parse.tags[verb if auxiliary is None else auxiliary] == "VBD"
    if partial:
        return True
    if mention.role.relation in ("nsubj", "nsubjpass"):
        return past and mention.plural
    concrete = look_up(parse.lemmas[mention.head], "n").category in _CONCRETE
    return parse.lemmas[verb] not in _LIKING and (mention.plural or concrete)


def _modifiers_start(parse: Parse, first: int, head: int, is_name: bool, is_cut: bool) -> int:
    """Where a noun's modifiers start: at `first` if they are few and plain, else at its compound."""
    core = head
    if is_name:
        while core > first and (
            _is_named(parse, core - 1) or parse.tags[core - 1] in ("CC", "HYPH", "IN", "NNP")
        ):
            core -= 1
        return next(
            token
            for token in range(core, head + 1)
            if token == head or parse.tags[token] not in ("CC", "HYPH", "IN")
        )
    while core > first and parse.deps[core - 1] == "compound":
        core = max(first, parse.left_edge(core - 1))
    modifiers = range(first, core)
    plain = all(parse.tags[t][0] in "JNVCH" and parse.tags[t] != "CC" for t in modifiers)
    # "The best film I know" is not "the best film".
    ranked = is_cut and any(parse.tags[t] == "JJS" or parse.lower[t] in _RANKING for t in modifiers)
    return first if plain and not ranked and _word_count(parse, range(first, head + 1)) < MOST_WORDS else core


def _noun(parse: Parse, mention: Mention, with_ending: bool) -> Trimmed | None:
    head, first, is_name = mention.head, mention.first, mention.form == "name"
    owner = next((c for c in parse.children[head] if first <= c < head and parse.deps[c] == "poss"), None)
    if owner is not None:
        first = parse.right_edge(owner) + 1
    # Determiners and amounts give way to "the".
    opening = first
    for token in range(first, head):
        word, on_head = parse.lower[token], parse.heads[token] == head
        if word in _NO_REFERENT and on_head and not (is_name and _is_named(parse, token) and token > first):
            return None
        counted = parse.deps[token] == "nummod" and (mention.plural or word == "one") and not is_name
        if on_head and (
            parse.tags[token] in ("DT", "PDT") or counted or word in _AMOUNTS - {"little"} or word == "own"
        ):
            first = token + 1
    determiners = parse.lower[opening:first]
    if determiners[:1] == ["few"] or first > head:
        return None
    end = _label_end(parse, head)
    ending = _ending(parse, head, is_name)
    if ending and (with_ending or (is_name and _is_named(parse, ending - 1))):
        end = ending
    elif (
        parse.lemmas[head] in _VAGUE
        and not is_name
        and end == head + 1
        and parse.deps[head - 1] != "compound"
    ):
        return None
    is_cut = not is_name and any(
        c >= end and parse.deps[c] in ("prep", "relcl", "acl") and parse.words[parse.left_edge(c) - 1] != ","
        for c in parse.children[head]
    )
    start = _modifiers_start(parse, first, head, is_name, is_cut)
    # An exact number stays, if there is room: "the three old ships".
    number = first - 1
    exact = number >= opening and parse.tags[number] == "CD" and mention.plural and not parse.children[number]
    if exact and start == first and end - number < MOST_WORDS and number - opening < 2:
        start = number
    tokens = _whole_words(parse, start, end)
    if _word_count(parse, range(tokens.start, head + 1)) > (MOST_NAME_WORDS if is_name else MOST_WORDS):
        return None
    partial = is_cut or (start > first and not is_name)
    definite = owner is not None or not (DEMONSTRATIVES | {"the"}).isdisjoint(determiners)
    if is_name and any(parse.tags[token] == "NN" for token in range(first, start)):
        return Trimmed(list(tokens))  # "The tech giant Acme"
    if determiners[-1:] and determiners[-1] in DEMONSTRATIVES and not is_cut:
        return Trimmed([first - 1, *tokens], partial=partial)
    labelled = is_name or parse.tags[end - 1] == "CD"
    article = bool(determiners) or (not labelled and _bare_needs_article(parse, mention, partial))
    general = (
        not definite
        and not is_name
        and mention.plural
        and not any(parse.tags[t] == "CD" for t in range(opening, first))
    )
    return Trimmed(list(tokens), article and owner is None, owner, partial, general)


def _activity(parse: Parse, head: int) -> Trimmed | None:
    """A gerund with all that follows it: "smoking in bed"."""
    tokens = range(head, parse.right_edge(head) + 1)
    plain = all(parse.lower[t] not in PRONOUNS and parse.words[t][0].isalnum() for t in tokens)
    whole = parse.left_edge(head) == head and _word_count(parse, tokens) <= MOST_NAME_WORDS
    return Trimmed(list(tokens)) if plain and whole else None


def is_activity(parse: Parse, head: int) -> bool:
    """Whether a token heads a gerund phrase. The tagger often takes one for a noun."""
    bare = parse.left_edge(head) == head and parse.lemmas[head] not in _VAGUE
    noun = parse.tags[head] == "NN" and parse.lower[head].endswith("ing") and bare
    stem = parse.lower[head].removesuffix("ing")
    verb = noun and any(look_up(form, "v").common for form in (stem, stem + "e", stem[:-1]))
    return parse.tags[head] == "VBG" or verb


def counted_noun(parse: Parse, head: int) -> int | None:
    """The head of "users" in "a lot of users"."""
    link = parse.child(head, "prep")
    of_many = parse.lemmas[head] in _QUANTITIES and link == head + 1 and parse.lower[link] == "of"
    return parse.child(head + 1, "pobj") if of_many else None


def trim(parse: Parse, mention: Mention, is_person: bool, with_ending: bool) -> Trimmed | None:
    """The tokens of one noun phrase. A possessive has no room for an ending such as "of tea"."""
    head, following = mention.head, mention.head + 1
    if is_activity(parse, head):
        return _activity(parse, head) if with_ending else None
    modifies = parse.deps[head] in ("compound", "amod", "nmod") and parse.heads[head] > head
    cut_short = modifies and (mention.form != "name" or _is_named(parse, following))
    if (
        mention.quantified
        or parse.lower[head] in INDEFINITE_PEOPLE
        or cut_short
        or not (parse.tags[head][0] == "N" or mention.form == "name")
    ):
        return None
    own_name = not is_office(parse.lower[head]) or parse.child(head, "det", "poss") is None
    if (
        mention.form == "name"
        and is_person
        and own_name
        and parse.lower[head - 1] != "the"
        and not mention.plural
    ):
        return _person(parse, mention)
    return _noun(parse, mention, with_ending)
