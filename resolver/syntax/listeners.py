"""Find the names by which people are addressed: "Hi Ann", "Ann, could you", "Did you, Ann?"."""

from collections.abc import Iterator

from resolver.syntax.lexicon import is_common_word, look_up
from resolver.syntax.parse import Parse
from resolver.syntax.words import SECOND_PERSON, TITLES, feminine_share
from resolver.text.lines import FUNCTION_WORDS

GREETINGS = frozenset("afternoon dear evening greetings hello hey hi hiya morning".split())
LONGEST_NAME = 4
_COURTESIES = GREETINGS | frozenset(
    "bye congratulations goodbye goodnight oh ok okay sorry thanks yeah yes".split()
)
_ADDRESSES = TITLES | frozenset("dad daddy grandma grandpa ma'am mama mamma mom mum papa".split())
_ASIDES = frozenset(
    "ah alas anyway anyways besides boy btw damn dude else fyi geez god gosh haha heck hmm hooray instead "
    "lol lord man maybe meanwhile nope omg oops otherwise perhaps plus ugh um voila well whoa wow yay yep "
    "yup".split()
)
_OPENERS = frozenset({'"', "'", ":", "--", "—"})
_CLOSERS = frozenset({",", ".", "!", "?", ";", ":", "...", "--", "—", "–"})
_PLACES_AND_TIMES = frozenset({"GPE", "LOC", "FAC", "DATE", "TIME", "NORP", "LANGUAGE"})


def name_at(parse: Parse, first: int, end: int) -> range:
    """The capitalised words from `first` on, or one word such as "sir". Empty if they are too many."""
    stop = first
    while stop < end and stop - first <= LONGEST_NAME and stop not in parse.objects:
        word = parse.words[stop]
        hyphen = (
            word == "-"
            and first < stop < end - 1
            and not parse.spaced[stop]
            and parse.words[stop + 1].istitle()
        )
        if not hyphen and not (word[0].isupper() and parse.lower[stop] not in FUNCTION_WORDS):
            break
        stop += 1
    if stop == first and first < end and parse.lower[first] in _ADDRESSES:
        stop += 1
    return range(first, stop if stop - first <= LONGEST_NAME else first)


def is_person(parse: Parse, name: range) -> bool:
    """Whether some capitalised words may well be a person's name."""
    word, head = parse.lower[name[0]].rstrip("."), name[-1]
    if word in _COURTESIES or parse.entity_types[head] == "DATE":
        return False
    if word in _ADDRESSES or word in _ASIDES:
        return word not in _ASIDES or len(name) > 1
    if (share := feminine_share(word)) is not None:
        # The list of first names also has some words that often open a sentence. They lean to no gender.
        return parse.tags[head] == "NNP" or (abs(share - 0.5) > 0.4 and not is_common_word(word))
    if parse.entity_types[head] in _PLACES_AND_TIMES or not parse.words[head].istitle():
        return False
    is_noun = parse.tags[head] in ("NN", "NNP") or parse.entity_types[head] == "PERSON"
    return (
        is_noun
        and not any(is_common_word(parse.lemmas[token]) for token in name[:1])
        and not word.endswith("ly")
    )


def _is_addressed(parse: Parse, name: range, sentence: range) -> bool:
    """Whether a sentence is said to somebody: it has "you", asks, orders, or is a short call."""
    near = range(max(sentence.start, name.start - 40), min(sentence.stop, name.stop + 40))
    words = parse.lower[near.start : near.stop]
    if SECOND_PERSON.intersection(words) or "please" in words:
        return True
    return ("?" in words or "!" in words) and len(sentence) < 20


def _follows_its_noun(parse: Parse, comma: int) -> bool:
    """Whether a name after this comma may go on with a list, or name the person before it."""
    before = comma - 1
    if not parse.tags[before].startswith("NN") or parse.lower[before] in _COURTESIES:
        return False
    entry = look_up(parse.lemmas[before], "n")
    return parse.tags[before].startswith("NNP") or entry.person >= 0.5 or entry.category == "animal"


def _is_subject(parse: Parse, name: range, sentence: range) -> bool:
    """Whether the comma after a name opens a list or an aside: "Ann, my sister, met you"."""
    after = name.stop + 1
    if after not in sentence or parse.words[name.stop] != ",":
        return False
    if parse.lower[after] in ("who", "whose", "whom"):
        return parse.words[sentence[-1]] != "?" and parse.words[sentence[-1] - 1] != "?"
    if parse.lower[after] in ("and", "or") or parse.tags[after] in ("CD", "VBN", "VBG"):
        return True
    aside = parse.words[after + 1 : min(after + 9, sentence.stop)]
    if parse.tags[after] == "NNP":
        return bool({",", "and", "or"}.intersection(aside[:2]))
    resumes = "," in aside and parse.tags[min(after + aside.index(",") + 2, sentence[-1])][0] in "VM"
    return (
        parse.tags[after] in ("DT", "PRP$", "NN", "JJ", "RB", "IN")
        and resumes
        and parse.deps[name[-1]] == "nsubj"
    )


def is_greeted(parse: Parse, name: range) -> bool:
    """Whether a greeting stands just before a name."""
    before = name.start - 1 - (name.start > 1 and parse.words[name.start - 1] == ",")
    return before >= 0 and parse.lower[before] in GREETINGS and before in parse.block(name.start)


def _vocative_at(parse: Parse, first: int, sentence: range) -> range | None:
    name = name_at(parse, first, sentence.stop)
    if not name:
        return None
    before = parse.lower[first - 1] if first > sentence.start else ""
    after = parse.words[name.stop] if name.stop in sentence else ""
    courtesy = first - 1 - (before == ",")
    polite = courtesy >= sentence.start and (
        parse.lower[courtesy] in _COURTESIES
        or parse.lower[max(courtesy - 1, 0) : courtesy + 1] == ["thank", "you"]
    )
    if polite and (
        courtesy == sentence.start
        or parse.tags[courtesy - 1][0] not in "NDIP"
        or parse.lower[courtesy - 1] == "my"
    ):
        ends = after in _CLOSERS or not after or parse.lower[name.stop] in SECOND_PERSON | {"i", "-"}
        greeted = is_greeted(parse, name) and not is_common_word(parse.lemmas[name[-1]])
        return (
            name if ends and (is_person(parse, name) or (greeted and parse.tags[name[-1]] == "NNP")) else None
        )
    if before == ",":
        placed = (after in _CLOSERS or not after) and first > 1 and not _follows_its_noun(parse, first - 1)
    else:
        opens = not before or (before in _OPENERS and (before not in "\"'" or not parse.spaced[first]))
        placed = opens and after in (",", "!")
    if placed and is_person(parse, name) and not _is_subject(parse, name, sentence):
        return name if _is_addressed(parse, name, sentence) else None
    return None


def vocatives(parse: Parse) -> Iterator[range]:
    """The tokens of each name by which someone is addressed."""
    labels = {parse.sentence_of[turn.label] for turn in parse.turns if turn.label >= 0}
    for number, sentence in enumerate(parse.sentences):
        for token in sentence if number not in labels else ():
            before = parse.lower[token - 1]
            may_start = (
                token == sentence.start or not before[0].isalnum() or before in _COURTESIES or before == "you"
            )
            may_start = may_start and parse.lower[token] not in _COURTESIES and before != "-"
            if may_start and (name := _vocative_at(parse, token, sentence)):
                yield name
