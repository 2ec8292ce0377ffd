"""Load spaCy's model, and run its components."""

import gc
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexing.errors import PrecedentError
from resolver.home import home, require_intact

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
LOCK = threading.RLock()
# A corpus brings new words so fast that the lower limit would slow its parsing.
MOST_WORDS, MOST_CORPUS_WORDS = 30_000, 200_000
_SHORT_STEM = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy]")
_UNINFLECTED = frozenset({"CD", "JJ", "NN", "NNP", "NNPS", "VB"})
_without_torch = threading.Event()


def keep_torch_from_spacy() -> None:
    """Save the seconds that spaCy spends importing torch, if it is imported here later.

    spaCy then cannot run torch models in this process, so only a program that owns its process may call this.
    """
    _without_torch.set()


def _import_spacy() -> Any:
    plugins = ("spacy_transformers", "spacy_curated_transformers", "spacy_experimental")
    hide = _without_torch.is_set() and "torch" not in sys.modules and not any(map(find_spec, plugins))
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
def load() -> Language:
    """The model, from its installed package or from the folder that `setup` filled."""
    if not installed():
        raise PrecedentError(f"spaCy's model {MODEL} is not installed: run `precedent setup`")
    nlp: Language = _import_spacy().load(
        MODEL if find_spec(MODEL) else require_intact(folder()), exclude=["senter"]
    )
    from thinc.api import NumpyOps

    # NumPy's matrix product is about twice as fast as the portable one that spaCy bundles.
    ops = NumpyOps(use_blis=False)
    for name in ("tok2vec", "parser", "ner"):
        for layer in nlp.get_pipe(name).model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
    # The lemmatizer searches these lists once for every rule that fits a word.
    known = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    for part_of_speech in list(known):
        known[part_of_speech] = frozenset(known[part_of_speech])
    return nlp


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep matrix products on one thread: they are small, and their rounding must not depend on the cores."""
    with LOCK, _blas().limit(limits=1):
        yield


@cache
def _words_with_rules() -> frozenset[str]:
    """The words that the attribute ruler names. Those that it finds by a pattern all have an apostrophe."""
    rules = load().get_pipe("attribute_ruler").patterns  # type: ignore[attr-defined]
    named = [token.get("LOWER", "") for rule in rules for pattern in rule["patterns"] for token in pattern]
    return frozenset(
        word for name in named for word in ([name] if isinstance(name, str) else name.get("IN", ()))
    )


@lru_cache(maxsize=300_000)
def _lemma(word: int, tag: int) -> int:
    """spaCy's rules give a lemma from the word and its tag alone, but slowly: ask once for each pair.

    The lemma's case is not defined.
    """
    from spacy.tokens import Doc

    nlp = load()
    strings = nlp.vocab.strings
    lower = strings[word].lower()
    if strings[tag] in _UNINFLECTED and "'" not in lower and lower not in _words_with_rules():
        return word
    doc = Doc(nlp.vocab, words=[strings[word]], tags=[strings[tag]])
    token = nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(doc))[0]
    # The rules take "hated" for a form of "hat", which would have doubled its consonant.
    if _SHORT_STEM.fullmatch(token.lemma_) and token.lower_ in (f"{token.lemma_}ed", f"{token.lemma_}ing"):
        return strings.add(f"{token.lemma_}e")
    return token.lemma


def limit_vocabulary(for_corpus: bool = False) -> None:
    """spaCy keeps every word that it has met, at about a kilobyte each. Past a limit, start afresh.

    Call this between texts, with `LOCK` held. It changes no parse.
    """
    if len(load().vocab) > (MOST_CORPUS_WORDS if for_corpus else MOST_WORDS):
        load.cache_clear()
        _lemma.cache_clear()
        gc.collect()  # The old model goes before the new one comes.


def annotate(docs: list[Doc], entities: bool) -> list[Doc]:
    """Tag and parse documents, and find their named entities if asked."""
    import numpy as np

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


def entity_types(words: list[str], spaces: list[bool], sentence_starts: list[Any]) -> list[str]:
    """The type of named entity that each word is part of, or ""."""
    nlp = load()
    from spacy.tokens import Doc

    with one_thread():
        doc = nlp.get_pipe("ner")(Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=sentence_starts))
    return [token.ent_type_ for token in doc]
