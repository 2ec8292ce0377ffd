"""Replace third-person pronouns by their antecedents grammatically, and leave every other character alone."""

from resolver.output.phrases import listed, short_form
from resolver.edits import Edit
from resolver.syntax.lexicon import third_singular
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.words import PRONOUNS, THIRD_PERSON

_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "'re": "is", "'ve": "has"}
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will"}


class Rewriter:
    """Collects the new wording of single tokens."""

    def __init__(self, parse: Parse, quotations: list[int]) -> None:
        self._parse, self._quotations = parse, quotations
        self._apostrophe = "’" if self._parse.text.count("’") > self._parse.text.count("'") else "'"
        self._phrases: dict[int, str] = {}
        self._edits: dict[int, str] = {}

    def _can_replace(self, pronoun: Mention, antecedents: list[Mention]) -> bool:
        parse, quotation = self._parse, self._quotations
        token = pronoun.head
        if pronoun.family not in THIRD_PERSON or pronoun.case == "reflexive":
            return False
        before, after = parse.lower[max(token - 3, 0) : token], parse.lower[token + 1 : token + 2]
        tag_question = after == ["?"] and "," in before and parse.deps[token] == "nsubj"
        if tag_question or after in (["/"], ["-"]) or before[-1:] in (["/"], ["-"]):
            return False
        for other in antecedents:
            # "My sister" is someone else in another speaker's mouth.
            owner = PRONOUNS.get(parse.lower[other.first])
            shifts = owner and owner.family not in THIRD_PERSON and quotation[other.head] != quotation[token]
            if other.quantified or shifts or other.first <= token <= other.head:
                return False
        return True

    def replace(self, pronoun: Mention, antecedents: list[Mention]) -> bool:
        """Replace one pronoun, unless that would change the meaning. Say whether it was replaced."""
        if not self._can_replace(pronoun, antecedents):
            return False
        parse, token = self._parse, pronoun.head
        phrase = listed([short_form(parse, other, self._phrases) for other in antecedents])
        plural = len(antecedents) > 1 or antecedents[0].plural
        if pronoun.case == "possessive":
            phrase += self._apostrophe + ("" if plural and phrase.endswith("s") else "s")
        self._phrases[token] = phrase
        word = parse.words[token]
        opens = token == parse.sentence(token).start or not parse.words[token - 1][-1].isalnum()
        capital = word[0].isupper() and (opens or word.isupper()) and phrase.split()[0].islower()
        self._edits[token] = phrase[0].upper() + phrase[1:] if capital else phrase
        if parse.deps[token] in ("nsubj", "nsubjpass"):
            self._adjust_verbs(token, singular=pronoun.family == "they" and not plural)
        return True

    def _adjust_verbs(self, subject: int, singular: bool) -> None:
        parse, following = self._parse, subject + 1
        if following < len(parse) and (spelled := _spelled_out(parse, following)):
            self._edits[following] = " " + (_SINGULAR.get(spelled, spelled) if singular else spelled)
        verbs = [parse.heads[subject]] if singular else []
        for verb in verbs:
            finite = next((c for c in parse.children[verb] if parse.deps[c] in ("aux", "auxpass")), verb)
            word = parse.lower[finite]
            inherits = verb != verbs[0] and parse.child(verbs[0], "aux") is not None and finite == verb
            if (
                finite not in self._edits
                and not inherits
                and (word in _SINGULAR or parse.tags[finite] in ("VBP", "VB"))
            ):
                new = _SINGULAR.get(word) or third_singular(word)
                self._edits[finite] = new.capitalize() if parse.words[finite].istitle() else new
            joined = [c for c in parse.children[verb] if parse.deps[c] == "conj"]
            verbs += [other for other in joined if parse.child(other, "nsubj", "nsubjpass") is None]

    def edits(self) -> tuple[Edit, ...]:
        """Every replacement, in order."""
        parse = self._parse
        return tuple(Edit(parse.starts[t], parse.ends[t], self._edits[t]) for t in sorted(self._edits))


def _spelled_out(parse: Parse, token: int) -> str | None:
    """A contracted verb in full, as "Ann's waiting" would read as a possessive."""
    word, verb = parse.lower[token], parse.heads[token]
    if word not in ("'s", "'d") or parse.ends[token - 1] != parse.starts[token]:
        return _SPELLED_OUT.get(word)
    following = next(
        (t for t in range(token + 1, min(token + 5, len(parse))) if parse.tags[t] != "RB"), token
    )
    participle = parse.tags[following] in ("VBN", "VBD")
    if word == "'d":
        return "had" if participle or parse.lower[token + 1 : token + 2] == ["better"] else "would"
    active = parse.deps[token] != "auxpass" or parse.child(verb, "dobj") is not None
    return "has" if participle and (active or parse.lower[following] in ("been", "got")) else "is"
