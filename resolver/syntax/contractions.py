"""Spell out "'s" and "'d" after a pronoun, as "has" or "is" and as "had" or "would"."""

from resolver.syntax.wordings import chance, words_of

READINGS = {"'s": ("has", "is"), "'d": ("had", "would")}
_ADVERBS = frozenset(
    "not n't never ever always also already just still often now long since even once almost rather".split()
)
_OPENS_OBJECT = frozenset(
    "a an the some no any this these those my your his her its our their me you him it us them".split()
)


def verb_clues(subject: str, after: str) -> list[str]:
    """The features of an auxiliary between a pronoun and a text. The second is the verb that follows."""
    words = [*words_of(after.lower())[:6], "", ""]
    skipped = next(n for n, w in enumerate(words) if w not in _ADVERBS and not (w[3:].endswith("ly")))
    verb, following = words[skipped : skipped + 2]
    kind = "object" if following in _OPENS_OBJECT else following if following.isalpha() else "."
    thing = subject.lower() == "it"
    return [
        "",
        verb,
        f"{verb} {kind}",
        f"{thing}: {verb}",
        f"{thing}: ~{verb[-2:]}",
        f"{thing}: _ {kind}",
        f"~{verb[-2:]} {kind}",
        f"after {words[0] if skipped else ''}",
    ]


def perfect_chance(subject: str, contraction: str, after: str) -> float:
    """How likely "'s" or "'d" is to be a form of "have", where a verb follows it."""
    return chance(contraction, verb_clues(subject, after))
