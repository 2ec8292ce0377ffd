"""Choose which of a mention's tokens to repeat where a pronoun stood. None means that no choice is safe."""

from dataclasses import replace
from typing import NamedTuple

from resolver.output.extents import is_named, label_end, personal_name, whole_words, word_count
from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention, is_office
from resolver.syntax.parse import Parse
from resolver.syntax.words import DEMONSTRATIVES, INDEFINITE_PEOPLE, PRONOUNS, QUANTIFIERS

MOST_WORDS, MOST_NAME_WORDS = 4, 7
_AMOUNTS = frozenset("a an another certain few many multiple numerous own several some various".split())
_NO_REFERENT = QUANTIFIERS | set("enough fewer less more most much such what whatever which whose".split())
_QUANTITIES = frozenset("bunch couple dozen handful hundred lot million number plenty thousand ton".split())
# These say nothing without the words after them.
_VAGUE = frozenset(
    """amount anything bit deal everything fact half kind lot majority matter none nothing number one other
    part percent piece portion rest side something sort stuff thing time type way""".split()
)
_RANKING = frozenset("first last next only same".split())
_LIKING = frozenset("adore dislike enjoy fear hate like love prefer study".split())
_CONCRETE = frozenset("animal artifact body food object plant substance".split())
_CLAUSE_WORDS = frozenset("am are is was were has have had does did if when why how but because".split())
_INSIDE_NAMES = ("CC", "HYPH", "IN")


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


def _ending(parse: Parse, head: int, is_name: bool) -> int | None:
    """The end of "of England" after "Bank", or of "of tea" after "cup", if that is short and plain."""
    link = head + 1
    noun = parse.child(link, "pobj") if link < len(parse) and parse.heads[link] == head else None
    if noun is None or noun < link:
        return None
    if is_name and parse.entity_types[head]:
        # "Acme in Ohio" is two names, but "Centre for Disease Control" is one.
        end = link
        while end <= parse.right_edge(noun) and parse.entity_types[end] == parse.entity_types[head]:
            end += 1
        if end > noun and is_named(parse, end - 1):
            return end
    tokens = range(link + 1, label_end(parse, noun))
    plain = all(parse.lower[t] not in PRONOUNS and parse.tags[t][0].isalpha() for t in tokens)
    whole = (
        parse.tags[noun][0] == "N" and parse.child(noun, "conj") is None and parse.lemmas[noun] not in _VAGUE
    )
    if parse.lower[link] == "of" and plain and whole and word_count(parse, tokens) < MOST_WORDS:
        return whole_words(parse, noun, tokens.stop).stop
    return None


def _is_particular(parse: Parse, mention: Mention) -> bool:
    """Whether a noun with no determiner stands for particular things: "found coins", but not "cats purr"."""
    verb = mention.role.predicate
    if not parse.tags[verb].startswith("V"):
        verb = parse.heads[verb]
    auxiliary = parse.child(verb, "aux", "auxpass")
    if mention.role.relation in ("nsubj", "nsubjpass"):
        return mention.plural and parse.tags[verb if auxiliary is None else auxiliary] == "VBD"
    concrete = look_up(parse.lemmas[mention.head], "n").category in _CONCRETE and mention.being != "person"
    return parse.lemmas[verb] not in _LIKING and (mention.plural or concrete)


def _name_start(parse: Parse, first: int, head: int) -> int:
    start = head
    while start > first and (is_named(parse, start - 1) or parse.tags[start - 1] in (*_INSIDE_NAMES, "NNP")):
        start -= 1
    return next(t for t in range(start, head + 1) if t == head or parse.tags[t] not in _INSIDE_NAMES)


def _noun_start(parse: Parse, first: int, head: int, is_cut: bool) -> int:
    """Where a noun's modifiers start: at `first` if they are few and plain, else at its compound."""
    core = head
    while core > first and parse.deps[core - 1] == "compound":
        core = max(first, parse.left_edge(core - 1))
    modifiers = range(first, core)
    plain = all(parse.tags[t][0] in "JNVCH" and parse.tags[t] != "CC" for t in modifiers)
    # "The best film I know" is not "the best film".
    ranked = is_cut and any(parse.tags[t] == "JJS" or parse.lower[t] in _RANKING for t in modifiers)
    points_ahead = "following" in parse.lower[first:core]
    return (
        first
        if plain and not (ranked or points_ahead) and word_count(parse, range(first, head + 1)) < MOST_WORDS
        else core
    )


def _determiners(parse: Parse, mention: Mention, first: int) -> range | None:
    """The determiners and amounts from `first` on, which give way to "the"; None if they pick out nothing."""
    end, is_name = first, mention.form == "name"
    for token in range(first, mention.head):
        word = parse.lower[token]
        if parse.heads[token] != mention.head or (is_name and token > first and is_named(parse, token)):
            continue
        if word in _NO_REFERENT or (word == "few" and parse.left_edge(token) == token == mention.first):
            return None
        a_little = word == "little" and parse.lower[token - 1] == "a"
        counted = parse.deps[token] == "nummod" and (mention.plural or word == "one") and not is_name
        if parse.tags[token] in ("DT", "PDT") or counted or word in _AMOUNTS or a_little:
            end = token + 1
    return range(first, end)


def _noun(parse: Parse, mention: Mention, with_ending: bool) -> Trimmed | None:
    head, is_name = mention.head, mention.form == "name"
    owner = next(
        (c for c in parse.children[head] if mention.first <= c < head and parse.deps[c] == "poss"), None
    )
    determiners = _determiners(
        parse, mention, mention.first if owner is None else parse.right_edge(owner) + 1
    )
    if determiners is None or (first := determiners.stop) > head:
        return None
    end, ending = label_end(parse, head), _ending(parse, head, is_name)
    if ending and (with_ending or (is_name and is_named(parse, ending - 1))):
        end = ending
    is_cut = not is_name and any(
        c >= end and parse.deps[c] in ("prep", "relcl", "acl") and parse.words[parse.left_edge(c) - 1] != ","
        for c in parse.children[head]
    )
    start = _name_start(parse, first, head) if is_name else _noun_start(parse, first, head, is_cut)
    partial = is_cut or (start > first and not is_name)
    counted = bool(determiners) and parse.tags[first - 1] == "CD"
    # An exact number stays if there is room: "the three old ships".
    exact = counted and mention.plural and len(determiners) <= 2 and not parse.children[first - 1]
    tokens = whole_words(parse, start - (exact and start == first and end - start < MOST_WORDS), end)
    vague = parse.lemmas[head] in _VAGUE and end == head + 1 and parse.deps[head - 1] != "compound"
    length = word_count(parse, range(tokens.start, head + 1))
    if (vague and not is_name) or length > (MOST_NAME_WORDS if is_name else MOST_WORDS):
        return None
    if '"' in parse.words[first:start] or parse.child(head, "preconj") is not None:
        return None
    if is_name and "NN" in parse.tags[first:start]:
        return Trimmed(list(tokens))  # "The tech giant Acme"
    words = parse.lower[determiners.start : first]
    if words and words[-1] in DEMONSTRATIVES and not is_cut:
        return Trimmed([first - 1, *tokens], partial=partial)
    labelled = is_name or parse.tags[end - 1] == "CD"
    article = owner is None and bool(words or (not labelled and (partial or _is_particular(parse, mention))))
    definite = owner is not None or is_name or not (DEMONSTRATIVES | {"the"}).isdisjoint(words)
    general = mention.plural and not definite and not counted
    if general and article and parse.lower[tokens.start : tokens.stop] == ["people"]:
        return None
    return Trimmed(list(tokens), article, owner, partial, general)


def _activity(parse: Parse, head: int) -> Trimmed | None:
    """A gerund with all that follows it: "smoking in bed"."""
    tokens = range(head, parse.right_edge(head) + 1)
    plain = all(parse.lower[t] not in PRONOUNS and parse.words[t][0].isalnum() for t in tokens)
    whole = parse.left_edge(head) == head and word_count(parse, tokens) <= MOST_NAME_WORDS
    return Trimmed(list(tokens)) if plain and whole else None


def is_activity(parse: Parse, head: int) -> bool:
    """Whether a token heads a gerund phrase. The tagger often takes one for a noun."""
    word = parse.lower[head]
    if parse.tags[head] != "NN" or not word.endswith("ing") or parse.left_edge(head) < head:
        return parse.tags[head] == "VBG"
    stem = word.removesuffix("ing")
    return any(len(form) > 2 and look_up(form, "v").common for form in (stem, stem + "e", stem[:-1]))


def counted_noun(parse: Parse, head: int) -> int | None:
    """The head of "users" in "a lot of users"."""
    link = parse.child(head, "prep")
    of_many = parse.lemmas[head] in _QUANTITIES and link == head + 1 and parse.lower[link] == "of"
    return parse.child(head + 1, "pobj") if of_many else None


def _is_cut_short(parse: Parse, mention: Mention) -> bool:
    """Whether the phrase goes on after what was taken for its head: "a high school | senior"."""
    head, following = mention.head, mention.head + 1
    if following >= parse.sentence(head).stop:
        return False
    modifies = parse.deps[head] in ("compound", "amod", "nmod") and parse.heads[head] > head
    if mention.form == "name":
        return modifies and is_named(parse, following) and parse.tags[following] != "CD"
    goes_on = parse.tags[following] in ("NN", "NNS", "JJ", "RP") or parse.lower[following] in ("away", "not")
    attached = goes_on and parse.heads[following] == head
    return modifies or (attached and parse.deps[following] != "npadvmod")


def as_used(parse: Parse, mention: Mention) -> Mention:
    """A plural that its verb shows to be one thing: a name, as in "pandas is", or "running races is"."""
    verb = parse.heads[mention.head]
    auxiliary = parse.child(verb, "aux", "auxpass")
    singular_verb = parse.tags[verb if auxiliary is None else auxiliary] == "VBZ"
    if mention.form != "noun" or not (
        mention.plural and singular_verb and parse.deps[mention.head].startswith("nsubj")
    ):
        return mention
    if mention.first == mention.head:
        return replace(mention, form="name", plural=False, being="thing")
    return replace(mention, plural=False, being="thing") if parse.tags[mention.first] == "VBG" else mention


def _may_be_clause(parse: Parse, mention: Mention) -> bool:
    """Whether a whole sentence was taken for a noun phrase: "Her uncle rang", "Install drivers"."""
    head, first = mention.head, mention.first
    if parse.deps[head] != "ROOT" or first == head or parse.in_heading(head) or mention.form == "name":
        return False
    only_noun = look_up(parse.lemmas[head], "n").common and not look_up(parse.lemmas[head], "v").common
    commands = parse.tags[first] != "DT" and look_up(parse.lower[first], "v").common
    return commands or (parse.deps[head - 1] == "compound" and not only_noun)


def trim(parse: Parse, mention: Mention, is_person: bool, with_ending: bool) -> Trimmed | None:
    """The tokens of one noun phrase. A possessive has no room for an ending such as "of tea"."""
    head, is_name = mention.head, mention.form == "name"
    if is_activity(parse, head) and not is_person:
        return _activity(parse, head) if with_ending else None
    if mention.quantified or parse.lower[head] in INDEFINITE_PEOPLE:
        return None
    if _is_cut_short(parse, mention) or _may_be_clause(parse, mention):
        return None
    # "The Queen" and "Head of Sales" are offices, though they are written as names.
    office = is_office(parse.lower[head]) and (
        parse.child(head, "det", "poss") is not None or parse.lower[head + 1 : head + 2] == ["of"]
    )
    found = None
    if is_name and is_person and not (office or mention.plural):
        tokens = personal_name(parse, mention)
        article = tokens.start > mention.first and parse.lower[tokens.start - 1] == "the"
        found = Trimmed(list(tokens), article) if word_count(parse, tokens) <= MOST_WORDS + 1 else None
    elif is_name or parse.tags[head][0] == "N":
        found = _noun(parse, mention, with_ending)
    # A wrong parse can draw in words of the clause: "Is Panose".
    modifiers = range(found.tokens[0], head) if found else ()
    strays = any(parse.lower[t] in _CLAUSE_WORDS or parse.tags[t] in ("VBZ", "MD") for t in modifiers)
    return None if strays else found
