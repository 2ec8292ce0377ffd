"""Train a linker on labelled texts, stage by stage."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from safetensors.torch import load_file
from tqdm import tqdm

from resolver.discourse.neural_linker import SIZE
from resolver.examples.corpus import Corpus
from resolver.models import DOCUMENTS, Model
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER, pretrained
from resolver.reader.sizes import SIZES
from resolver.reader.tokens import Tokeniser
from resolver.training.encoder import Encoder, save_tensors
from resolver.training.folder import Folder
from resolver.training.labels import Labelled
from resolver.training.lessons import Lesson, lesson_of
from resolver.training.linker import LinkerTrainer, plan_of
from resolver.training.recipes import Stage

RANK, FROZEN_LAYERS = 32, 4
_STEP_TOKENS = {True: 800, False: 1_500}

type Texts = list[list[Lesson]]
"""Each text's lessons, one for each of its forms."""


def start_model(start: str) -> Model | None:
    """What "shipped", or a folder's path, stands for. "pretrained" is no model of ours."""
    return None if start == "pretrained" else Model(None if start == "shipped" else Path(start))


def lessons_of(texts: Iterable[Sequence[Labelled]], name: str, label: str) -> Texts:
    """The lessons for the linker whose file has this `name`."""
    encode = Tokeniser(pretrained(SIZES[SIZE]) / TOKENIZER).encode
    corpus = None if name == DOCUMENTS else Corpus(None)
    made = (
        [lesson for form in forms if (lesson := lesson_of(form, encode, corpus))]
        for forms in tqdm(list(texts), f"Reading {label}", unit="text", mininterval=5)
    )
    return list(filter(None, made))


def train_linker(
    name: str, sources: Mapping[str, Texts], stages: Sequence[Stage], start: Model | None, folder: Folder
) -> None:
    """Train `DOCUMENTS` or `FEATURES`, and draft its file."""
    size, saved = SIZES[SIZE], load_file(start.path(name)) if start else None
    encoder = (
        Encoder(pretrained(size) / CHECKPOINT, size, RANK, FROZEN_LAYERS, saved)
        if name == DOCUMENTS
        else None
    )
    trainer = LinkerTrainer(encoder, [forms[0] for texts in sources.values() for forms in texts], saved)
    for number, stage in enumerate(stages, 1):
        passes = [(sources[source], count) for source, count in stage.passes.items()]
        plan = plan_of(passes, 0, _STEP_TOKENS[encoder is not None])
        trainer.train(plan, stage.rate, folder.checkpoint(f"{Path(name).stem}-{number}"))
    save_tensors(trainer.tensors(), folder.draft(name))
    folder.add(name, **({"base_model": size.repository, "revision": size.revision} if encoder else {}))
