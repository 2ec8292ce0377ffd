"""Each question or judged pronoun with its verdict: what `--records` writes and the pages list."""

from collections.abc import Iterator
from dataclasses import dataclass

from resolver.evaluation.documents import Document, Tokens
from resolver.evaluation.judging import DocumentScore, Judgement
from resolver.evaluation.question_metrics import Outcome
from resolver.evaluation.statistics import Json
from resolver.results import Pronoun

_CONTEXT_TOKENS = 60


@dataclass(frozen=True)
class JudgedPronoun:
    """A pronoun in its context, and the words that were `expected` and `predicted` for it.

    `extra` holds the other fields of its record.
    """

    file: str
    id: str
    text: str
    pronoun: tuple[int, int]
    expected: list[str]
    predicted: list[str]
    verdict: str
    answer: Pronoun | None
    extra: Json

    @property
    def scored(self) -> bool:
        """Whether it counts towards accuracy. A document's pronoun may be here only as a replacement."""
        return self.extra.get("scored", True)

    def to_json(self) -> Json:
        """Its record. That of a question is also a valid input."""
        fields = ("file", "id", "text", "pronoun", "expected", "predicted", "verdict")
        result = self.answer and self.answer.to_json()
        return {field: getattr(self, field) for field in fields} | self.extra | {"result": result}


def question_row(file: str, outcome: Outcome) -> JudgedPronoun:
    """The row of a file's item."""
    item, question = outcome.item, outcome.item.question
    chosen = [question.candidates[index] for index in sorted(outcome.chosen or ())]
    return JudgedPronoun(
        file,
        item.id,
        question.text,
        (question.start, question.end),
        [question.candidates[index].text for index in outcome.expected],
        [span.text for span in chosen or outcome.answer.antecedents],
        outcome.verdict,
        outcome.answer,
        {
            "candidates": [span.offsets() or span.text for span in question.candidates],
            "allow_none": question.allow_none,
            "answer": item.answer,
            "group": f"{file}: {item.group}",
        },
    )


def _pronoun_row(file: str, document: Document, judgement: Judgement) -> JudgedPronoun:
    def quoted(mention: Tokens | None) -> list[str]:
        return [document.text[slice(*document.offsets.characters(mention))]] if mention else []

    token = judgement.token
    around = (max(0, token - _CONTEXT_TOKENS), min(len(document.words), token + _CONTEXT_TOKENS // 4))
    shift = document.offsets.starts[around[0]]
    start, end = document.offsets.characters((token, token + 1))
    replacement_right = judgement.shown.right if judgement.replaced and judgement.shown else None
    right = judgement.chain.right if judgement.scored else replacement_right
    return JudgedPronoun(
        file,
        f"{document.title}:{token}",
        quoted(around)[0],
        (start - shift, end - shift),
        quoted(judgement.expected),
        quoted(judgement.predicted),
        "correct" if right else "incorrect" if judgement.predicted or judgement.replaced else "no_decision",
        judgement.answer,
        {"scored": judgement.scored, "replacement_right": replacement_right},
    )


def pronoun_rows(file: str, score: DocumentScore) -> Iterator[JudgedPronoun]:
    """The rows of a file's document: its scored pronouns, and the replacements that the key can judge."""
    for judgement in score.judgements:
        if judgement.scored or (judgement.replaced and judgement.shown):
            yield _pronoun_row(file, score.document, judgement)
