"""Put right what the tagger and the parser are known to get wrong."""

import re

from resolver.syntax.letters import letters_in
from resolver.syntax.lexicon import is_common_word, look_up
from resolver.syntax.listeners import GREETINGS, vocatives
from resolver.syntax.parse import Parse
from resolver.syntax.possessives import is_possessive
from resolver.syntax.words import PRONOUNS, feminine_share
from resolver.text.lines import FUNCTION_WORDS

_OBJECT_NAME = re.compile(r"<[^<>@]*>(?=.)|\w+://(?:www\.)?|([A-Za-z][\w.-]{0,29})", re.DOTALL)
_MASCULINE = frozenset({"he", "him", "his", "himself"})
_PAIRS = frozenset(
    frozenset(pair.split("/"))
    for pair in "he/she s/he him/her his/her his/hers himself/herself him/herself her/himself".split()
)
# In capitals these are far more often abbreviations than stressed pronouns.
_ABBREVIATIONS = frozenset({"IT", "ITS", "US"})


def is_lost_verb(parse: Parse, token: int) -> bool:
    """Whether a present verb seems to have been read as part of a noun, as in "Paper beats rock"."""
    tag, dep = parse.tags[token], parse.deps[token]
    if tag not in ("VBZ", "NNS") or not parse.tags[token - 1].startswith("NN"):
        return False
    if tag == "VBZ":
        return dep in ("compound", "nmod")
    opens = parse.sentence(token).start == token - 1 and parse.deps[token - 1] == "compound"
    return opens and dep not in ("nsubj", "nsubjpass") and look_up(parse.lemmas[token], "v").common


def is_lost_name(parse: Parse, token: int) -> bool:
    """Whether a name before its verb seems to have been read as another word, as in "Cecily grew up"."""
    is_placed = parse.tags[token][0] in "NPWE" and parse.deps[token] != "advmod"
    if is_placed or not parse.words[token].istitle() or not parse.words[token].isalpha():
        return False
    following = range(token + 1, min(token + 3, parse.sentence(token).stop))
    verb = next((t for t in following if parse.tags[t] != "RB"), None)
    if verb is None or parse.tags[verb] not in ("VBD", "VBZ", "VBN", "MD"):
        return False
    clause = parse.heads[verb] if parse.deps[verb] in ("aux", "auxpass") else verb
    if parse.child(clause, "nsubj", "nsubjpass", "expl") not in (None, token):
        return False
    word = parse.lower[token]
    adjectives = (
        (word[:-2], word[:-3] + "y", word[:-1] + "e", word.removesuffix("ally"))
        if word.endswith("ly")
        else ()
    )
    if (
        word in FUNCTION_WORDS
        or is_common_word(word)
        or any(look_up(stem, "a").common for stem in adjectives)
    ):
        return False
    # WordNet's adverbs are not at hand, so any other word must end like one or be a known first name.
    share = feminine_share(word)
    return bool(adjectives) or (share is not None and abs(share - 0.5) > 0.3)


def has_subject(parse: Parse, verb: int) -> bool:
    """Whether a verb has a subject of its own."""
    return parse.child(verb, "nsubj") is not None


def is_subject(parse: Parse, noun: int) -> bool:
    """Whether a noun is a verb's subject."""
    return parse.deps[noun] in ("nsubj", "nsubjpass")


def shouted_sentences(parse: Parse) -> list[range]:
    """The sentences in capitals, if any has a pronoun. The tagger takes most of their words for names."""
    numbers = {parse.sentence_of[t] for t, word in enumerate(parse.words) if word.isupper() and word != "I"}
    sentences = (parse.sentences[number] for number in sorted(numbers))
    shouted = [s for s in sentences if len(s) > 2 and "".join(parse.words[s.start : s.stop]).isupper()]
    return shouted if any(parse.lower[token] in PRONOUNS for s in shouted for token in s) else []


def _is_ordinary(parse: Parse, token: int) -> bool:
    word = parse.lower[token]
    stems = {word, parse.lemmas[token], *(word.removesuffix(ending) for ending in ("s", "d", "ed", "ing"))}
    return word in FUNCTION_WORDS or word in PRONOUNS or any(len(s) > 2 and is_common_word(s) for s in stems)


def in_usual_case(parse: Parse, sentence: range) -> list[str]:
    """A shouted sentence's words, with capitals only for the first word and for likely names."""

    def has_capital(token: int) -> bool:
        word = parse.lower[token]
        is_name = (
            word not in FUNCTION_WORDS and feminine_share(word) is not None and word not in ("will", "may")
        )
        is_unknown = word.isalpha() and parse.tags[token] == "NNP" and not _is_ordinary(parse, token)
        return token == sentence.start or word == "i" or is_name or is_unknown

    return [
        parse.words[token].capitalize() if has_capital(token) else parse.lower[token] for token in sentence
    ]


def name_object(parse: Parse, token: int) -> None:
    """Call a token that stands for code or an address by its first name, so that repeats of it match."""
    found = _OBJECT_NAME.finditer(
        parse.text, parse.starts[token], min(parse.ends[token], parse.starts[token] + 300)
    )
    name = next((match[1].rstrip(".-") for match in found if match[1]), "code")
    if name.lower() in FUNCTION_WORDS or name.lower() in PRONOUNS:
        name += "_"
    parse.words[token], parse.lower[token], parse.lemmas[token] = name, name.lower(), name.lower()
    parse.tags[token], parse.entity_types[token] = "NNP", "PRODUCT"
    parse.objects.add(token)


def _is_shouted(parse: Parse, token: int) -> bool:
    """Whether an ordinary word beside a token is in capitals too."""
    block = parse.block(token)
    for step in (-1, 1):
        near = (t for t in range(token + step, token + 4 * step, step) if t in block)
        other = next((t for t in near if len(parse.words[t]) > 1 and parse.words[t].isalpha()), None)
        if other is None or parse.words[other] in _ABBREVIATIONS:
            continue
        if parse.words[other].isupper() and _is_ordinary(parse, other):
            return True
    return False


def _is_used_as_noun(parse: Parse, token: int) -> bool:
    """Whether a word in capitals stands where the pronoun that it spells cannot."""
    word, sentence = parse.lower[token], parse.sentence(token)
    if token > sentence.start and parse.lower[token - 1] in ("the", "a", "an", "our", "their", "your", "my"):
        return True
    if word not in ("he", "she", "we") or _is_shouted(parse, token):
        return False
    governed = (
        token > sentence.start and parse.tags[token - 1] in ("IN", "TO") and parse.deps[token - 1] != "mark"
    )
    return governed or (token + 1 in sentence and parse.tags[token + 1].startswith("NN"))


def _mark_abbreviations(parse: Parse) -> None:
    capitals = [
        t for t, word in enumerate(parse.words) if word.isupper() and word != "I" and word.lower() in PRONOUNS
    ]
    nouns = {token for token in capitals if _is_used_as_noun(parse, token)}
    abbreviations = _ABBREVIATIONS | {parse.words[token] for token in nouns}
    if capitals and "PERSON" not in parse.entity_types:
        # A stressed "HE" needs someone to refer to.
        nouns_said = (
            lemma for lemma, tag in zip(parse.lemmas, parse.tags, strict=True) if tag.startswith("NN")
        )
        has_man = any(word in _MASCULINE or word in ("He", "His") for word in parse.words) or any(
            feminine_share(lemma) is not None or look_up(lemma, "n").person >= 0.5 for lemma in nouns_said
        )
        abbreviations |= set() if has_man else {"HE"}
    for token in capitals:
        if token in nouns or (parse.words[token] in abbreviations and not _is_shouted(parse, token)):
            parse.abbreviations.add(token)
            parse.tags[token] = "NNP"
            parse.entity_types[token] = parse.entity_types[token] or "ORG"
        elif parse.tags[token].startswith("NN"):
            parse.tags[token] = "PRP"


def _pair_at(parse: Parse, first: int) -> range | None:
    """The tokens of "he or she", "his/her", "him (or her)" or "(s)he" that start with a word."""
    for between in (["or"], ["/"], ["(", "or"], ["-", "or", "-"], [")"]):
        last = first + len(between) + 1
        if last >= len(parse) or parse.lower[first + 1 : last] != between:
            continue
        if frozenset((parse.lower[first], parse.lower[last])) not in _PAIRS:
            continue
        if between == [")"]:
            return range(first - 1, last + 1) if parse.lower[first - 1 : first + 1] == ["(", "s"] else None
        return range(first, last + 1 + (between[0] == "(" and parse.lower[last + 1 : last + 2] == [")"]))
    return None


def _mark_either_gender(parse: Parse) -> None:
    firsts = frozenset().union(*_PAIRS)
    for token, word in enumerate(parse.lower):
        if word in firsts and token not in parse.either_gender and (pair := _pair_at(parse, token)):
            for member in pair:
                parse.either_gender[member] = pair
                is_pronoun = parse.lower[member] in PRONOUNS
                if is_pronoun != parse.tags[member].startswith("PRP") or parse.tags[member].startswith("NN"):
                    parse.tags[member] = "PRP" if is_pronoun else "SYM"


def _mark_her(parse: Parse) -> None:
    for token, word in enumerate(parse.lower):
        if word == "her":
            sentence = parse.sentence(token)
            sides = (
                range(max(sentence.start, token - 12), token),
                range(token + 1, min(sentence.stop, token + 12)),
            )
            before, after = ("".join(" " * parse.spaced[t] + parse.words[t] for t in side) for side in sides)
            parse.possessive_her[token] = is_possessive(word, before + " ", after)


def mark_pronouns(parse: Parse) -> None:
    """Note the abbreviations that look like pronouns, the pairs that are one, and each "her"'s case."""
    _mark_abbreviations(parse)
    _mark_either_gender(parse)
    _mark_her(parse)


def _make_person(parse: Parse, name: range) -> None:
    if not name or not parse.words[name[-1]][0].isupper():
        return
    for token in name:
        parse.tags[token], parse.entity_types[token] = "NNP", "PERSON"
    if parse.deps[name[-1]] in ("compound", "nmod", "amod"):
        parse.deps[name[-1]] = "npadvmod"
    for child in parse.children[name[-1]]:
        if child < name.start and parse.lower[child] in GREETINGS and parse.lower[child - 1] != "my":
            parse.tags[child], parse.deps[child], parse.entity_types[child] = "UH", "intj", ""


def name_parties(parse: Parse) -> None:
    """Make a vocative or a signature a person's name, without its greeting, whatever the tagger saw."""
    names = list(vocatives(parse))
    for name in [*names, *(name for _, *parties in letters_in(parse, names) for name in parties)]:
        _make_person(parse, name)
