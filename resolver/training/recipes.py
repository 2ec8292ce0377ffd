"""A recipe: the stages of a training run, and the files that each stage learns from."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zlib import crc32

from indexing.errors import InputError
from resolver.evaluation.benchmarks import read_labelled_documents
from resolver.evaluation.documents import Document
from resolver.training import questions_data
from resolver.training.labels import SCHEMES, Labelled, labelled_document, labelled_question
from resolver.training.variants import as_transcript, excerpts

_EXCERPTS = " excerpts"


@dataclass(frozen=True)
class DocumentFile:
    """A file of labelled documents, or with `questions` the training part of a set of questions in `file`.

    Only documents whose name matches `names` are used, and one in `hold_out` of them is kept back.
    """

    file: Path
    scheme: str = "chains"
    names: str = ""
    hold_out: int = 0
    questions: str = ""

    @property
    def files(self) -> list[Path]:
        """The files that it reads."""
        return (
            [self.file / name for name in questions_data.SOURCES[self.questions]]
            if self.questions
            else [self.file]
        )

    def documents(self) -> list[Document]:
        """The documents to learn from."""
        found = read_labelled_documents(self.file)
        return [d for d in found if re.match(self.names, d.name) and not is_held_out(d.name, self.hold_out)]


@dataclass(frozen=True)
class Stage:
    """One run of the learning rate. `passes` is by source, or by "SOURCE excerpts" for its short excerpts."""

    rate: float
    passes: dict[str, float]


@dataclass(frozen=True)
class Recipe:
    """Sources by name, and stages in order.

    `model` is "documents" or "features". `start` is "pretrained", "shipped" or a model's folder.
    """

    model: str
    start: str
    sources: dict[str, DocumentFile]
    stages: list[Stage]

    def texts(self, name: str) -> list[list[Labelled]]:
        """The texts that a key of `passes` stands for, each in its forms."""
        return list(texts_of(self.sources[name.removesuffix(_EXCERPTS)], name.endswith(_EXCERPTS)))


def is_held_out(name: str, one_in: int) -> bool:
    """Whether a document is kept from training. That depends on its name alone."""
    return one_in > 0 and crc32(name.encode()) % one_in == 0


def read_table(path: Path) -> dict[str, Any]:
    """A recipe's TOML."""
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is not a recipe: {error}") from error


def read_recipe(path: Path) -> Recipe:
    """The recipe of a linker. Its paths are relative to the current folder."""
    table = read_table(path)
    try:
        sources = {
            name: DocumentFile(**row | {"file": Path(row["file"])}) for name, row in table["sources"].items()
        }
        stages = [
            Stage(float(row["rate"]), {k: float(v) for k, v in row["passes"].items()})
            for row in table["stages"]
        ]
        recipe = Recipe(table["model"], table["start"], sources, stages)
        missing = [file for source in sources.values() for file in source.files if not file.is_file()]
        for source in sources.values():
            re.compile(source.names)
    except (TypeError, KeyError, AttributeError, ValueError, re.error) as error:
        raise InputError(f"{path} is not a recipe: {error!r}") from error
    if missing:
        raise InputError(f"{path}: there is no file {missing[0]}")
    if recipe.model not in ("documents", "features"):
        raise InputError(f'{path}: the model must be "documents", "features" or "reader"')
    for name in (name.removesuffix(_EXCERPTS) for stage in recipe.stages for name in stage.passes):
        if name not in sources or sources[name].scheme not in SCHEMES:
            raise InputError(
                f"{path}: {name!r} must be a source with one of the schemes {', '.join(SCHEMES)}"
            )
    return recipe


def forms_of(document: Document, scheme: str) -> list[Labelled]:
    """A document as labelled and, if it has several speakers, also without them and as a transcript."""
    labelled = labelled_document(document, SCHEMES[scheme])
    if len({name for _, _, name in labelled.speakers}) < 2:
        return [labelled]
    return [labelled, replace(labelled, speakers=()), as_transcript(labelled)]


def texts_of(source: DocumentFile, short: bool) -> Iterator[list[Labelled]]:
    """Each text of a source in its forms, or with `short` each of its excerpts."""
    if source.questions:
        items = (
            item for twins in questions_data.split(source.questions, source.file).train for item in twins
        )
        yield from ([labelled] for item in items if (labelled := labelled_question(item)))
        return
    generator = random.Random(0)
    for document in source.documents():
        if short:
            sentences = [document.offsets.characters(sentence) for sentence in document.sentences]
            labelled = labelled_document(document, SCHEMES[source.scheme])
            yield from ([excerpt] for excerpt in excerpts(labelled, sentences, generator))
        else:
            yield forms_of(document, source.scheme)
