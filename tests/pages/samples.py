"""Pages of made-up answers, with markup, controls and long words wherever a user's text can stand."""

import io
from dataclasses import replace
from types import SimpleNamespace

from resolver.evaluation.benchmarks import parse_benchmark
from resolver.evaluation.comparison import compare, differences
from resolver.evaluation.judging import score_document
from resolver.evaluation.question_metrics import Outcome
from resolver.evaluation.runs import Run, report
from resolver.pages import write_comparison, write_evaluation, write_resolutions
from resolver.results import Edit, Evidence, Mark, Pronoun, Resolution, Scored, Span
from tests.evaluation.samples import CONLLU, DPR, resolution_of

MARKUP = "</div></script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
TEXT = f"Mia thanked Zoe because she helped.\n\nIt rained. {MARKUP} \x1b[2J {'w' * 200}\n\u202bשלום\u202c!"
SOURCE = f"https://corpus.example/{'long/' * 30}a?b=1&c=2"
MARKS = (Mark(2, 9, "predicate", "thanked"), Mark(10, 13, "actor", "Zoe"))
RESOLVER = SimpleNamespace(fingerprint="abc123", uses_starter_index=False)


def answer(start, end, text, chosen, other):
    evidence = (
        Evidence("I thanked him because he helped.", SOURCE, chosen, 1.4, marks=MARKS),
        Evidence(MARKUP, "javascript:document.title='ran'", other, 0.3, MARKUP),
    )
    candidates = (Scored(other, 0.07), Scored(chosen, 0.93))
    return Pronoun(start, end, text, (chosen,), 0.93, "evidence", "entity", candidates, evidence, (MARKUP,))


def resolution():
    mia, zoe, she = Span.of(TEXT, 0, 3), Span.of(TEXT, 12, 15), Span.of(TEXT, 24, 27)
    pronouns = (answer(*she, zoe, mia), Pronoun(37, 39, "It", (), 0.6, "grammar", "expletive"))
    edits = (Edit(24, 27, "Zoe"),)
    return Resolution(TEXT, pronouns, ((zoe, she),), TEXT.replace("she", "Zoe"), edits=edits, names=("Zoe",))


def _page(write, *arguments, **options):
    write(*arguments, stream := io.StringIO(), **options)
    return stream.getvalue()


def resolutions_page(*resolutions, **options):
    return _page(write_resolutions, ((MARKUP, one) for one in resolutions), **options)


def _runs(choice):
    """Two questions answered with one of their candidates, an abstention, and a document's wrong chain."""
    questions = parse_benchmark(DPR.replace("tasty", MARKUP), "<b>mine.txt")
    outcomes = []
    for item in questions.items[:2]:
        question = item.question
        chosen, other = question.candidates[choice], question.candidates[1 - choice]
        outcomes.append(Outcome.of_answer(item, answer(question.start, question.end, "it", chosen, other)))
    abstained = Pronoun(34, 36, "he", (), 0.0, "paper", "abstained", trace={"stage": "in_scope"})
    outcomes.append(Outcome.of_answer(questions.items[2], abstained))
    documents = parse_benchmark(CONLLU, "story.conllu")
    (document,) = documents.documents
    leeds, zoe, he = (Span.of(document.text, *document.offsets.characters((n, n + 1))) for n in (3, 5, 10))
    chained = resolution_of(document, [[(3, 4), (5, 6), (10, 11)]], [answer(*he, leeds, zoe)])
    score = score_document(document, replace(chained, edits=()))
    return [Run.of(questions, None, outcomes), Run.of(documents, None, [score])]


def evaluation_page():
    runs = _runs(0)
    rows = (row for run in runs for row in run.rows())
    return _page(write_evaluation, report(RESOLVER, runs, {"method": "paper"}), rows)


def comparison_page():
    contenders = {"first": _runs(0), MARKUP: _runs(1)}
    reports = [report(RESOLVER, runs, {"label": label}) for label, runs in contenders.items()]
    figures = {"reports": reports, "comparison": compare(contenders)}
    return _page(write_comparison, figures, differences(contenders))
