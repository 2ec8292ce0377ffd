"""One piece of an evaluation: what the resolver is asked, and how its result is judged."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from resolver.evaluation.benchmarks import Benchmark
from resolver.evaluation.documents import Document
from resolver.evaluation.items import Item, twin_groups
from resolver.evaluation.judging import DocumentScore, score_document
from resolver.evaluation.question_metrics import Outcome
from resolver.results import Pronoun, Resolution, Span

if TYPE_CHECKING:
    from resolver.api import Resolver

_MAX_EXCLUDED = 10


@dataclass(frozen=True)
class QuestionTask:
    """A question, asked without near copies of the texts in `exclude`; or its whole text, if not `given`."""

    item: Item
    given: bool
    exclude: tuple[str, ...]

    @property
    def text(self) -> str:
        """What the resolver reads."""
        return self.item.question.text

    def resolve(self, resolver: Resolver) -> Pronoun | Resolution:
        """The resolver's result."""
        if not self.given:
            return resolver.resolve(self.text)
        return next(resolver.answer_many([self.item.question], exclude=[self.exclude]))

    def judge(self, result: Any) -> Outcome:
        """What `resolve` gave, against the item's answer."""
        return (Outcome.of_answer if self.given else Outcome.of_resolution)(self.item, result)


@dataclass(frozen=True)
class DocumentTask:
    """A document's raw text or, if `given`, its tokens, sentences and mentions. Speakers go with either."""

    document: Document
    given: bool
    singletons: bool | None

    @property
    def text(self) -> str:
        """What the resolver reads."""
        return self.document.text

    def resolve(self, resolver: Resolver) -> Resolution:
        """The resolver's result."""
        document = self.document
        if not self.given:
            return resolver.resolve(document.text, document.speakers)
        # Given as tokens, the text has one space for any white space, which moves the speakers' offsets.
        spaced = replace(document, indent="", gaps=tuple(" " * space for space in document.spaces))
        speakers = [
            (*spaced.offsets.characters(tokens), name)
            for start, end, name in document.speakers
            if (tokens := document.offsets.tokens(Span(start, end, "")))
        ]
        return resolver.resolve_tokens(
            document.words, document.spaces, document.sentence_starts, document.mentions, speakers
        )

    def judge(self, result: Any) -> DocumentScore:
        """What `resolve` gave, against the document's chains."""
        return score_document(self.document, result, self.singletons)


type EvaluationTask = QuestionTask | DocumentTask


def tasks_of(
    benchmark: Benchmark, mentions: str | None = None, singletons: bool | None = None
) -> list[EvaluationTask]:
    """A task for each item or document. For `mentions`, see `Benchmark.mentions`."""
    given = benchmark.mentions(mentions) == "given"
    twins = {
        name: [twin.question.text for twin in group[:_MAX_EXCLUDED]]
        for name, group in twin_groups(benchmark.items).items()
    }
    return [
        *(
            QuestionTask(item, given, tuple(dict.fromkeys([item.question.text, *twins[item.group]])))
            for item in benchmark.items
        ),
        *(DocumentTask(document, given, singletons) for document in benchmark.documents),
    ]


def perform(resolver: Resolver, task: EvaluationTask) -> Outcome | DocumentScore:
    """Resolve and judge, which is a worker's whole job."""
    return task.judge(task.resolve(resolver))
