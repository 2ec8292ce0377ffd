"""Run spaCy: load its model, and parse text of any length."""

import re
import sys
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from indexing.errors import PrecedentError
from resolver.home import home
from resolver.syntax.cleaning import Cleaned, clean
from resolver.syntax.lexicon import look_up
from resolver.syntax.parse import Parse, Turn

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
PIECE_CHARACTERS = 6_000
BATCH_SENTENCES = 64
REPARSE_TOKENS = 60
_SENTENCE_END = re.compile(r".*(?<![A-Z]\w)(?<![A-Z]\w\w)(?<!\b\w)[.!?]\"? (?=\"?[A-Z])|.* ")
_SHORT_STEM = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy]")
_LABEL = re.compile(r"^((?:[A-Z][\w.'-]* ){0,2}[A-Z][\w'-]*): ", re.MULTILINE)
_LOCK = threading.RLock()


def _import_spacy() -> Any:
    """Import spaCy without torch, which it would load for nothing unless a transformer plug-in is
    installed.
    """
    plugins = ("spacy_transformers", "spacy_curated_transformers", "spacy_experimental")
    hide = "torch" not in sys.modules and "thinc" not in sys.modules and not any(map(find_spec, plugins))
    if hide:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import spacy
    finally:
        if hide:
            del sys.modules["torch"]
    return spacy


def folder() -> Path:
    """Where `setup` puts a model that it is given."""
    return home() / "spacy-model"


def installed() -> bool:
    """Whether the model is there, as a package or as a folder that `setup` filled."""
    return bool(find_spec(MODEL)) or folder().exists()


@cache
def load() -> "Language":
    """The model, from its installed package or from the folder that `setup` filled."""
    if not installed():
        raise PrecedentError(f"spaCy's model {MODEL} is not installed: run `precedent setup`")
    nlp: Language = _import_spacy().load(MODEL if find_spec(MODEL) else folder(), exclude=["senter"])
    from thinc.api import NumpyOps

    # NumPy's matrix product is about twice as fast as the portable one that spaCy bundles.
    ops = NumpyOps(use_blis=False)
    for name in ("tok2vec", "parser", "ner"):
        for layer in nlp.get_pipe(name).model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
    return nlp


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep matrix products on one thread: they are small, and their rounding must not depend on the cores."""
    with _LOCK, _blas().limit(limits=1):
        yield


@lru_cache(maxsize=300_000)
def _lemma(word: int, tag: int) -> int:
    """spaCy's rules give a lemma from the word and its tag alone, but slowly: ask once for each pair."""
    from spacy.tokens import Doc

    nlp = load()
    doc = Doc(nlp.vocab, words=[nlp.vocab.strings[word]], tags=[nlp.vocab.strings[tag]])
    token = nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(doc))[0]
    # The rules take "hated" for a form of "hat", which would have doubled its consonant.
    if _SHORT_STEM.fullmatch(token.lemma_) and token.lower_ in (f"{token.lemma_}ed", f"{token.lemma_}ing"):
        return nlp.vocab.strings.add(f"{token.lemma_}e")
    return token.lemma


def _annotate(docs: list["Doc"], entities: bool) -> list["Doc"]:
    nlp = load()
    with one_thread():
        for name in ("tok2vec", "tagger", "parser", "ner") if entities else ("tok2vec", "tagger", "parser"):
            component: Any = nlp.get_pipe(name)
            component.set_annotations(docs, component.predict(docs))
        for doc in docs:
            lemmas = [_lemma(word, tag) for word, tag in doc.to_array(["ORTH", "TAG"]).tolist()]
            column: Any = np.array(lemmas, dtype=np.uint64)
            doc.from_array(["LEMMA"], column)
    return docs


def _pieces(cleaned: Cleaned) -> Iterator[tuple[int, str]]:
    """Cut at blocks, and cut long blocks at a sentence's end, so that the parser's memory stays flat."""
    for start, end in zip([0, *cleaned.breaks], [*cleaned.breaks, len(cleaned.text)], strict=True):
        while start < end:
            stop = end
            if end - start > PIECE_CHARACTERS:
                cut = _SENTENCE_END.match(cleaned.text, start, start + PIECE_CHARACTERS)
                stop = cut.end() if cut else start + PIECE_CHARACTERS
            yield start, cleaned.text[start:stop]
            start = stop


def _annotate_pieces(
    pieces: Iterable[tuple[int, "Doc"]], entities: bool = True
) -> Iterator[tuple[int, "Doc"]]:
    batch: dict[int, Doc] = {}
    tokens = 0
    for offset, doc in pieces:
        batch[offset] = doc
        tokens += len(doc)
        if tokens > 4_000:
            yield from zip(batch, _annotate(list(batch.values()), entities), strict=True)
            batch, tokens = {}, 0
    if batch:
        yield from zip(batch, _annotate(list(batch.values()), entities), strict=True)


def _is_lost_verb(parse: Parse, token: int) -> bool:
    """Whether a present verb seems to have been read as part of a noun: "Paper beats rock", "Pat cooks,
    and".
    """
    tag, dep = parse.tags[token], parse.deps[token]
    if tag not in ("VBZ", "NNS") or not parse.tags[token - 1].startswith("NN"):
        return False
    if tag == "VBZ":
        return dep in ("compound", "nmod")
    opens = parse.sentence(token).start == token - 1 and parse.deps[token - 1] == "compound"
    return opens and dep not in ("nsubj", "nsubjpass") and look_up(parse.lemmas[token], "v").common


def _has_subject(parse: Parse, verb: int) -> bool:
    return parse.child(verb, "nsubj") is not None


def reparse(parse: Parse, nouns: list[int], is_better: Callable[[], bool]) -> None:
    """Parse a sentence again with unmistakable nouns in place of these, and keep the result if it is
    better.
    """
    sentence = parse.sentence(nouns[0])
    if len(sentence) > REPARSE_TOKENS:
        return
    words = parse.words[sentence.start : sentence.stop]
    for token in nouns:
        if token in sentence:
            bare = parse.left_edge(token) == token or parse.tags[token] == "NNP"
            plural = parse.tags[token].endswith("S")
            words[token - sentence.start] = "people" if plural else "Mary" if bare else "woman"
    other = parse_tokens(words, [True] * len(words), [0], entities=False)
    for token in set(nouns).intersection(sentence):
        place = token - sentence.start
        other.lemmas[place] = parse.lemmas[token]
        other.tags[place] = parse.tags[token] if parse.tags[token][:2] == "NN" else "NN"
    before = parse.swap_analysis(sentence, other)
    if not is_better():
        parse.swap_analysis(sentence, before)


def _add_turns(parse: Parse, speakers: Sequence[tuple[int, int, str]], labelled: bool = False) -> None:
    for start, end, name in sorted(speakers):
        if tokens := parse.tokens_at(start, end):
            label = parse.tokens_at(start, start + len(name))[-1] if labelled else -1
            if parse.turns and not labelled and parse.turns[-1][1:3] == (tokens.start, name):
                tokens = range(parse.turns.pop().first, tokens.stop)
            parse.turns.append(Turn(tokens.start, tokens.stop, name, label))
    parse.blocks = sorted({*parse.blocks, *(turn.first for turn in parse.turns)})


def parse_text(text: str, speakers: Sequence[tuple[int, int, str]] = ()) -> Parse:
    """Parse one text. Nothing else shares its batches, so nothing else can change its parse."""
    cleaned = clean(text)
    labels = [] if speakers else list(_LABEL.finditer(text))
    labels = labels if len({label[1] for label in labels}) > 1 else []
    blocks = list(cleaned.breaks)
    cuts = np.searchsorted(cleaned.starts, [edge for label in labels for edge in label.span()]).tolist()
    cleaned.breaks[:] = sorted({*blocks, *cuts})
    with _LOCK:
        docs = ((offset, load().make_doc(piece)) for offset, piece in _pieces(cleaned))
        parse = Parse.of_docs(text, _annotate_pieces(docs))
    for token in range(1, len(parse)):
        if _is_lost_verb(parse, token):
            reparse(parse, [token - 1], partial(_has_subject, parse, token))
    parse.blocks = sorted({*parse.blocks, *(bisect_left(parse.starts, start) for start in blocks)})
    parse.starts = cleaned.starts[parse.starts].tolist()
    parse.ends = cleaned.ends[[end - 1 for end in parse.ends]].tolist()
    ends = [label.start() for label in labels[1:]] + [len(text)]
    turns = [(label.start(), end, label[1]) for label, end in zip(labels, ends, strict=False)]
    _add_turns(parse, speakers or turns, bool(labels))
    return parse


def parse_tokens(
    words: Sequence[str],
    spaces: Sequence[bool],
    sentence_starts: Sequence[int],
    entities: bool = True,
    speakers: Sequence[tuple[int, int, str]] = (),
) -> Parse:
    """Parse text that is already cut into tokens and sentences."""
    nlp = load()
    from spacy.tokens import Doc

    pieces = []
    offset = 0
    edges = sorted({0, *sentence_starts, len(words)})
    for first, end in pairwise(edges):
        starts: list[bool | int | None] = [token == first for token in range(first, end)]
        doc = Doc(nlp.vocab, words=list(words[first:end]), spaces=list(spaces[first:end]), sent_starts=starts)
        pieces.append((offset, doc))
        offset += len(doc.text)
    parse = Parse.of_docs("".join(doc.text for _, doc in pieces), _annotate_pieces(pieces, entities))
    _add_turns(parse, speakers)
    return parse


def parse_sentences(sentences: Iterable[str]) -> Iterator[Parse]:
    """Parse corpus sentences in batches, without named entities. Offsets refer to the cleaned sentences."""
    texts = (clean(sentence).text for sentence in sentences)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        with _LOCK:
            docs = _annotate([load().make_doc(text) for text in batch], entities=False)
        yield from (Parse.of_docs(text, [(0, doc)]) for text, doc in zip(batch, docs, strict=True))
