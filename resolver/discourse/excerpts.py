"""A document's close call as a short question that stands by itself."""

from resolver.results import Question, Span
from resolver.syntax.cases import Case

TOKENS_BEFORE, TOKENS_AFTER = 14, 20


def excerpt_of(case: Case) -> Question:
    """The text from a little before the first candidate to a little after the pronoun, within their
    sentences.

    Where a candidate is itself a pronoun there, its name is written in its place.
    """
    parse, question = case.parse, case.question
    mentions = [mention for mention in (*case.candidates, case.pronoun) if mention]
    first, last = min(m.first for m in mentions), max(m.head for m in mentions)
    start = parse.starts[max(parse.sentence(first).start, first - TOKENS_BEFORE)]
    end = parse.ends[min(parse.sentence(last).stop - 1, last + TOKENS_AFTER)]
    edits = [
        (
            parse.starts[mention.head],
            parse.ends[mention.head],
            span.text + "'s" * (mention.case == "possessive"),
        )
        for mention, span in zip(case.candidates, question.candidates, strict=True)
        if mention and mention.is_pronoun
    ]

    def moved(offset: int) -> int:
        return offset - start + sum(len(new) - (stop - begin) for begin, stop, new in edits if stop <= offset)

    text = parse.text[start:end]
    for begin, stop, new in sorted(edits, reverse=True):
        text = text[: begin - start] + new + text[stop - start :]
    spans = []
    for mention, span in zip(case.candidates, question.candidates, strict=True):
        offset = moved(parse.starts[mention.first]) if mention else 0
        stop = moved(span.end) if mention and span.end and not mention.is_pronoun else offset + len(span.text)
        spans.append(Span.of(text, offset, min(stop, len(text))))
    return Question(text, moved(question.start), moved(question.end), tuple(spans))
