"""One sentence at a time: from a cold start, and with the models loaded."""

import sys
from collections.abc import Iterator
from functools import partial
from statistics import median

from resolver.api import Resolver
from resolver.syntax.pipeline import MODEL
from scripts.benchmarks.resolve import LOAD_SPACY
from scripts.benchmarks.timing import PRECEDENT, Row, measure, measure_command

SENTENCE = "The {} thanked the {} because he had fixed the roof."
TRADES = ("baker", "mason", "doctor", "farmer", "tailor", "miller")
REPEATS = 3
# spaCy imports torch wherever it is installed, which the command avoids; the stricter baseline avoids it too.
BASELINES = {
    "Python and spaCy's model": LOAD_SPACY,
    "the same, kept from importing torch": f"import sys; sys.modules['torch'] = None; {LOAD_SPACY}",
}


def _cold(command: list[str]) -> float:
    return min(measure_command(command).cpu for _ in range(REPEATS))


def run() -> Iterator[Row]:
    first, *others = [SENTENCE.format(one, other) for one in TRADES for other in TRADES if one != other]
    evidence = _cold([*PRECEDENT, "resolve", first, "--method", "evidence"])
    for name, program in BASELINES.items():
        yield Row("evidence, cold", evidence, "CPU-s", _cold([sys.executable, "-c", program]), name)
    hybrid = measure_command([*PRECEDENT, "resolve", first])
    yield Row("hybrid, cold", hybrid.cpu, "CPU-s")
    yield Row("hybrid, peak memory", hybrid.peak_mb, "MB")
    import spacy

    nlp = spacy.load(MODEL)
    nlp(first)
    parse = 1000 * median(measure(partial(nlp, text)).cpu for text in others)
    for method in ("paper", "evidence", "hybrid"):
        resolver = Resolver(method)
        resolver.resolve(first)
        seconds = median(measure(partial(resolver.resolve, text)).cpu for text in others)
        yield Row(
            f"{method}, warm, median of {len(others)}", 1000 * seconds, "CPU-ms", parse, "spaCy's parse"
        )
