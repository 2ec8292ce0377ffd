"""A report's figures as tables of words, which the terminal, the page and the docs each lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resolver.evaluation.statistics import Json

_STAGE_NAMES = {
    "all": "all",
    "in_scope": "in scope",
    "with_hits": "with hits",
    "aligned": "aligned (D1)",
    "twins": "twins (D2)",
}
_METRIC_NAMES = {
    "mentions": "mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
}
_VERDICTS = ("correct", "incorrect", "no_decision")
_SINGLETONS = {
    "kept": "Singletons count in the key and the response.",
    "dropped": "Singletons are dropped from the key and the response.",
    "by file": "Singletons count only in the files that annotate them.",
}


class Table(NamedTuple):
    """A header row, the other rows, and a sentence or two to go under them."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def text(self) -> str:
        """In aligned columns."""
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows]
        return "\n".join([*lines, self.note]).rstrip()

    def markdown(self) -> str:
        """As a Markdown table."""
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", self.note]).rstrip()


def percent(value: float | None) -> str:
    """A proportion as a percentage with one decimal."""
    return "-" if value is None else f"{100 * value:.1f}%"


def interval(rate: Json) -> str:
    """A rate's 95% interval."""
    return f"{100 * rate['low']:.1f}-{100 * rate['high']:.1f}" if rate["total"] else "-"


def rates_table(title: str, rates: dict[str, Json], note: str) -> Table:
    """Named rates with their intervals and counts, leaving out those of no cases."""
    rows = [
        [name, percent(rate["value"]), interval(rate), f"{rate['count']:,} of {rate['total']:,}"]
        for name, rate in rates.items()
        if rate["total"]
    ]
    return Table([title, "share", "95% interval", "count"], rows, note)


def _f_row(name: str, score: Json) -> list[str]:
    return [name, *(f"{100 * score[part]:.2f}" for part in ("recall", "precision", "f1"))]


def _calibration(error: float | None, of: str = "") -> str:
    return "" if error is None else f"Calibration error{of}: {error:.3f}. "


def _parts(summary: Json) -> dict[str, Json]:
    """The tallies of all the items, of the paper's D1 and D2, and of each subset."""
    paper = {name: summary[name.lower()] for name in ("D1", "D2") if summary[name.lower()]}
    return {"all": summary, **paper, **summary["subsets"]}


def question_funnel(summary: Json) -> list[tuple[str, int]]:
    """The paper's funnel or, for a method without its stages, how many items were decided and correct."""
    if summary["funnel"]:
        return [(_STAGE_NAMES[stage], count) for stage, count in summary["funnel"].items()]
    decided = summary["decided_correct"]
    return [("all", summary["items"]), ("decided", decided["total"]), ("correct", decided["count"])]


def question_rates(summary: Json) -> dict[str, Json]:
    """The accuracies of `summarise_questions`, by name."""
    accuracies = {f"correct, {name}": tally["correct"] for name, tally in _parts(summary).items()}
    return accuracies | {"of those decided": summary["decided_correct"], "twins": summary["twin_accuracy"]}


def question_tables(summary: Json) -> Iterator[Table]:
    """The tables of `summarise_questions`."""
    yield Table(["funnel", "items"], [[name, f"{count:,}"] for name, count in question_funnel(summary)])
    rows = [
        [name, f"{tally['items']:,}"]
        + [f"{tally[v]['count']:,} = {percent(tally[v]['value'])} ({interval(tally[v])})" for v in _VERDICTS]
        for name, tally in _parts(summary).items()
        if tally["items"]
    ]
    yield Table(["set", "items", "correct", "incorrect", "no decision"], rows, "95% intervals in brackets.")
    rates = {
        "correct of those decided": summary["decided_correct"],
        "twin accuracy": summary["twin_accuracy"],
        "with a precedent to show": summary["with_evidence"],
        "first precedent right": summary["first_quote_right"],
    }
    copies = "Near copies excluded: {sentences:,}, for {items:,} of the items.".format(
        **summary["near_copies"]
    )
    yield rates_table("measure", rates, _calibration(summary["calibration_error"]) + copies)
    if gap := summary["gap"]:
        bias = "-" if gap["bias"] is None else f"{gap['bias']:.2f}"
        rows = [_f_row(name, gap[name]) for name in ("overall", "masculine", "feminine")]
        yield Table(["GAP", "recall", "precision", "F1"], rows, f"Bias (feminine F1 / masculine F1): {bias}.")


def coreference_table(scores: Json, singletons: str) -> Table:
    """The table of `score_clusters`."""
    rows = [_f_row(name, scores[metric]) for metric, name in _METRIC_NAMES.items()]
    average = ["CoNLL average", "", "", f"{100 * scores['conll']:.2f}"]
    return Table(["metric", "recall", "precision", "F1"], [*rows, average], _SINGLETONS[singletons])


def pronoun_rates(summary: Json) -> dict[str, Json]:
    """The rates of `summarise_documents`, by name."""
    pronouns, replacements = summary["pronouns"], summary["replacements"]
    return {
        "right entity": pronouns["accuracy"],
        "right entity, strict": pronouns["strict_accuracy"],
        **{f"right entity, {family}": rate for family, rate in pronouns["families"].items()},
        "linked to a noun phrase": pronouns["linked"],
        "antecedents shown right": pronouns["shown"]["precision"],
        "replaced": replacements["share"],
        "replaced, outside quotations": replacements["share_outside_quotations"],
        "replacements right": replacements["precision"],
        "replacements right, strict": replacements["strict_precision"],
    }


def document_tables(summary: Json) -> Iterator[Table]:
    """The tables of `summarise_documents`."""
    chains = coreference_table(summary["coreference"], summary["singletons"])
    if annotated := summary["coreference_of_annotated"]:
        average = 100 * annotated["conll"]
        note = f"CoNLL average without the chains that touch no key mention's head: {average:.2f}."
        chains = chains._replace(note=f"{chains.note}\n{note}")
    yield chains
    pronouns = summary["pronouns"]
    note = _calibration(pronouns["shown"]["calibration_error"], " of the antecedents shown")
    note += _calibration(pronouns["calibration_error"], " of the chains")
    if unjudged := summary["replacements"]["unjudged"]:
        lowest = percent(summary["replacements"]["precision_of_all"]["value"])
        note += f"Replacements that the key cannot judge: {unjudged:,} (if all wrong, {lowest} are right)."
    yield rates_table("third-person pronouns", pronoun_rates(summary), note)
    if expletives := summary["expletives"]:
        note = "{gold:,} in the key, {predicted:,} in the response, {matched:,} in both.".format(**expletives)
        yield Table(["non-referential", "recall", "precision", "F1"], [_f_row('"it"', expletives)], note)


class Section(NamedTuple):
    """The figures of one file or of a pool, whose `kind` is "questions" or "documents"."""

    title: str
    kind: str
    summary: Json

    @property
    def size(self) -> str:
        """How much was evaluated."""
        counted = ("items",) if self.kind == "questions" else ("documents", "words")
        return ", ".join(f"{name}: {self.summary[name]:,}" for name in counted)

    @property
    def tables(self) -> list[Table]:
        """All its figures."""
        return list((question_tables if self.kind == "questions" else document_tables)(self.summary))


def sections(report: Json) -> Iterator[Section]:
    """Each file, then the pool of each kind that has several files."""
    for kind in ("questions", "documents"):
        files = [file for file in report["files"] if file[kind]]
        for file in files:
            yield Section(f"{file['name']} ({file['format']}, mentions {file['mentions']})", kind, file[kind])
        if len(files) > 1:
            yield Section(f"{len(files)} files of {kind}, pooled", kind, report[kind])


def settings(report: Json) -> dict[str, str]:
    """What was run, leaving out the options that were not given."""
    index = (report["fingerprint"] or "none") + (" (the starter index)" if report["starter_index"] else "")
    options = ["method", "model", "reader", "decoding", "min_confidence", "replace_confidence", "limit"]
    options += ["once_per", "replace_in_quotations", "replace_descriptions", "replace_speakers"]
    given = {name.replace("_", " "): str(report[name]) for name in options if report.get(name) is not None}
    return given | {"index fingerprint": index}


def report_text(report: Json) -> str:
    """The whole report for a terminal."""
    blocks = ["\n".join(f"{name}: {value}" for name, value in settings(report).items())]
    for section in sections(report):
        blocks += [f"== {section.title}; {section.size}", *(table.text() for table in section.tables)]
    return "\n\n".join(blocks)
