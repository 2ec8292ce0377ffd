"""The one class behind the command line, the Python API and the spaCy component."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from itertools import accumulate, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexing.errors import InputError
from resolver.home import default_index, starter_index
from resolver.methods import DECODINGS, METHODS
from resolver.output.options import REPLACE_CONFIDENCE, UNITS, Rewriting
from resolver.output.spans import checked_chunks, checked_mentions, checked_speakers, text_of_tokens
from resolver.results import Pronoun, Question, Resolution, Speakers, Text
from resolver.syntax.questions import Place, check_text, locate_pronoun, make_question

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from resolver.discourse.centers import Utterance
    from resolver.methods.base import Method
    from resolver.syntax.cases import Case
    from resolver.syntax.mentions import Mention
    from resolver.syntax.parse import Parse

type Chunks = Sequence[Sequence[int]]
# The parser, the lexicon and their caches are shared by every resolver of a process.
_LOCK = threading.RLock()


class Resolver:
    """Resolves pronouns. Models load on first use, and threads may share one resolver.

    An answer below `min_confidence` is an abstention, and a pronoun below `replace_confidence` stays as it
    is in the resolved text. `decoding` is for the `classifier` method, and `model` is a folder that
    `precedent train` wrote. Without `evidence`, no precedents are looked up to be quoted.

    `once_per` ("sentence", "paragraph" or "chunk") names an entity only where that unit has not named it yet.
    The `replace_` switches extend rewriting to direct quotations, to descriptions such as "the company", and
    to a speaker's "I" and "you".
    """

    def __init__(
        self,
        method: str = "hybrid",
        index: str | Path | None = None,
        *,
        min_confidence: float = 0.0,
        replace_confidence: float | None = None,
        reader: str = "large",
        decoding: str = "best-first",
        model: str | Path | None = None,
        evidence: bool = True,
        once_per: str | None = None,
        replace_in_quotations: bool = False,
        replace_descriptions: bool = False,
        replace_speakers: bool = False,
    ) -> None:
        self.replace_confidence = REPLACE_CONFIDENCE if replace_confidence is None else replace_confidence
        for name, value, allowed in (
            ("method", method, METHODS),
            ("reader", reader, ("large", "base")),
            ("decoding", decoding, DECODINGS),
            ("unit of once_per", UNITS[0] if once_per is None else once_per, UNITS),
        ):
            if value not in allowed:
                raise InputError(f"the {name} must be one of {', '.join(allowed)}, not {value!r}")
        if not (0 <= min_confidence <= 1 and 0 <= self.replace_confidence <= 1):
            raise InputError("a confidence must be between 0 and 1")
        self.method, self.min_confidence, self.evidence = method, min_confidence, evidence
        self.index_path = (Path(index).expanduser() if index else default_index()).absolute()
        self.model_path = Path(model).expanduser().absolute() if model else None
        self._reader, self._decoding = reader, decoding
        self._rewriting = Rewriting(
            self.replace_confidence, once_per, replace_in_quotations, replace_descriptions, replace_speakers
        )

    @property
    def settings(self) -> dict[str, Any]:
        """Every option, as JSON values: `Resolver(**settings)` gives the same answers."""
        return {
            "method": self.method,
            "index": str(self.index_path),
            "min_confidence": self.min_confidence,
            "replace_confidence": self.replace_confidence,
            "reader": self._reader,
            "decoding": self._decoding,
            "model": self.model_path and str(self.model_path),
            "evidence": self.evidence,
            "once_per": self._rewriting.once_per,
            "replace_in_quotations": self._rewriting.quotations,
            "replace_descriptions": self._rewriting.descriptions,
            "replace_speakers": self._rewriting.speakers,
        }

    def __reduce__(self) -> tuple[partial[Resolver], tuple[()]]:
        """Another process gets the settings, and loads its own models."""
        return partial(type(self), **self.settings), ()

    def __repr__(self) -> str:
        return f"Resolver(method={self.method!r}, index={str(self.index_path)!r})"

    @cached_property
    def _method(self) -> Method:
        from resolver.methods.base import Settings

        module, _, name = METHODS[self.method].partition(".")
        method: Method = getattr(import_module(f"resolver.methods.{module}"), name)(
            Settings(self.index_path, self._reader, self._decoding, self.model_path)
        )
        if (
            method.uses_index
            and self.index_path == starter_index().absolute()
            and not self.index_path.exists()
        ):
            raise InputError("there is no index yet: run `precedent setup`")
        _ = method.corpus  # A missing or damaged index is reported before any work is done.
        return method

    @property
    def uses_starter_index(self) -> bool:
        """Whether the method uses an index, and that is only the starter index."""
        return self._method.uses_index and self.index_path == starter_index().absolute()

    @property
    def fingerprint(self) -> str | None:
        """The fingerprint of the index and of its mined counts, if the method uses one."""
        return self._method.corpus.fingerprint if self._method.uses_index else None

    @property
    def _quotes(self) -> bool:
        return self.evidence and self._method.uses_index

    def _prepare_quotes(self, parse: Parse) -> None:
        if self._quotes:
            from resolver.output.quotes import prepare_quotes

            prepare_quotes(parse, self._method.corpus)

    def _resolve(
        self, parse: Parse, mentions: list[Mention] | None = None, chunks: Sequence[tuple[int, int]] = ()
    ) -> Resolution:
        from resolver.output.answers import resolution_of

        self._prepare_quotes(parse)
        discourse = self._method.read(parse, mentions)
        resolution = resolution_of(discourse, self.min_confidence, self._rewriting, chunks)
        if not self._quotes:
            return resolution
        from resolver.output.quotes import quote_document

        pronouns = quote_document(resolution.pronouns, discourse, self._method.corpus)
        return replace(resolution, pronouns=tuple(pronouns))

    def resolve(self, text: str, speakers: Speakers = (), chunks: Chunks = ()) -> Resolution:
        """Find and resolve every pronoun of a text.

        `speakers` are `(start, end, name)`. Each of `chunks`, `(start, end)`, comes back resolved by itself.
        """
        return self._resolve_text(text, speakers, chunks, partial(_parse, text))

    def _resolve_text(
        self, text: str, speakers: Speakers, chunks: Chunks, parse: Callable[[Speakers], Parse]
    ) -> Resolution:
        turns, places = checked_speakers(check_text(text), speakers), checked_chunks(text, chunks)
        with _LOCK:
            return self._resolve(parse(turns), chunks=places)

    def resolve_item(self, item: str | Text | Question) -> Resolution:
        """Resolve whatever `resolve_many` takes."""
        if isinstance(item, Question):
            return self._resolve_question(item)
        if isinstance(item, Text):
            return self.resolve(item.text, item.speakers, item.chunks)
        return self.resolve(item)

    def resolve_many(
        self,
        items: Iterable[str | Text | Question],
        *,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Resolution]:
        """Resolve texts and questions, and yield the results in order.

        A large list is shared among as many processes as the machine allows, and an iterator is read one item
        at a time, unless `workers` or the address of a Dask `scheduler` is given.
        """
        from resolver.batch import map_in_order

        if isinstance(items, str):
            raise InputError("resolve_many takes several texts; use resolve for one")
        return map_in_order(self, Resolver.resolve_item, items, workers=workers, scheduler=scheduler)

    def resolve_pronoun(
        self,
        text: str,
        pronoun: Place,
        candidates: Sequence[Place] | None = None,
        *,
        allow_none: bool = False,
    ) -> Pronoun:
        """Resolve one pronoun, given as offsets or as a word, among the candidates given or those found."""
        if candidates is not None:
            return next(self.answer_many([make_question(text, pronoun, candidates, allow_none)]))
        place = locate_pronoun(check_text(text), pronoun)
        return self.resolve(text).pronoun_at(*place)

    def answer_many(
        self, questions: Iterable[Question], *, exclude: Iterable[Sequence[str]] | None = None
    ) -> Iterator[Pronoun]:
        """Answer questions.

        `exclude` has, for each, the texts whose near copies must not serve as examples.
        """
        from resolver.syntax.cases import case_of

        for question, texts in zip(questions, repeat(()) if exclude is None else exclude, strict=False):
            with _LOCK:
                pronoun = self._answer(case_of(question, tuple(texts)))
            yield pronoun

    def _answer(self, case: Case) -> Pronoun:
        from resolver.output.answers import answer_to_question

        self._prepare_quotes(case.parse)
        pronoun = answer_to_question(case.question, self._method.answer(case), self.min_confidence)
        if not self._quotes:
            return pronoun
        from resolver.output.quotes import quote_answer

        return quote_answer(pronoun, case, self._method.corpus)

    def _resolve_question(self, question: Question) -> Resolution:
        from resolver.output.answers import resolution_of_question
        from resolver.syntax.cases import case_of

        with _LOCK:
            case = case_of(question)
            return resolution_of_question(case, self._answer(case), self._rewriting)

    def resolve_doc(self, doc: Doc, speakers: Speakers = (), chunks: Chunks = ()) -> Resolution:
        """Resolve a spaCy document from its own analysis, unless that took markup for words."""
        from resolver.syntax.parser import parse_doc

        if len(doc) and not is_analysed(doc):
            raise InputError("the document needs tags, lemmas and a parse; or give its text to `resolve`")
        return self._resolve_text(doc.text, speakers, chunks, partial(parse_doc, doc))

    def resolve_tokens(
        self,
        words: Sequence[str],
        spaces: Sequence[bool],
        sentence_starts: Sequence[int],
        mentions: Sequence[tuple[int, int]] | None = None,
        speakers: Speakers = (),
    ) -> Resolution:
        """Resolve tokenised text. `mentions` are `(first, end)` words; without them, it finds its own."""
        from resolver.syntax.mentions import describe_span
        from resolver.syntax.parser import parse_tokens

        text = text_of_tokens(words, spaces, sentence_starts)
        turns = checked_speakers(text, speakers)
        runs = None if mentions is None else checked_mentions(words, mentions)
        with _LOCK:
            parse = parse_tokens(words, spaces, sentence_starts, turns)
            if runs is None:
                return self._resolve(parse)
            # The parse leaves out words of white space, so its tokens are found by their offsets.
            offsets = [0, *accumulate(len(w) + bool(space) for w, space in zip(words, spaces, strict=True))]
            found = (describe_span(parse, offsets[first], offsets[end]) for first, end in runs)
            given = {(m.head, m.first, -m.end): m for m in found if m}
            return self._resolve(parse, [given[key] for key in sorted(given)])

    def query(self, text: str) -> str:
        """The paper's wildcard query for a text's hardest pronoun."""
        from resolver.examples.query import query_of

        with _LOCK:
            return str(query_of(_parse(text)))

    def centers(self, text: str) -> list[Utterance]:
        """Each sentence's centers and transition, with the pronouns resolved by this resolver's method."""
        from resolver.discourse.centers import utterances
        from resolver.output.phrases import Phraser

        with _LOCK:
            discourse = self._method.read(_parse(text))
            return list(utterances(discourse, Phraser(discourse).name))


def is_analysed(doc: Doc) -> bool:
    """Whether a spaCy document has what `Resolver.resolve_doc` reads."""
    return all(map(doc.has_annotation, ("TAG", "DEP", "LEMMA")))


def _parse(text: str, speakers: Speakers = ()) -> Parse:
    from resolver.syntax.parser import parse_text

    return parse_text(check_text(text), speakers)
