"""Tell possessive "her" ("lost her keys") from the object ("gave her money"), by the words around it.

The parser nearly always takes "her" before a noun for a possessive. "Him" and "his" show the same choice in
plain text, so a logistic model learned from them decides instead.
"""

import re

from resolver.syntax.wordings import CONTEXT, chance, words_of
from resolver.syntax.words import PRONOUNS

# A word follows, perhaps after an opening quotation mark or emphasis.
_WORD_FOLLOWS = re.compile(r"\s+[\"'“‘*_`]*(?=[\w$£€])")
_SUBJECTS = frozenset("i we you they he she".split())
_STARTS_PHRASE = frozenset("a an the some another my your our their".split())
_TWO_OBJECTS = frozenset(
    form
    for verb in """allow ask assign award bake bring build buy charge cook cost deny earn feed fetch fix give
    grant hand lend loan mail make offer owe pass pay pour promise read refuse sell send serve show spare
    teach tell text wish write""".split()
    for form in (verb, verb + "s", verb.removesuffix("e") + "ed", verb.removesuffix("e") + "ing")
) | frozenset(
    "bought brought built denied denies fed gave given lent made paid sent shown sold taught told "
    "written wrote".split()
)


def possessive_clues(
    before: str, after: str, family: str = "she", is_subject: bool | None = None
) -> list[str]:
    """The features of a pronoun of a family between two texts; none if no word follows it."""
    gap = _WORD_FOLLOWS.match(after)
    if not gap:
        return []
    written = words_of(after[gap.end() : gap.end() + CONTEXT])
    first, second, *rest = (*(word.lower() for word in written[:5]), "", "")
    *_, earlier, last = preceding = ["", "", *words_of(before[-CONTEXT:].lower())[-4:]]
    if is_subject is None and (subjects := [w for w in preceding if w.partition("'")[0] in _SUBJECTS]):
        is_subject = subjects[-1].partition("'")[0] == family
    shape = "9" if not first[:1].isalpha() else "A" if written[0].istitle() else first[-2:]
    plural = first.endswith("s") and not first.endswith("ss")
    # "Gave her money to Tom" and "gave her dog a bone" have their other object further on.
    goes_on = next((word for word in (second, *rest) if word in ("to", "away") or not word.isalpha()), "")
    goes_on = "phrase" if second in _STARTS_PHRASE else goes_on if goes_on.isalpha() else ""
    two_objects = last in _TWO_OBJECTS
    return [
        "",
        f"{first}>",
        f"{first} {second}>",
        f"_ {second}>",
        f"~{shape}",
        f"<{last}",
        f"<{earlier} {last}",
        f"<{last} {first}>",
        f"<{last} ~{shape}",
        f"<{last} _ {second}>",
        f"<{last} ... {goes_on}",
        f"={is_subject} {last}",
        f"={is_subject} {two_objects} {plural} ... {goes_on}",
        f"={two_objects} {first}>",
    ]


def possessive_chance(before: str, after: str, is_subject: bool | None = None) -> float:
    """How likely "her" between two texts is to be possessive.

    `is_subject` says, if that is known, whether she is also the subject of the verb before.
    """
    found = possessive_clues(before, after, "she", is_subject)
    return chance("her", found) if found else 0.0


def is_possessive(pronoun: str, before: str, after: str) -> bool:
    """Whether a name in a pronoun's place needs "'s"."""
    word = pronoun.strip().lower()
    if word == "her":
        return possessive_chance(before, after) >= 0.5
    return word in PRONOUNS and PRONOUNS[word].case == "possessive"
