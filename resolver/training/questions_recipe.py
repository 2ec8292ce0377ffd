"""Train a reader from a recipe, with the benchmarks' fixed held-out items and evaluation sets kept out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from resolver.evaluation.benchmarks import Item, read_benchmark, read_questions
from resolver.models import READER
from resolver.reader.pretrained import pretrained
from resolver.reader.sizes import size_named
from resolver.training.loop import Checkpoint
from resolver.training.questions import ReaderOptions, ReaderOutcome, train_reader
from resolver.training.questions_data import Twins, evaluation_items, held_out, twins_of, without_copies
from resolver.training.questions_excerpts import questions_in
from resolver.training.questions_plan import Portion


@dataclass(frozen=True)
class RecipeFile:
    """Labelled questions, or documents to make questions from.

    Twins are left out if one of them is in the file `without`, or if none is in the file `only`.
    """

    file: str
    without: str = ""
    only: str = ""

    def groups(self, benchmarks: Path, avoided: list[Item]) -> list[Twins]:
        """The file's twin groups, less near copies of the `avoided` items."""
        found = read_benchmark(benchmarks / self.file)
        groups = twins_of(found.items) + [[item] for doc in found.documents for item in questions_in(doc)]
        for other, wanted in ((self.without, False), (self.only, True)):
            if other:
                texts = {item.question.text for item in read_questions(benchmarks / other)}
                groups = [g for g in groups if any(item.question.text in texts for item in g) == wanted]
        return without_copies(groups, avoided)


@dataclass(frozen=True)
class ReaderRecipe:
    """Sources are files under `benchmarks`, and a stage gives the passes over each."""

    benchmarks: Path
    sources: dict[str, RecipeFile]
    stages: list[dict[str, float]]
    options: ReaderOptions

    @classmethod
    def of(cls, table: dict[str, Any]) -> ReaderRecipe:
        """The recipe in a TOML table. Its `start` is "pretrained", "shipped" or a model's folder."""
        try:
            size, start = size_named(table["size"]), table["start"]
            adapter = size.adapter if start == "shipped" else Path(start) / READER
            sources = {name: RecipeFile(**row) for name, row in table["sources"].items()}
            stages = [{name: float(n) for name, n in stage["passes"].items()} for stage in table["stages"]]
            options = ReaderOptions(
                size, None if start == "pretrained" else adapter, **table.get("options", {})
            )
            recipe = cls(Path(table["benchmarks"]), sources, stages, options)
        except (TypeError, KeyError, AttributeError, ValueError) as error:
            raise InputError(f"not a reader's recipe: {error!r}") from error
        for name, passes in (pair for stage in stages for pair in stage.items()):
            if name not in sources or not 0 <= passes < 1000:
                raise InputError(f"the recipe's {name!r} must be one of its sources, with 0 to 1000 passes")
        return recipe

    @property
    def files(self) -> list[Path]:
        """The files that it learns from."""
        return [self.benchmarks / source.file for source in self.sources.values()]

    def data(self) -> tuple[list[list[Portion]], dict[str, list[Item]]]:
        """The stages, and the held-out items by set."""
        held = held_out(self.benchmarks)
        avoided = evaluation_items(self.benchmarks) + [item for items in held.values() for item in items]
        groups = {name: source.groups(self.benchmarks, avoided) for name, source in self.sources.items()}
        return [[Portion(groups[name], n) for name, n in stage.items()] for stage in self.stages], held


def run(table: dict[str, Any], output: Path, checkpoint: Checkpoint) -> tuple[str, list[Path], ReaderOutcome]:
    """Write the adapter. Returns the size's name, the files learned from, and the held-out results."""
    recipe = ReaderRecipe.of(table)
    folder = pretrained(recipe.options.size)
    outcome = train_reader(*recipe.data(), folder, output, recipe.options, checkpoint)
    return recipe.options.size.name, recipe.files, outcome
