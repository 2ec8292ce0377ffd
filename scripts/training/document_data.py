"""The training documents, as the features and links of the mentions that our own parser finds in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from resolver.discourse.mention_features import Sheet
from resolver.discourse.pairs import Pairs, pairs_of
from resolver.discourse.ranker import word_vectors
from resolver.evaluation.benchmarks import Item
from resolver.evaluation.conll import read_documents
from resolver.evaluation.documents import Document
from resolver.examples.corpus import Corpus
from resolver.syntax.cases import case_of
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parser import parse_text
from scripts.training.corpus import SHARED
from resolver.training.questions_data import split

UNKNOWN = -1
DOCUMENTS = {"ontogum": "ontogum/{}.conllu.gz", "litbank": "litbank/{}.conll.gz"}


@dataclass
class Example:
    """One text. `right` marks the true pairs, and only mentions that are `taught` count towards the loss.

    `expletive` and `singleton` are 0, 1 or `UNKNOWN` for each mention.
    """

    source: str
    sheet: Sheet
    labels: list[list[str]]
    vectors: np.ndarray
    pairs: Pairs
    right: np.ndarray
    taught: np.ndarray
    expletive: np.ndarray
    singleton: np.ndarray


def documents(source: str, part: str) -> list[Document]:
    """The "train" or "dev" documents of a corpus."""
    return read_documents(SHARED / "benchmarks" / DOCUMENTS[source].format(part))


def _example(source: str, sheet: Sheet, corpus: Corpus, entities: np.ndarray, taught: np.ndarray) -> Example:
    pairs = Pairs(*map(np.concatenate, zip(*pairs_of(sheet, corpus), strict=True)))
    right = (entities[pairs.rows] == entities[pairs.columns]) & (entities[pairs.rows] != UNKNOWN)
    kept = taught[pairs.rows]
    labels = [sheet.labels(number) for number in range(len(sheet))]
    expletive, singleton = np.full((2, len(sheet)), UNKNOWN)
    pairs = Pairs(*(part[kept] for part in pairs))
    return Example(
        source, sheet, labels, word_vectors(sheet), pairs, right[kept], taught, expletive, singleton
    )


def gold_entities(document: Document, sheet: Sheet) -> np.ndarray:
    """For each mention, the entity of the gold mention with its head and the most alike edges, or
    `UNKNOWN`.
    """
    parse = sheet.parse
    by_head: dict[int, list[int]] = {}
    for number, mention in enumerate(sheet.mentions):
        by_head.setdefault(mention.head, []).append(number)
    entities, misfit = np.full(len(sheet), UNKNOWN), np.full(len(sheet), np.inf)
    for entity, cluster in enumerate(document.clusters):
        for tokens in (parse.tokens_at(*document.offsets.characters(gold)) for gold in cluster):
            found = by_head.get(parse.head_of(tokens), []) if tokens else []
            errors = [
                abs(sheet["first"][n] - tokens.start) + abs(sheet["end"][n] - tokens.stop) for n in found
            ]
            if found and min(errors) < misfit[number := found[errors.index(min(errors))]]:
                entities[number], misfit[number] = entity, min(errors)
    return entities


def _from_document(source: str, document: Document, corpus: Corpus) -> Example:
    parse = parse_text(document.text)
    sheet = Sheet(parse, mentions_in(parse))
    entities = gold_entities(document, sheet)
    annotated = entities != UNKNOWN
    # LitBank marks only some kinds of entity, so its silence about a mention says nothing of that mention's
    # links.
    example = _example(source, sheet, corpus, entities, annotated | (not document.marks_singletons))
    if document.marks_singletons:
        example.singleton = annotated.astype(int)
    if document.expletives is not None:
        starts = {document.offsets.characters((token, token + 1))[0] for token in document.expletives}
        for number, mention in enumerate(sheet.mentions):
            if mention.family == "it":
                example.expletive[number] = parse.starts[mention.head] in starts
    return example


def _from_item(source: str, item: Item, corpus: Corpus) -> Example | None:
    """Only the pronoun is taught. Its entity is the answer, with any other mention of that name."""
    case = case_of(item.question)
    parse, answer = case.parse, None if item.answer is None else case.candidates[item.answer]
    if answer is None or not case.pronoun.family:
        return None
    sheet = Sheet(parse, mentions_in(parse))
    taught = (sheet["head"] == case.pronoun.head) & (sheet["family"] > 0)
    words = set(parse.lower[answer.first : answer.end]) if answer.form == "name" else set()
    rivals = {parse.lower[m.head] for m in case.candidates if m and m is not answer}
    same = [m.head == answer.head or parse.lower[m.head] in words - rivals for m in sheet.mentions]
    example = _example(source, sheet, corpus, np.where(taught | same, 0, UNKNOWN), taught)
    # Other pronouns are not annotated, so they are neither right nor wrong.
    known = sheet["family"][example.pairs.columns] == 0
    example.pairs, example.right = Pairs(*(part[known] for part in example.pairs)), example.right[known]
    return example if example.right.any() else None


def examples() -> Iterator[Example]:
    """OntoGUM and LitBank train, and the parts of GAP development and DPR train that are not held out."""
    corpus = Corpus(None)
    for source in DOCUMENTS:
        yield from (_from_document(source, document, corpus) for document in documents(source, "train"))
    for source in ("gap", "dpr"):
        items = (item for group in split(source).train for item in group)
        yield from filter(None, (_from_item(source, item, corpus) for item in items))
