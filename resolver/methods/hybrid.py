"""The reader and the evidence together."""

from functools import cached_property

from resolver.discourse.entities import Option
from resolver.discourse.excerpts import excerpt_of
from resolver.discourse.linking import Reading
from resolver.discourse.mention_features import Sheet
from resolver.discourse.ranker import Ranking, rank
from resolver.methods.evidence import EvidenceMethod, Opinions
from resolver.methods.reader import ReaderMethod
from resolver.syntax.cases import Case


class Hybrid(EvidenceMethod):
    """Adds the reader as one more source, and lets the mention ranker see the reader's view of each word."""

    name = "hybrid"

    @cached_property
    def _reader(self) -> ReaderMethod:
        return ReaderMethod(self.settings)

    def rank(self, sheet: Sheet) -> Ranking:
        """The ranker was trained on the large reader's vectors; with the base reader it goes without."""
        wanted = self.settings.reader == "large" and len(sheet) > 1
        return rank(sheet, self.corpus, self._reader.reader.embed if wanted else None)

    def opinions(self, case: Case) -> Opinions:
        """The evidence's opinions and the reader's."""
        found = super().opinions(case)
        found.by_source["reader"] = self._reader.log_probabilities(case.question)
        return found

    def close_call_opinions(self, reading: Reading, number: int, rivals: list[Option]) -> Opinions:
        """The same, for a close call in a document."""
        found = super().close_call_opinions(reading, number, rivals)
        found.by_source["reader"] = self._reader.log_probabilities(excerpt_of(found.described.case))
        return found
