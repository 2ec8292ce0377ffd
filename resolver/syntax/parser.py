"""Parse a text of any length, its given tokens, or a caller's spaCy document."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from typing import TYPE_CHECKING

from resolver.results import Speakers
from resolver.syntax import repairs
from resolver.syntax.parse import Parse
from resolver.syntax.pipeline import LOCK, annotate, entity_types, limit_vocabulary, load
from resolver.syntax.turns import given_turns, labelled_turns, merge_speakers, speaker_labels
from resolver.text.layout import Layout, read_layout
from resolver.text.normalise import plain

if TYPE_CHECKING:
    from spacy.tokens import Doc

PIECE_CHARACTERS = 6_000
BATCH_SENTENCES = 64
BATCH_TOKENS = 4_000
REPARSE_TOKENS = 60
_SENTENCE_END = re.compile(r".*(?<![A-Z]\w)(?<![A-Z]\w\w)(?<!\b\w)[.!?]\"? (?=\"?[A-Z])|.* ")
_NAME_TYPES = frozenset("PERSON NORP FAC ORG GPE LOC PRODUCT EVENT WORK_OF_ART LAW LANGUAGE DATE".split())


def _pieces(prose: str, cuts: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Cut at `cuts`, and cut long pieces at a sentence's end, so that the parser's memory stays flat."""
    for start, end in pairwise(sorted({0, *cuts, len(prose)})):
        while start < end:
            stop = end
            if end - start > PIECE_CHARACTERS:
                cut = _SENTENCE_END.match(prose, start, start + PIECE_CHARACTERS)
                stop = cut.end() if cut else start + PIECE_CHARACTERS
            yield start, prose[start:stop]
            start = stop


def _annotate_pieces(pieces: Iterable[tuple[int, Doc]], entities: bool = True) -> Iterator[tuple[int, Doc]]:
    batch: dict[int, Doc] = {}
    tokens = 0
    for offset, doc in pieces:
        batch[offset] = doc
        tokens += len(doc)
        if tokens > BATCH_TOKENS:
            yield from zip(batch, annotate(list(batch.values()), entities), strict=True)
            batch, tokens = {}, 0
    if batch:
        yield from zip(batch, annotate(list(batch.values()), entities), strict=True)


def _parse_words(
    words: Sequence[str], spaces: Sequence[bool], sentence_starts: Sequence[int], entities: bool
) -> Parse:
    with LOCK:
        limit_vocabulary()
        vocab = load().vocab
        from spacy.tokens import Doc

        pieces, texts = [], []
        offset = 0
        for first, end in pairwise(sorted({0, *sentence_starts, len(words)})):
            starts: list[bool | int | None] = [token == first for token in range(first, end)]
            doc = Doc(vocab, words=list(words[first:end]), spaces=list(spaces[first:end]), sent_starts=starts)
            pieces.append((offset, doc))
            texts.append(doc.text)
            offset += len(texts[-1])
        return Parse.of_docs("".join(texts), _annotate_pieces(pieces, entities))


def _parse_sentence(words: list[str], entities: bool = False) -> Parse:
    return _parse_words(words, [True] * len(words), [0], entities)


def reparse(parse: Parse, nouns: list[int], is_better: Callable[[], bool]) -> None:
    """Parse a sentence again with unmistakable nouns in place of these. Keep the result if it is better."""
    sentence = parse.sentence(nouns[0])
    if len(sentence) > REPARSE_TOKENS:
        return
    words = parse.words[sentence.start : sentence.stop]
    for token in nouns:
        if token in sentence:
            bare = parse.left_edge(token) == token or parse.tags[token] == "NNP"
            plural = parse.tags[token].endswith("S")
            words[token - sentence.start] = "people" if plural else "Mary" if bare else "woman"
    other = _parse_sentence(words)
    for token in set(nouns).intersection(sentence):
        place = token - sentence.start
        other.lemmas[place] = parse.lemmas[token]
        other.tags[place] = parse.tags[token] if parse.tags[token][:2] == "NN" else "NN"
    before = parse.swap_analysis(sentence, other)
    if not is_better():
        parse.swap_analysis(sentence, before)


def _add_layout(parse: Parse, layout: Layout) -> None:
    """Give a parse, whose offsets are those of the text as given, the text's structure."""
    firsts = {*parse.blocks, *(bisect_left(parse.starts, start) for start in layout.blocks)}
    parse.blocks = sorted(firsts - {len(parse)})
    parse.headings = [tokens for span in layout.headings if (tokens := parse.tokens_at(*span))]
    parse.block_quotes = [tokens for span in layout.quotes if (tokens := parse.tokens_at(*span))]
    parse.markup = layout.markup
    for span in layout.objects:
        for token in parse.tokens_at(*span)[:1]:
            repairs.name_object(parse, token)


def _finish(parse: Parse, speakers: Speakers) -> Parse:
    if speakers:
        parse.turns = given_turns(parse, speakers)
    parse.blocks = sorted({*parse.blocks, *(turn.first for turn in parse.turns)})
    repairs.mark_pronouns(parse)
    repairs.name_parties(parse)
    return parse


def _parse_layout(text: str, layout: Layout, speakers: Speakers) -> Parse:
    prose, labels = layout.prose, speaker_labels(layout)
    # A label is parsed by itself, so that it cannot spoil the parse of what is said.
    cuts = [*layout.blocks, *(label.end for label in labels), *(span[0] for span in merge_speakers(speakers))]
    pieces = _pieces(prose.text, prose.offsets(cuts))
    with LOCK:
        limit_vocabulary()
        docs = ((offset, load().make_doc(piece)) for offset, piece in pieces)
        parse = Parse.of_docs(text, _annotate_pieces(docs))
    for sentence in repairs.shouted_sentences(parse):
        if len(sentence) <= REPARSE_TOKENS:
            other = _parse_sentence(repairs.in_usual_case(parse, sentence), entities=True)
            parse.swap_analysis(sentence, other)
            parse.entity_types[sentence.start : sentence.stop] = other.entity_types
    for token in range(len(parse)):
        if repairs.is_lost_name(parse, token):
            parse.tags[token], parse.lemmas[token] = "NNP", parse.lower[token]
            reparse(parse, [token], partial(repairs.is_subject, parse, token))
        elif token and repairs.is_lost_verb(parse, token):
            reparse(parse, [token - 1], partial(repairs.has_subject, parse, token))
    parse.starts = prose.starts[parse.starts].tolist()
    parse.ends = prose.ends[[end - 1 for end in parse.ends]].tolist()
    _add_layout(parse, layout)
    parse.turns = labelled_turns(parse, labels)
    return _finish(parse, speakers)


def parse_text(text: str, speakers: Speakers = ()) -> Parse:
    """Parse the prose of a text. Nothing else shares its batches, so nothing else can change its parse.

    `speakers` are (start, end, name) spans. Without them, the text's own labels say who speaks.
    """
    return _parse_layout(text, read_layout(text), speakers)


def parse_tokens(
    words: Sequence[str], spaces: Sequence[bool], sentence_starts: Sequence[int], speakers: Speakers = ()
) -> Parse:
    """Parse text that is already cut into tokens and sentences. All of it is prose."""
    return _finish(_parse_words(words, spaces, sentence_starts, entities=True), speakers)


def _add_entity_types(parse: Parse) -> None:
    """Find the named entities if most names have no known type: a name's type decides what it agrees with."""
    names = [kind for kind, tag in zip(parse.entity_types, parse.tags, strict=True) if tag.startswith("NNP")]
    if any(parse.entity_types) and 2 * sum(kind in _NAME_TYPES for kind in names) > len(names):
        return
    spaces, opens = [*parse.spaced[1:], False], {sentence.start for sentence in parse.sentences}
    edges = [next(group).start for _, group in groupby(parse.sentences, lambda s: s.start // BATCH_TOKENS)]
    for first, end in pairwise([*edges, len(parse)]):
        found = entity_types(
            parse.words[first:end], spaces[first:end], [t in opens for t in range(first, end)]
        )
        for token, kind in enumerate(found, first):
            if parse.entity_types[token] not in _NAME_TYPES:
                parse.entity_types[token] = kind


def parse_doc(doc: Doc, speakers: Speakers = ()) -> Parse:
    """The parse of a spaCy document that has tags, lemmas and dependencies.

    Its own analysis is kept if it read only prose and no sentence runs into the next block. Otherwise it has
    taken markup or labels for words, and the text is parsed anew.
    """
    text = doc.text
    layout = read_layout(text)
    if not (layout.markup or layout.needs_retyping or speaker_labels(layout)):
        parse = Parse.of_docs(text, [(0, doc)])
        _add_layout(parse, layout)
        if all(parse.sentence(first).start == first for first in parse.blocks):
            _add_entity_types(parse)
            return _finish(parse, speakers)
    return _parse_layout(text, layout, speakers)


def parse_sentences(sentences: Iterable[str]) -> Iterator[Parse]:
    """Parse corpus sentences in batches, without layout or named entities.

    Offsets refer to the normalised sentences.
    """
    texts = map(plain, sentences)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        with LOCK:
            limit_vocabulary(for_corpus=True)
            docs = annotate([load().make_doc(text) for text in batch], entities=False)
        yield from (Parse.of_docs(text, [(0, doc)]) for text, doc in zip(batch, docs, strict=True))
