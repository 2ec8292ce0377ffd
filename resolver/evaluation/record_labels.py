"""The spans that a JSON record labels, checked against its text and each other."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from indexing.errors import InputError
from resolver.evaluation.documents import Speaker
from resolver.evaluation.judging import is_pronoun
from resolver.syntax.questions import is_inside_word
from resolver.text.layout import read_layout
from resolver.text.mapped import Mapped

type Characters = tuple[int, int]
"""Offsets in code points, end exclusive."""

KINDS = ("entity", "clause", "expletive", "none", "abstained")
_WORD = re.compile(r"\w+")


def listed(value: object, what: str) -> list[Any]:
    """A field that must be a list, if it is there."""
    if not isinstance(value, list | None):
        raise InputError(f"{what} must be a list, not {json.dumps(value):.60}")
    return value or []


def _shown(text: str, span: Characters) -> str:
    return f"{list(span)} ({text[slice(*span)]!r:.60})"


def _span(text: str, label: object, what: str) -> Characters:
    """The offsets of `[start, end]`, or of an object with `start` and `end`, less white space at the ends."""
    pair = [label.get("start"), label.get("end")] if isinstance(label, dict) else label
    if not (isinstance(pair, list) and len(pair) == 2 and all(type(offset) is int for offset in pair)):
        raise InputError(f"{what} must be two offsets [start, end], not {json.dumps(label):.60}")
    start, end = pair
    if start > end:
        raise InputError(f"{what} {pair} is reversed: it ends before it starts")
    if start < 0 or end > len(text):
        raise InputError(f"{what} {pair} is outside the text, which has {len(text):,} characters")
    words = text[start:end]
    if not words.strip():
        raise InputError(f"{what} {pair} is blank")
    if isinstance(label, dict) and label.get("text", words) != words:
        raise InputError(f"{what} {_shown(text, (start, end))} is said to be {label['text']!r:.60}")
    return start + len(words) - len(words.lstrip()), start + len(words.rstrip())


def speakers_of(text: str, labels: object) -> Iterator[Speaker]:
    """The checked spans of a record's `speakers`."""
    for label in listed(labels, '"speakers"'):
        row = [label.get(key) for key in ("start", "end", "name")] if isinstance(label, dict) else label
        if not (isinstance(row, list) and len(row) == 3 and isinstance(row[2], str)):
            raise InputError(f"a speaker must be [start, end, name], not {json.dumps(label):.60}")
        yield *_span(text, row[:2], "a speaker's span"), row[2]


class RecordLabels:
    """One record's chains and pronouns, checked against its text and each other."""

    def __init__(self, text: str, edges: Collection[int]) -> None:
        self.text, self._edges = text, edges
        self.cut: dict[Characters, str] = {}  # The complaint about each label that was left out.
        self.chains: list[list[Characters]] = []
        self.kinds: dict[Characters, str] = {}
        self.members: dict[Characters, list[Characters]] = {}
        self._chain_of: dict[Characters, list[Characters]] = {}
        self._named: set[int] = set()  # The chains that have a noun phrase, by identity.

    @cached_property
    def _prose(self) -> Mapped:
        return read_layout(self.text).prose

    def _is_whole(self, span: Characters, what: str) -> bool:
        """A cut is no fault where the tokeniser makes one too ("can|not"), or where markup meets a word."""
        if not any(edge not in self._edges and is_inside_word(self.text, edge) for edge in span):
            return True
        prose, (first, end) = self._prose.text, self._prose.span(*span)
        if first < end and not (is_inside_word(prose, first) or is_inside_word(prose, end)):
            return True
        self.cut.setdefault(span, f"{what} {_shown(self.text, span)} cuts a word")
        return False

    def add_chain(self, labels: object) -> None:
        """One entity's mentions."""
        chain: list[Characters] = []
        for label in listed(labels, "a cluster"):
            span = _span(self.text, label, "the mention")
            if self._chain_of.get(span, chain) is not chain:
                raise InputError(f"the mention {_shown(self.text, span)} is in two clusters")
            if span not in self._chain_of and self._is_whole(span, "the mention"):
                chain.append(span)
                self._chain_of[span] = chain
        self.chains.append(chain)

    def add_singleton(self, label: object) -> None:
        """One that has since been put into a cluster stays there."""
        if _span(self.text, label, "the singleton") not in self._chain_of:
            self.add_chain([label])

    def add_pronouns(self, labels: list[Any]) -> None:
        """A mention with a pronoun in it, such as "we all", is not taken for a noun phrase."""
        spans = [_span(self.text, label, "the pronoun") for label in labels]
        for span in sorted(self._chain_of.keys() - set(spans)) if spans else ():
            words = list(_WORD.finditer(self.text, *span))
            if not any(is_pronoun(word[0]) for word in words):
                self._named.add(id(self._chain_of[span]))
            elif all(is_pronoun(word[0]) or word[0].lower() in ("or", "s") for word in words):
                for word in words:  # "His or her" is one mention, and each of its words is listed.
                    self._chain_of.setdefault(word.span(), self._chain_of[span])
        for span, label in zip(spans, labels, strict=True):
            self._add_pronoun(span, label)

    def _add_pronoun(self, span: Characters, label: object) -> None:
        fields: Mapping[str, Any] = label if isinstance(label, dict) else {}
        antecedents = [
            _span(self.text, other, "the antecedent")
            for other in listed(fields.get("antecedents"), '"antecedents"')
        ]
        kind = fields.get("kind", "entity" if antecedents else "abstained")
        if kind not in KINDS:
            raise InputError(f'a pronoun\'s "kind" must be one of {", ".join(KINDS)}, not {kind!r:.60}')
        if fault := self._contradiction(span, kind, antecedents):
            raise InputError(
                f'the pronoun {_shown(self.text, span)} {fault}: make "pronouns" and "clusters" agree, '
                'or delete "pronouns"'
            )
        if self._is_whole(span, "the pronoun"):
            self.kinds[span] = kind
            if (
                kind == "entity"
                and antecedents[1:]
                and all(self._is_whole(part, "the antecedent") for part in antecedents)
            ):
                self.members[span] = antecedents

    def _contradiction(self, pronoun: Characters, kind: str, antecedents: list[Characters]) -> str | None:
        chain = self._chain_of.get(pronoun, [])
        if antecedents and kind not in ("entity", "clause"):
            return f'has antecedents, but its kind is "{kind}"'
        if kind == "expletive" and len(chain) > 1:
            return "is in a cluster, but is said to be expletive"
        if kind == "entity" and not antecedents:
            return 'has no antecedents, but its kind is "entity"'
        if kind == "none" and id(chain) in self._named:
            return "is in the cluster of a noun phrase, but is said to have no antecedent"
        if (
            kind != "entity"
            or len(antecedents) != 1
            or not self.cut.keys().isdisjoint([pronoun, *antecedents])
        ):
            return None  # A clause, or each part of a split antecedent, is not in the pronoun's cluster.
        start, end = antecedent = antecedents[0]
        if antecedent in self._chain_of:
            agrees = self._chain_of[antecedent] is chain
        else:
            agrees = any(span[0] < end and start < span[1] and span != pronoun for span in chain)
        return None if agrees else f"is not in the cluster of its antecedent {_shown(self.text, antecedent)}"
