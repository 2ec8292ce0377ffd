"""A question together with its parse: what every method is given."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from indexing.errors import InputError
from resolver.results import Question, Span
from resolver.syntax.constraints import POSSIBLE, agreement, binding_allows
from resolver.syntax.mentions import Mention, describe, describe_span, extent, is_head, named_span
from resolver.syntax.parse import Parse
from resolver.syntax.parser import parse_text, reparse

_NOUN_PLACES = frozenset({"nsubj", "nsubjpass", "dobj", "dative", "pobj", "poss", "attr", "conj", "appos"})


@dataclass
class Case:
    """`candidates` follows `question.candidates`, with None for a string that matches nothing in the text.

    Near copies of the texts in `exclude` must not be used as examples.
    """

    question: Question
    parse: Parse
    pronoun: Mention
    candidates: list[Mention | None]
    exclude: tuple[str, ...] = ()

    def agreement(self, candidate: Mention | None) -> int:
        """How well a candidate agrees with the pronoun. A blank or a noun in its place rules nothing out."""
        if candidate is None or not self.pronoun.family:
            return POSSIBLE
        return agreement(self.pronoun.family, candidate)

    def binding_allows(self, candidate: Mention | None) -> bool:
        """Whether binding allows a candidate."""
        return candidate is None or binding_allows(self.parse, self.pronoun, candidate)


def _reworded(parse: Parse, wording: str) -> Mention | None:
    """The mention that a string most likely stands for: "the brown suitcase" for "the suitcase"."""
    for word in reversed(re.findall(r"\w{3,}", wording.lower())):
        for token, other in enumerate(parse.lower):
            if (
                word[:3] == other[:3]
                and SequenceMatcher(None, word, other).ratio() > 0.75
                and is_head(parse, token)
            ):
                return describe(parse, *extent(parse, token), token)
    return None


def _mention(parse: Parse, span: Span) -> Mention | None:
    offsets = span.offsets()
    return describe_span(parse, *offsets) if offsets else _reworded(parse, span.text)


def _repair(parse: Parse, question: Question) -> None:
    """The candidates are known to be noun phrases: parse again if the parser took one for something else."""
    places = [parse.tokens_at(*offsets) for span in question.candidates if (offsets := span.offsets())]
    phrases = [tokens for tokens in places if tokens]

    def misread() -> int:
        return sum(parse.deps[parse.head_of(tokens)] not in _NOUN_PLACES for tokens in phrases)

    if before := misread():
        reparse(parse, [parse.head_of(tokens) for tokens in phrases], lambda: misread() < before)


def case_of(question: Question, exclude: tuple[str, ...] = ()) -> Case:
    """Parse a question's text, and find its pronoun and candidates in the parse."""
    text = question.text
    blank = question.pronoun == "_"
    parse = parse_text(f"{text[: question.start]}X{text[question.end :]}" if blank else text)
    parse.text = text
    _repair(parse, question)
    pronoun = describe_span(parse, question.start, question.end)
    if pronoun is None:
        raise InputError(f"the pronoun [{question.start}, {question.end}] holds no word of prose")
    return Case(question, parse, pronoun, [_mention(parse, span) for span in question.candidates], exclude)


def case_among(parse: Parse, pronoun: Mention, candidates: list[Mention], named: list[Mention]) -> Case:
    """The case of a pronoun in a document.

    `named` has the words for each candidate, which may be a pronoun.
    """
    spans = tuple(named_span(parse, mention) for mention in named)
    question = Question(parse.text, parse.starts[pronoun.head], parse.ends[pronoun.head], spans)
    return Case(question, parse, pronoun, [*candidates])
