"""`precedent train`: adapt the models to a user's labelled files, or follow a recipe."""

import random
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from tqdm import tqdm

from indexing.errors import InputError
from resolver.discourse.neural_linker import NeuralLinker
from resolver.evaluation.benchmarks import Benchmark, read_benchmark
from resolver.evaluation.documents import Document
from resolver.evaluation.paired import Change, changes, document_measures
from resolver.home import default_index
from resolver.methods.base import Settings
from resolver.methods.hybrid import Hybrid
from resolver.models import DOCUMENTS, FEATURES, READER, Model
from resolver.reader.pretrained import pretrained
from resolver.reader.sizes import SIZES, Size
from resolver.training import questions_recipe
from resolver.training.calibration import fit_confidence, judge
from resolver.training.documents import lessons_of, start_model, train_linker
from resolver.training.folder import Folder, describe_files
from resolver.training.questions import ReaderOptions, train_reader
from resolver.training.questions_data import Split, hold_out, twins_of
from resolver.training.questions_plan import Portion
from resolver.training.recipes import Stage, forms_of, read_recipe, read_table

_CONFIDENCE = "hybrid confidence"
# Without --passes, the document model trains on about this many tokens.
_TOKENS = {True: 450_000, False: 2_000_000}
_FEWEST_PASSES, _MOST_PASSES = 2, 10
_RATE = 6e-4
_QUESTION_PASSES = 3
_MOST_HELD_OUT_WORDS, _MOST_HELD_OUT_ITEMS = 60_000, 1_000


@dataclass(frozen=True)
class Options:
    """`start` is "shipped", "pretrained" or a model's folder. `hold_out` is a share of the labelled texts."""

    start: str = "shipped"
    passes: float | None = None
    hold_out: float = 0.2
    reader: str = "large"
    text_field: str = "text"
    encoding: str | None = None


def split_documents(documents: Sequence[Document], share: float) -> tuple[list[Document], list[Document]]:
    """Those to train on, and those held out. Parts of one document, and copies of one text, stay together."""
    groups: dict[str, list[Document]] = {}
    for document in documents:
        key = document.name if document.format == "conll" else document.text
        groups.setdefault(key, []).append(document)
    if len(groups) < 2:
        raise InputError("training needs at least two documents, as one is held out to measure the gain")
    rest = list(groups.values())
    random.Random(0).shuffle(rest)
    held: list[Document] = []
    for _ in range(min(max(round(share * len(rest)), 1), len(rest) - 1)):
        if sum(len(document.words) for document in held) < _MOST_HELD_OUT_WORDS:
            held += rest.pop()
    return [document for group in rest for document in group], held


def _adapt_documents(
    train: list[Document], held: list[Document], options: Options, folder: Folder
) -> list[Change]:
    start = start_model(options.start)
    texts = lessons_of((forms_of(document, "chains") for document in train), DOCUMENTS, "the documents")
    if not any(piece.right.any() for forms in texts for piece in forms[0].pieces):
        raise InputError("the documents to train on have no chain of two mentions or more")
    method = Hybrid(Settings(default_index(), options.reader, model=start.folder if start else None))
    before, _ = judge(method, tqdm(held, "Scoring before", unit="document"))
    tokens = sum(len(piece.passage.tokens) for forms in texts for piece in forms[0].pieces)
    usual = min(max(round(_TOKENS[start is not None] / tokens), _FEWEST_PASSES), _MOST_PASSES)
    train_linker(DOCUMENTS, {"own": texts}, [Stage(_RATE, {"own": options.passes or usual})], start, folder)
    method.linker = NeuralLinker(folder.draft(DOCUMENTS))
    after, samples = judge(method, tqdm(held, "Scoring after", unit="document"))
    folder.record("combination", _CONFIDENCE, fit_confidence(samples, method.model.weights(_CONFIDENCE)))
    return changes(document_measures(before), document_measures(after))


def split_questions(benchmarks: Sequence[Benchmark], share: float) -> Split:
    """Twin groups to train on, and items held out, each with a group name that no other file has."""
    groups = [group for benchmark in benchmarks for group in twins_of(benchmark.items)]
    groups = [[replace(item, group=str(number)) for item in group] for number, group in enumerate(groups)]
    split = hold_out(groups, min(max(round(share * sum(map(len, groups))), 1), _MOST_HELD_OUT_ITEMS))
    if not split.train:
        raise InputError("training needs more questions, as some are held out to measure the gain")
    return split


def _adapt_reader(split: Split, options: Options, folder: Folder) -> list[Change]:
    start = start_model(options.start)
    own = start.own(READER) if start else None
    size = SIZES[start.card["files"][READER]["size"] if start and own else options.reader]
    outcome = train_reader(
        [[Portion(split.train, options.passes or _QUESTION_PASSES)]],
        {"own": split.held_out},
        pretrained(size),
        folder.draft(READER),
        ReaderOptions(size, own or size.adapter if start else None),
        folder.checkpoint("reader"),
    )
    _add_reader(size, folder)
    return outcome.changes["own"]


def _add_reader(size: Size, folder: Folder) -> None:
    folder.add(READER, size=size.name, base_model=size.repository, revision=size.revision)


def _carry_over(start: Model, folder: Folder, trained: set[str]) -> None:
    """What an earlier model's folder has and this run does not train goes into the new one unchanged."""
    for name, facts in start.card["files"].items():
        if name not in trained:
            shutil.copyfile(start.path(name), folder.draft(name))
            folder.add(name, **{key: value for key, value in facts.items() if key != "checksum"})
    for purpose, weights in start.card.get("combination", {}).items():
        folder.record("combination", purpose, weights)


def adapt(
    files: Sequence[Path], output: Path, options: Options, force: bool = False
) -> dict[str, list[Change]]:
    """Train on labelled documents and questions, and return what changed on the held-out ones of each.

    Every file is checked before any training starts.
    """
    benchmarks = [read_benchmark(file, options.encoding, options.text_field) for file in files]
    for complaint in (complaint for benchmark in benchmarks for complaint in benchmark.skipped):
        tqdm.write(f"Left out: {complaint}", sys.stderr)
    documents = [document for benchmark in benchmarks for document in benchmark.documents]
    parts = split_documents(documents, options.hold_out) if documents else None
    split = split_questions(benchmarks, options.hold_out) if any(b.items for b in benchmarks) else None
    start = start_model(options.start)
    began = {"model": start.card["files"]} if start and start.folder else options.start
    folder = Folder(
        output, {"data": describe_files(files), "options": asdict(options) | {"start": began}}, force
    )
    if start:
        _carry_over(start, folder, {name for name, data in ((DOCUMENTS, parts), (READER, split)) if data})
    found = {}
    if parts:
        found["documents"] = _adapt_documents(*parts, options, folder)
    if split:
        found["questions"] = _adapt_reader(split, options, folder)
    _record_scores(found, folder)
    folder.finish()
    return found


def _record_scores(found: dict[str, list[Change]], folder: Folder) -> None:
    for kind, changed in found.items():
        folder.record("scores", kind, [_on_card(change) for change in changed])


def _on_card(change: Change) -> dict[str, object]:
    figures = {name: getattr(change, name)._asdict() for name in ("before", "after", "difference")}
    return change._asdict() | figures | {"verdict": change.verdict}


def follow(path: Path, output: Path, force: bool = False) -> None:
    """Train the one model that a recipe describes."""
    table = read_table(path)
    if table.get("model") == "reader":
        folder = Folder(output, {"recipe": table}, force)
        size, files, outcome = questions_recipe.run(table, folder.draft(READER), folder.checkpoint("reader"))
        folder.about["data"] = describe_files(files)
        _add_reader(SIZES[size], folder)
        _record_scores(outcome.changes, folder)
    else:
        recipe = read_recipe(path)
        name = DOCUMENTS if recipe.model == "documents" else FEATURES
        files = [file for source in recipe.sources.values() for file in source.files]
        folder = Folder(output, {"data": describe_files(files), "recipe": table}, force)
        wanted = dict.fromkeys(source for stage in recipe.stages for source in stage.passes)
        texts = {source: recipe.texts(source) for source in wanted}
        sources = {source: lessons_of(found, name, source) for source, found in texts.items()}
        train_linker(name, sources, recipe.stages, start_model(recipe.start), folder)
    folder.finish()
