"""The evidence method's ablation, its curve against corpus size, and its verb biases against Ferstl's norms.

python -m scripts.tables.evidence --index DIR [--write]      (a mined index of all of ../shared/corpus)
"""

import csv
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from indexing import Index
from resolver.evaluation.benchmarks import Item, read_questions
from resolver.evaluation.tables import Table
from resolver.examples import keys, mining
from resolver.examples.association import PARTS, association
from resolver.examples.backoff import FrameCounts, situation_of
from resolver.examples.corpus import Corpus
from resolver.examples.frames import Frame
from resolver.examples.tables import CountTable
from resolver.methods.evidence import GROUPS
from resolver.methods.linear import logits_of
from resolver.syntax.cases import Case, case_of
from resolver.syntax.questions import make_question
from scripts.tables.common import ROOT, parser, publish
from scripts.training.counts import mined_frames
from scripts.training.rankers import accuracy, described, fit, out_of_fold, training_items

# Polarity and the vectors are learned from the corpus too.
CORPUS_GROUPS = ("polarity", "vectors", "selection", "frames", "association")
SHARES = (10, 30, 100)


def ablation(corpus: Corpus, train: list[Item], test: list[Item]) -> Table:
    """The ranker trained again without each group of features."""
    rows, test_rows = described(train, corpus), described(test, corpus)
    choices = {"All features": GROUPS} | {
        f"Without {g}": tuple(o for o in GROUPS if o != g) for g in GROUPS[1:]
    }
    choices["Without any corpus feature"] = tuple(group for group in GROUPS if group not in CORPUS_GROUPS)
    choices["Corpus features alone"] = CORPUS_GROUPS
    table = []
    for name, groups in choices.items():
        weights = fit(rows, train, groups)
        figures = (
            accuracy(out_of_fold(rows, train, groups), train),
            accuracy(np.array([logits_of(r, weights) for r in test_rows]), test),
        )
        table.append([name, *(f"{figure:.1f}%" for figure in figures)])
    return Table(["Ranker", "DPR train, ten folds", "DPR test"], table)


def _votes(corpus: Corpus, cases: list[Case], items: list[Item]) -> list[float]:
    """The share of items with a frame of both predicates, how many of those it decides rightly, and of
    either.
    """
    found = [FrameCounts(corpus, case, situation_of(case)) for case in cases]
    lifts = np.array([frames.lift()[:, 1:3].sum(1) for frames in found])
    both = np.array([frames.counts[:, :3].any() for frames in found])
    either = np.array([frames.counts[:, [0, 1, 2, 5, 6, 7]].any() for frames in found])
    right = accuracy(lifts[both], [item for item, kept in zip(items, both, strict=True) if kept])
    return [100 * both.mean(), right, 100 * either.mean()]


def curve(frames: list[tuple[int, Frame]], items: list[Item], picture: Path | None) -> Table:
    """Coverage and accuracy with the frames of a share of the sentences."""
    cases, points = [case_of(item.question) for item in items], []
    for share in SHARES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            mining.write_part([pair for pair in frames if pair[0] % 100 < share], Counter(), folder / "part")
            mining.merge([folder / "part"], folder)
            corpus = Corpus(None)
            corpus.tables = [CountTable.open(folder / "counts")]
            points.append(_votes(corpus, cases, items))
    names = [
        "Items with a frame of both predicates",
        "Of those, right by their vote",
        "Items with a frame of either",
    ]
    if picture:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6, 3.6), layout="constrained")
        axes = figure.subplots()
        axes.plot(SHARES, points, marker="o", label=names)
        axes.set(xscale="log", ylim=(0, 100), xlabel="Share of the corpus", ylabel="% of DPR items")
        axes.set_xticks(SHARES, [f"{share}%" for share in SHARES])
        axes.grid(alpha=0.3)
        axes.legend(fontsize=8, loc="center left")
        figure.savefig(picture, dpi=110)
    rows = [
        [f"{share}%", *(f"{value:.1f}%" for value in point)]
        for share, point in zip(SHARES, points, strict=True)
    ]
    return Table(["Share of the corpus", *names], rows)


def verb_bias(corpus: Corpus, norms: Path) -> Table:
    """The correlations with the norms, over the verbs with ten contested frames or more under "because"."""
    rows = []
    with norms.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            text = f"Mary {row['verb'].replace('_', ' ')} Susan because she did."
            situation = situation_of(case_of(make_question(text, "she", ["Mary", "Susan"])))
            lemma = situation.firsts[0].lemma if situation.firsts[0] else ""
            subject, other = corpus.counts([keys.first_alone("cause", lemma, side, False) for side in "so"])
            if subject + other >= 10:
                mary, susan = (logits[PARTS[1]] for logits in association(situation))
                rows.append((float(row["bias"]), mary - susan, subject / (subject + other)))
    modelled, counted = np.corrcoef(np.array(rows).T)[0, 1:]
    return Table(
        ["A verb's mined bias", f"Pearson's r, {len(rows)} verbs"],
        [
            ["Its term in the model of all frames, which allows for who the actors are", f"{modelled:.2f}"],
            ["The plain share of its frames that pick the subject", f"{counted:.2f}"],
        ],
    )


def main() -> None:
    """Print, and perhaps publish, all three."""
    arguments = parser(__doc__).parse_args()
    corpus, train = Corpus(Path(arguments.index)), training_items()
    test = read_questions(arguments.benchmarks / "dpr" / "test.c.txt")
    publish("ablation", ablation(corpus, train, test).markdown(), arguments.write)
    publish(
        "verb-bias",
        verb_bias(corpus, arguments.benchmarks / "implicit-causality" / "ferstl2011.tsv").markdown(),
        arguments.write,
    )
    picture = ROOT / "docs" / "images" / "curve.png" if arguments.write else None
    frames = list(mined_frames(Index.open(arguments.index)))
    publish("curve", curve(frames, train + test, picture).markdown(), arguments.write)


if __name__ == "__main__":
    main()
