"""Closed word classes, and the gender that names and nouns carry. No occupation carries any."""

import json
from functools import cache
from typing import NamedTuple

from resolver.weights import shipped


class PronounForm(NamedTuple):
    """A personal pronoun: its paradigm's subject form, and "plain", "possessive" or "reflexive"."""

    family: str
    case: str


PRONOUNS = {
    word: PronounForm(family, case)
    for family, cases in {
        "i": ("i me", "my mine", "myself"),
        "we": ("we us", "our ours", "ourselves"),
        "you": ("you thou thee ye", "your yours thy thine", "yourself yourselves thyself"),
        "he": ("he him", "his", "himself"),
        "she": ("she her", "hers", "herself"),
        "it": ("it", "its", "itself"),
        "they": ("they them 'em", "their theirs", "themselves themself"),
    }.items()
    for case, words in zip(("plain", "possessive", "reflexive"), cases, strict=True)
    for word in words.split()
}
THIRD_PERSON = frozenset({"he", "she", "it", "they"})
DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
QUANTIFIERS = frozenset({"every", "each", "no", "any", "neither", "either"})
INDEFINITE_PEOPLE = frozenset("everyone everybody someone somebody anyone anybody nobody whoever".split())
PLURAL_NOUNS = frozenset(
    "people police cattle folk staff clergy these those both many several few others".split()
)
TITLES = frozenset(
    "mr mrs ms miss dr sir lady lord madam madame dame captain colonel professor prof president senator rev "
    "aunt uncle king queen prince princess father mother brother sister mister monsieur mademoiselle".split()
)
MASCULINE = frozenset(
    "mr mister sir lord monsieur man boy guy gentleman lad fellow chap male father dad daddy papa "
    "son brother uncle nephew husband boyfriend grandfather grandpa grandson stepfather stepson "
    "fiance fiancé groom bridegroom widower bachelor king prince duke emperor baron earl monk "
    "schoolboy".split()
)
FEMININE = frozenset(
    "mrs ms miss madam madame mademoiselle dame lady woman girl gal lass female mother mom mum "
    "mommy mummy mama mamma daughter sister aunt niece wife girlfriend grandmother grandma granny "
    "granddaughter stepmother stepdaughter fiancee fiancée bride widow maiden queen princess "
    "duchess empress baroness countess nun goddess heroine mistress schoolgirl actress waitress "
    "hostess heiress".split()
)
SECOND_PERSON = frozenset(word for word, form in PRONOUNS.items() if form.family == "you")
SPEECH_VERBS = frozenset(
    "add admit announce answer ask beg begin call complain continue cry declare demand exclaim explain "
    "inquire insist laugh murmur mutter note observe promise protest recall remark repeat reply respond "
    "return say scream shout sigh snap suggest tell think warn whisper write yell".split()
)


@cache
def _name_counts() -> dict[str, list[int]]:
    counts: dict[str, list[int]] = json.loads(shipped("names.json").read_text("utf-8"))
    return counts


def feminine_share(name: str) -> float | None:
    """How likely a lower-cased first name is to be a woman's, by the pronouns after it; None if it is
    unknown.

    "He" is the commoner pronoun, and the next pronoun is often someone else's, so the odds are shifted and
    squared.
    """
    counts = _name_counts().get(name)
    if counts is None:
        return None
    odds = ((1.5 * counts[1] + 1.5) / (counts[0] + 1.5)) ** 2
    return odds / (1 + odds)
