"""Read documents labelled in JSON Lines: `text` and `clusters`, as `resolve --format json` writes them."""

import json
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from indexing.errors import InputError
from resolver.evaluation.documents import Document, Speaker, as_one_file, cut_text, distinct
from resolver.evaluation.judging import is_pronoun
from resolver.records import Record, located, read_records

Characters = tuple[int, int]
"""Offsets in code points, end exclusive."""

KINDS = ("entity", "clause", "expletive", "none", "abstained")
_TOO_MANY_CUTS = 0.01


def _listed(value: object, what: str) -> list[Any]:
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


def _speakers(text: str, labels: object) -> Iterator[Speaker]:
    for label in _listed(labels, '"speakers"'):
        row = [label.get(key) for key in ("start", "end", "name")] if isinstance(label, dict) else label
        if not (isinstance(row, list) and len(row) == 3 and isinstance(row[2], str)):
            raise InputError(f"a speaker must be [start, end, name], not {json.dumps(label):.60}")
        yield *_span(text, row[:2], "a speaker's span"), row[2]


class _Labels:
    """One record's chains and pronouns, checked against its text and each other."""

    def __init__(self, text: str, edges: Collection[int]) -> None:
        self.text, self._edges = text, edges
        self.cut: dict[Characters, str] = {}  # The complaint about each label that was left out.
        self.chains: list[list[Characters]] = []
        self.kinds: dict[Characters, str] = {}
        self.members: dict[Characters, list[Characters]] = {}
        self._chain_of: dict[Characters, list[Characters]] = {}
        self._named: set[int] = set()  # The chains that have a noun phrase, by identity.

    def _is_whole(self, span: Characters, what: str) -> bool:
        """A cut where the tokeniser makes one too, as in "can|not", is no fault."""
        for edge in span:
            if edge not in self._edges and re.fullmatch(r"[^\W_]{2}", self.text[edge - 1 : edge + 1]):
                self.cut.setdefault(span, f"{what} {_shown(self.text, span)} cuts a word")
                return False
        return True

    def add_chain(self, labels: object) -> None:
        chain: list[Characters] = []
        for label in _listed(labels, "a cluster"):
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
        for span in self._chain_of.keys() - set(spans) if spans else ():
            if not any(map(is_pronoun, re.findall(r"\w+", self.text[slice(*span)]))):
                self._named.add(id(self._chain_of[span]))
        for span, label in zip(spans, labels, strict=True):
            self._add_pronoun(span, label)

    def _add_pronoun(self, span: Characters, label: object) -> None:
        fields: Mapping[str, Any] = label if isinstance(label, dict) else {}
        antecedents = [
            _span(self.text, other, "the antecedent")
            for other in _listed(fields.get("antecedents"), '"antecedents"')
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
        if kind != "entity" or len(antecedents) != 1:
            return None  # A clause, or each part of a split antecedent, is not in the pronoun's cluster.
        start, end = antecedent = antecedents[0]
        if antecedent in self._chain_of:
            agrees = self._chain_of[antecedent] is chain
        else:
            agrees = any(span[0] < end and start < span[1] and span != pronoun for span in chain)
        return None if agrees else f"is not in the cluster of its antecedent {_shown(self.text, antecedent)}"


def _tokenise(text: str) -> tuple[set[int], set[int]]:
    """The offsets at which spaCy's tokens begin or end, and those at which its rules begin a sentence."""
    from resolver.syntax.pipeline import load

    language = load()
    doc = language.create_pipe("sentencizer")(language.tokenizer(text))
    edges = {offset for token in doc for offset in (token.idx, token.idx + len(token))}
    return edges, {token.idx for token in doc if token.is_sent_start}


def _document(record: Record) -> tuple[Document, list[str]]:
    """The document, and the complaints about the labels that were left out of it."""
    text, fields = record.text, record.fields
    if "clusters" not in fields:
        raise InputError('the record has no "clusters"')
    edges, openings = _tokenise(text)
    labels = _Labels(text, edges)
    for chain in _listed(fields["clusters"], '"clusters"'):
        labels.add_chain(chain)
    for singleton in _listed(fields.get("singletons"), '"singletons"'):
        labels.add_singleton(singleton)
    labels.add_pronouns(_listed(fields.get("pronouns"), '"pronouns"'))

    spans = [*labels.kinds, *(span for group in (*labels.chains, *labels.members.values()) for span in group)]
    document = cut_text(str(record.id), text, edges.union(*spans), openings)
    ends = document.offsets.ends
    tokens = {span: (bisect_right(ends, span[0]), bisect_right(ends, span[1])) for span in spans}
    inside = {token for first, end in tokens.values() for token in range(first + 1, end)}
    kinds = {tokens[span]: kind for span, kind in labels.kinds.items()}
    expletives = frozenset(first for (first, _), kind in kinds.items() if kind == "expletive")
    document = replace(
        document,
        sentence_starts=tuple(token for token in document.sentence_starts if token not in inside),
        clusters=distinct([tokens[span] for span in chain] for chain in labels.chains),
        expletives=expletives if kinds else None,
        speakers=tuple(sorted(_speakers(text, fields.get("speakers")))),
        kinds={pronoun: kind for pronoun, kind in kinds.items() if kind != "abstained"},
        abstained=frozenset(pronoun for pronoun, kind in kinds.items() if kind == "abstained"),
        members={
            tokens[span]: tuple(tokens[part] for part in parts) for span, parts in labels.members.items()
        },
        format="jsonl",
    )
    return document, [f"{record.where}: {complaint}" for complaint in labels.cut.values()]


def parse_labelled(text: str, name: str, text_field: str = "text") -> tuple[list[Document], list[str]]:
    """The documents, each with exactly its record's text and with a token boundary at each mention's ends.

    A rare label that cuts a word is a slip, and is left out with a complaint. More mean wrong offsets.
    """
    documents, complaints = [], []
    for record in read_records(text.split("\n"), name, text_field):
        with located(record.where):
            document, cut = _document(record)
        documents.append(document)
        complaints += cut
    labels = len(complaints) + sum(len(cluster) for document in documents for cluster in document.clusters)
    if complaints and len(complaints) >= _TOO_MANY_CUTS * labels:
        raise InputError(
            f"{complaints[0]} ({len(complaints):,} of {labels:,} labels do): "
            "offsets count code points from 0, and the end is exclusive"
        )
    return as_one_file(documents), complaints
