"""The spaCy component: `nlp.add_pipe("precedent")`.

spaCy imports this module for every pipeline that it makes, so no model is loaded and no extension is
registered until the component is used.
"""

from collections.abc import Iterable
from itertools import count, takewhile
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from resolver import results
from resolver.api import Resolver, is_analysed

SPANS_PREFIX = "coref_clusters"
_STORED = ("coref_pronouns", "resolved_text", "coref_edits", "coref_names", "coref_mentions")
# Where spaCy keeps the value of an extension that has no getter.
_OTHERS_CLUSTERS: Any = ("._.", "coref_clusters", None, None)


def _keys(doc: Doc) -> list[str]:
    return list(takewhile(lambda key: key in doc.spans, (f"{SPANS_PREFIX}_{number}" for number in count(1))))


def _chains(doc: Doc) -> list[list[tuple[int, int]]]:
    return [[(span.start_char, span.end_char) for span in doc.spans[key]] for key in _keys(doc)]


def _clusters(doc: Doc) -> Any:
    """What another component, such as fastcoref's, has assigned, or else this one's chains."""
    return doc.user_data[_OTHERS_CLUSTERS] if _OTHERS_CLUSTERS in doc.user_data else _chains(doc)


def _spans(doc: Doc, places: Iterable[Any]) -> list[Span]:
    """The tokens at some `(start, end, ...)` offsets."""
    found = (doc.char_span(start, end, alignment_mode="expand") for start, end, *_ in places)
    return [span for span in found if span is not None]


def _key(words: Token | Span) -> str:
    return f"{words.i}:{words.i + 1}" if isinstance(words, Token) else f"{words.start}:{words.end}"


def _head(span: Span) -> Token:
    return span.root if span[0].dep else span[-1]


def _entry(words: Token | Span) -> dict[str, Any]:
    """What is known of the mention that a span is, or that a token or a span's head is the head of."""
    known = words.doc._.coref_mentions or {}
    head = _head(words) if isinstance(words, Span) and len(words) else words
    return known.get(_key(words)) or known.get(_key(head)) or {}


def _antecedents(words: Token | Span) -> list[Span]:
    return _spans(words.doc, _entry(words).get("antecedents", ()))


def _name(words: Token | Span) -> str | None:
    return _entry(words).get("name")


def _mentions(doc: Doc, resolution: results.Resolution) -> dict[str, dict[str, Any]]:
    """Each mention's entity name and antecedents, under the key of its tokens and that of its head."""
    table: dict[str, dict[str, Any]] = {}
    pronouns = {(pronoun.start, pronoun.end) for pronoun in resolution.pronouns}
    heads = {}
    for cluster, name in zip(resolution.clusters, resolution.names, strict=True):
        earlier: list[Any] = []
        for mention in cluster:
            for span in _spans(doc, [mention]):
                heads[_key(_head(span))] = table[_key(span)] = {"name": name, "antecedents": earlier}
            if not earlier and (mention.start, mention.end) not in pronouns:
                earlier = [mention.offsets()]
    for pronoun in resolution.pronouns:
        for span in _spans(doc, [(pronoun.start, pronoun.end)]):
            antecedents = [antecedent.offsets() for antecedent in pronoun.antecedents]
            table[_key(span)] = {**table.get(_key(span), {}), "antecedents": antecedents}
    return heads | table


def _register_extensions() -> None:
    """An extension that another package has registered is left as it is."""
    wanted: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "coref_clusters", {"getter": _clusters}),
        *((Doc, name, {"default": None}) for name in _STORED),
        *((owner, "coref_antecedents", {"getter": _antecedents}) for owner in (Token, Span)),
        *((owner, "coref_name", {"getter": _name}) for owner in (Token, Span)),
    ]
    for owner, name, definition in wanted:
        if not owner.has_extension(name):
            owner.set_extension(name, **definition)


class PrecedentComponent:
    """Resolves a `Doc` from its parse, or from its text if it has none. `settings` are `Resolver`'s."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.resolver = Resolver(**settings)
        _register_extensions()

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """Another process loads its own models."""
        return PrecedentComponent, (self.settings,)

    def __call__(self, doc: Doc, resolve_text: bool = True, batch_size: int | None = None) -> Doc:
        """The other arguments change nothing. `resolve_text` is fastcoref's, and `nlp.pipe` leaves a
        `batch_size` in the caller's `component_cfg`.
        """
        resolution = self.resolver.resolve_doc(doc) if is_analysed(doc) else self.resolver.resolve(doc.text)
        self.set_annotations(doc, resolution)
        return doc

    def set_annotations(self, doc: Doc, resolution: results.Resolution) -> None:
        """Write a resolution to its `Doc`, as plain values that can be saved and sent between processes."""
        for key in _keys(doc):
            del doc.spans[key]
        for number, cluster in enumerate(resolution.clusters, 1):
            doc.spans[f"{SPANS_PREFIX}_{number}"] = _spans(doc, cluster)
        # Where fastcoref has registered the extension, it holds a value. That of fastcoref itself stays.
        is_stored = Doc.get_extension("coref_clusters")[2] is None
        if is_stored and (not doc._.coref_clusters or doc._.coref_pronouns is not None):
            doc._.coref_clusters = _chains(doc)
        doc._.coref_pronouns = [pronoun.to_json() for pronoun in resolution.pronouns]
        doc._.coref_edits = [edit._asdict() for edit in resolution.edits]
        doc._.coref_names = list(resolution.names)
        doc._.coref_mentions = _mentions(doc, resolution)
        doc._.resolved_text = resolution.resolved


@Language.factory(
    "precedent",
    default_config={
        "method": "hybrid",
        "index": None,
        "reader": "large",
        "min_confidence": 0.0,
        "replace_confidence": None,
        "decoding": "best-first",
        "model": None,
        "evidence": True,
        "once_per": None,
        "replace_in_quotations": False,
        "replace_descriptions": False,
        "replace_speakers": False,
    },
    assigns=["doc.spans", "doc._.coref_clusters", *(f"doc._.{name}" for name in _STORED)],
)
def make_component(
    nlp: Language,
    name: str,
    *,
    method: str,
    index: str | None,
    reader: str,
    min_confidence: float,
    replace_confidence: float | None,
    decoding: str,
    model: str | None,
    evidence: bool,
    once_per: str | None,
    replace_in_quotations: bool,
    replace_descriptions: bool,
    replace_speakers: bool,
) -> PrecedentComponent:
    """The factory that the `spacy_factories` entry point names."""
    return PrecedentComponent({key: value for key, value in locals().items() if key not in ("nlp", "name")})
