"""The spaCy component: `nlp.add_pipe("precedent")`.

spaCy imports this module for every pipeline that it makes, so no model is loaded and no extension is
registered until the component is used.
"""

from itertools import count, takewhile
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from resolver.api import Resolver
from resolver.results import Resolution

SPANS_PREFIX = "coref_clusters"


def _keys(doc: Doc) -> list[str]:
    return list(takewhile(lambda key: key in doc.spans, (f"{SPANS_PREFIX}_{number}" for number in count(1))))


def _clusters(doc: Doc) -> list[list[tuple[int, int]]]:
    return [[(span.start_char, span.end_char) for span in doc.spans[key]] for key in _keys(doc)]


class Precedent:
    """Resolves a `Doc` from its parse, or from its text if it has none. `settings` are `Resolver`'s."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.resolver = Resolver(**settings)
        Doc.set_extension("coref_clusters", getter=_clusters, force=True)
        Doc.set_extension("coref_pronouns", default=None, force=True)
        Doc.set_extension("resolved_text", default=None, force=True)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """Another process loads its own models."""
        return Precedent, (self.settings,)

    def __call__(self, doc: Doc) -> Doc:
        parsed = doc.has_annotation("DEP")
        self.set_annotations(
            doc, self.resolver.resolve_doc(doc) if parsed else self.resolver.resolve(doc.text)
        )
        return doc

    def set_annotations(self, doc: Doc, resolution: Resolution) -> None:
        """Write a resolution to its `Doc`, as plain values that can be saved and sent between processes."""
        for key in _keys(doc):
            del doc.spans[key]
        for number, cluster in enumerate(resolution.clusters, 1):
            places = filter(None, (mention.offsets() for mention in cluster))
            spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in places)
            doc.spans[f"{SPANS_PREFIX}_{number}"] = [span for span in spans if span is not None]
        doc._.coref_pronouns = [pronoun.to_json() for pronoun in resolution.pronouns]
        doc._.resolved_text = resolution.resolved


@Language.factory(
    "precedent",
    default_config={
        "method": "hybrid",
        "index": None,
        "reader": "large",
        "min_confidence": 0.0,
        "replace_confidence": None,
    },
    assigns=["doc.spans", "doc._.coref_clusters", "doc._.coref_pronouns", "doc._.resolved_text"],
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
) -> Precedent:
    """The factory that the `spacy_factories` entry point names."""
    return Precedent(
        {
            "method": method,
            "index": index,
            "reader": reader,
            "min_confidence": min_confidence,
            "replace_confidence": replace_confidence,
        }
    )
