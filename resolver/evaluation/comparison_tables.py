"""A comparison of several resolvers as tables of words."""

from collections.abc import Iterator

from resolver.evaluation.paired import Estimate
from resolver.evaluation.statistics import Json
from resolver.evaluation.tables import Table, percent, settings

_NOTES = {
    "questions": "Brackets hold 95% bootstrap intervals, and p is from an exact two-sided sign-flip test.\n"
    "Twins are drawn and flipped together.",
    "documents": "Brackets hold 95% bootstrap intervals, and p is from a two-sided randomisation test.\n"
    "Whole documents are drawn and swapped.",
}


def _p(value: float | None) -> str:
    return "" if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def _scores(kind: str, compared: Json, row: Json) -> list[str]:
    score = Estimate(**row["score"]).points()
    if kind == "documents":
        return [compared["measure"], row["label"], score]
    return [
        row["label"],
        score,
        *(percent(row[verdict]["value"]) for verdict in ("incorrect", "no_decision")),
    ]


def comparison_tables(comparison: Json) -> Iterator[Table]:
    """The table of `compare` for questions and that for documents, if there are any."""
    for kind, columns in (
        ("questions", ["resolver", "% correct", "incorrect", "no decision"]),
        ("documents", ["measure", "resolver", "score"]),
    ):
        if not comparison[kind]:
            continue
        earlier = [row["label"] for row in comparison[kind][0]["rows"][:-1]]
        rows = [
            [
                f"{compared['set']} ({compared['size']:,})",
                *_scores(kind, compared, row),
                Estimate(**row["difference"]).points("+") if row["difference"] else "",
                *(_p(row["p"].get(label)) for label in earlier),
            ]
            for compared in comparison[kind]
            for row in compared["rows"]
        ]
        header = [kind, *columns, f"lead over {earlier[0]}", *(f"p against {label}" for label in earlier)]
        yield Table(header, rows, _NOTES[kind])


def comparison_text(figures: Json) -> str:
    """What was run, and the tables, for a terminal."""
    ran = [
        f"{report['label']}: " + "; ".join(f"{name} {value}" for name, value in settings(report).items())
        for report in figures["reports"]
    ]
    return "\n\n".join(
        ["\n".join(ran), *(table.text() for table in comparison_tables(figures["comparison"]))]
    )
