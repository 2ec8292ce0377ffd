"""Run a resolver on benchmarks, and gather the report and each item's record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolver.evaluation.benchmarks import Benchmark
from resolver.evaluation.document_metrics import DocumentScore, Judgement, score_document, summarise_documents
from resolver.evaluation.documents import Document, Mention
from resolver.evaluation.items import Item, twin_groups
from resolver.evaluation.question_metrics import Outcome, summarise_questions
from resolver.evaluation.statistics import Json

if TYPE_CHECKING:
    from resolver.api import Resolver

_CONTEXT_TOKENS = 60
_MAX_EXCLUDED = 10


def answer_items(resolver: "Resolver", items: Sequence[Item], found: bool = False) -> Iterator[Outcome]:
    """Ask each question without near copies of it or its twins; or, with `found`, resolve its whole text."""
    if found:
        resolutions = resolver.resolve_many(item.question.text for item in items)
        return map(Outcome.of_resolution, items, resolutions)
    texts = {name: [twin.question.text for twin in group] for name, group in twin_groups(items).items()}
    exclude = (
        list(dict.fromkeys([item.question.text, *texts[item.group][:_MAX_EXCLUDED]])) for item in items
    )
    return map(Outcome.of_answer, items, resolver.answer_many((i.question for i in items), exclude=exclude))


def score_documents(
    resolver: "Resolver", documents: Sequence[Document], given: bool = False, singletons: bool | None = None
) -> Iterator[DocumentScore]:
    """Resolve each document from its raw text or, with `given`, from its tokens, sentences and mentions."""
    for document in documents:
        if given:
            tokens = (list(document.words), document.spaces, list(document.sentence_starts))
            resolution = resolver.resolve_tokens(*tokens, document.mentions)
        else:
            resolution = resolver.resolve(document.text)
        yield score_document(document, resolution, singletons)


def _question_record(outcome: Outcome, file: str) -> Json:
    item, question = outcome.item, outcome.item.question
    return {
        "id": item.id,
        "text": question.text,
        "pronoun": [question.start, question.end],
        "candidates": [span.offsets() or span.text for span in question.candidates],
        "allow_none": question.allow_none,
        "answer": item.answer,
        "group": f"{file}: {item.group}",
        "expected": [question.candidates[index].text for index in outcome.expected],
        "predicted": [question.candidates[index].text for index in sorted(outcome.chosen or ())]
        or [span.text for span in outcome.answer.antecedents],
        "verdict": outcome.verdict,
        "result": outcome.answer.to_json(),
    }


def _pronoun_record(document: Document, judgement: Judgement) -> Json:
    def quoted(mention: Mention | None) -> list[str]:
        return [document.text[slice(*document.offsets.characters(mention))]] if mention else []

    token = judgement.token
    around = (max(0, token - _CONTEXT_TOKENS), min(len(document.words), token + _CONTEXT_TOKENS // 4))
    shift = document.offsets.starts[around[0]]
    right = judgement.right if judgement.scored else judgement.replacement_right
    return {
        "id": f"{document.title}:{token}",
        "text": quoted(around)[0],
        "pronoun": [offset - shift for offset in document.offsets.characters((token, token + 1))],
        "expected": quoted(judgement.expected),
        "predicted": quoted(judgement.predicted),
        "verdict": "correct"
        if right
        else "incorrect"
        if judgement.predicted or judgement.replaced
        else "no_decision",
        "scored": judgement.scored,
        "replacement_right": judgement.replacement_right if judgement.replaced else None,
        "result": judgement.answer and judgement.answer.to_json(),
    }


@dataclass(frozen=True)
class Run:
    """One file's results: outcomes for a file of questions, and scores for a file of documents."""

    benchmark: Benchmark
    mentions: str
    outcomes: tuple[Outcome, ...]
    scores: tuple[DocumentScore, ...]

    def records(self) -> Iterator[Json]:
        """One record for each question, or for each judged pronoun of a document."""
        source = {"file": self.benchmark.name}
        yield from (source | _question_record(outcome, self.benchmark.name) for outcome in self.outcomes)
        for score in self.scores:
            yield from (
                source | _pronoun_record(score.document, judged)
                for judged in score.judgements
                if not judged.unjudged
            )


def run_benchmark(
    resolver: "Resolver",
    benchmark: Benchmark,
    *,
    mentions: str | None = None,
    singletons: bool | None = None,
    advance: Callable[[], object] = lambda: None,
) -> Run:
    """Evaluate one file, calling `advance` after each item or document.

    `mentions` is "given" or "found"; by default a question's are given, and a document's are found.
    """
    mentions = mentions or ("given" if benchmark.items else "found")
    outcomes, scores = [], []
    for outcome in answer_items(resolver, benchmark.items, mentions == "found") if benchmark.items else ():
        outcomes.append(outcome)
        advance()
    for score in score_documents(resolver, benchmark.documents, mentions == "given", singletons):
        scores.append(score)
        advance()
    return Run(benchmark, mentions, tuple(outcomes), tuple(scores))


def _summaries(runs: Sequence[Run]) -> Json:
    """The pooled metrics. A group's name holds within one file only, so each gets its file's number."""
    outcomes = [
        replace(outcome, item=replace(outcome.item, group=f"{number} {outcome.item.group}"))
        for number, run in enumerate(runs)
        for outcome in run.outcomes
    ]
    scores = [score for run in runs for score in run.scores]
    return {
        "questions": summarise_questions(outcomes) if outcomes else None,
        "documents": summarise_documents(scores) if scores else None,
    }


def report(resolver: "Resolver", runs: Sequence[Run], settings: Json) -> Json:
    """The whole evaluation: what was run, the pooled `questions` and `documents`, and the same by file."""
    files = [
        {"name": run.benchmark.name, "format": run.benchmark.format, "mentions": run.mentions}
        | _summaries([run])
        for run in runs
    ]
    index = {"fingerprint": resolver.fingerprint, "starter_index": resolver.uses_starter_index}
    pooled = _summaries(runs) if len(runs) > 1 else {key: files[0][key] for key in ("questions", "documents")}
    return settings | index | pooled | {"files": files}
