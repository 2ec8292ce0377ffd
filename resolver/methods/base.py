"""A method is a linker for documents and a scorer of questions."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from resolver.discourse.chains import Discourse
from resolver.discourse.decoder import decode
from resolver.discourse.decoding import Decoding
from resolver.discourse.feature_linker import FeatureLinker
from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import ask_about_all
from resolver.discourse.scores import LinkScores
from resolver.discourse.speakers import link_speakers
from resolver.discourse.verdicts import Verdict
from resolver.examples.corpus import Corpus
from resolver.models import FEATURES, Model
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse


@dataclass(frozen=True)
class Settings:
    """What the caller chose."""

    index: Path
    reader: str = "large"
    decoding: str = "best-first"
    model: Path | None = None


class Method:
    """`answer` scores a question and `link` a document. By default `link` puts each pronoun to `answer`."""

    name = ""
    uses_index = True

    def __init__(self, settings: Settings) -> None:
        self.settings, self.model = settings, Model(settings.model)
        _ = self.model.card  # A wrong folder is reported before any work is done.

    @cached_property
    def corpus(self) -> Corpus:
        """The index and its counts."""
        return Corpus(self.settings.index if self.uses_index else None)

    @cached_property
    def features(self) -> FeatureLinker:
        """The linker that needs no large model."""
        return FeatureLinker(self.model.path(FEATURES), self.corpus)

    @property
    def decoding(self) -> Decoding:
        """How the scores of `link` are to be read."""
        return Decoding(self.name)

    def answer(self, case: Case) -> Verdict:
        """Choose among a pronoun's candidates."""
        raise NotImplementedError

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """Score the links among the mentions given, or among those that it finds."""
        return ask_about_all(constrain(self.features(parse, mentions)), self.answer)

    def read(self, parse: Parse, mentions: list[Mention] | None = None) -> Discourse:
        """Resolve a whole text."""
        return decode(link_speakers(self.link(parse, mentions)), self.decoding, mentions is not None)


def text_order(case: Case) -> list[tuple[bool, int, str]]:
    """Keys that break a tie towards the earlier candidate, whatever the order in which they were given."""
    return [(span.start is None, span.start or 0, span.text) for span in case.question.candidates]
