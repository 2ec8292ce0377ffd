"""Read documents labelled in JSON Lines: `text` and `clusters`, as `resolve --format json` writes them."""

import re
from bisect import bisect_right
from dataclasses import replace

from indexing.errors import InputError
from resolver.evaluation.documents import Document, as_one_file, cut_text, distinct
from resolver.evaluation.record_labels import RecordLabels, listed, speakers_of
from resolver.output.spans import checked_speakers
from resolver.records import Record, located, read_records

_TOO_MANY_CUTS = 0.01
_SURROGATE = re.compile("[\ud800-\udfff]")  # spaCy cannot store one.


def _tokenise(text: str) -> tuple[set[int], set[int]]:
    """The offsets at which spaCy's tokens begin or end, and those at which its rules begin a sentence."""
    from resolver.syntax.pipeline import load

    language = load()
    doc = language.create_pipe("sentencizer")(language.tokenizer(_SURROGATE.sub("?", text)))
    edges = {offset for token in doc for offset in (token.idx, token.idx + len(token))}
    return edges, {token.idx for token in doc if token.is_sent_start}


def _document(record: Record) -> tuple[Document, list[str]]:
    """The document, and the complaints about the labels that were left out of it."""
    text, fields = record.text, record.fields
    if "clusters" not in fields:
        raise InputError('the record has no "clusters"')
    edges, openings = _tokenise(text)
    labels = RecordLabels(text, edges)
    for chain in listed(fields["clusters"], '"clusters"'):
        labels.add_chain(chain)
    for singleton in listed(fields.get("singletons"), '"singletons"'):
        labels.add_singleton(singleton)
    labels.add_pronouns(listed(fields.get("pronouns"), '"pronouns"'))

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
        speakers=tuple(checked_speakers(text, list(speakers_of(text, fields.get("speakers"))))),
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
