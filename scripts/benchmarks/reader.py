"""The reader's speed, accuracy and memory, against plain fp32 transformers with the same model."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from resolver.evaluation.benchmarks import Item
from resolver.reader import files
from resolver.reader.checkpoint import map_names
from resolver.reader.conversion import adapted
from resolver.reader.model import Reader
from resolver.reader.network import Network
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import SIZES, Size
from resolver.results import Question
from scripts.benchmarks.timing import Row, measure, measure_command
from scripts.training import reader_data

BASELINE_BATCH = 32
_ANSWER = """
from resolver.reader.model import Reader
from resolver.syntax.questions import make_question
question = make_question("Mia thanked Zoe because she helped.", "she", ["Mia", "Zoe"])
Reader({size!r}).score([question] * {count})
"""
_INSTALL = """
import os
os.environ["PRECEDENT_HOME"] = {home!r}
from resolver.reader.files import install
install({size!r})
"""


def _one_pass_a_candidate(model: Any, tokenizer: Any, questions: Sequence[Question]) -> list[float]:
    """Each candidate's mean log-probability under a mask for each of its tokens, batched by length."""
    passes = []
    for question in questions:
        for candidate in question.candidates:
            tokens = tokenizer.encode(" " + candidate.text, add_special_tokens=False)
            masks = tokenizer.mask_token * len(tokens)
            passes.append((question.text[: question.start] + masks + question.text[question.end :], tokens))
    passes.sort(key=lambda each: len(tokenizer.encode(each[0])))
    scores = []
    for first in range(0, len(passes), BASELINE_BATCH):
        texts, targets = zip(*passes[first : first + BASELINE_BATCH], strict=True)
        batch = tokenizer(list(texts), padding=True, return_tensors="pt")
        for ids, logits, tokens in zip(batch["input_ids"], model(**batch).logits, targets, strict=True):
            at_masks = logits[ids == tokenizer.mask_token_id]
            scores.append(-float(functional.cross_entropy(at_masks, torch.tensor(tokens))))
    return scores


def _baseline_rate(size: Size, questions: Sequence[Question]) -> float:
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model = AutoModelForMaskedLM.from_pretrained(size.repository, revision=size.revision).eval()
    tokenizer = AutoTokenizer.from_pretrained(size.repository, revision=size.revision)
    _one_pass_a_candidate(model, tokenizer, questions[:1])
    return len(questions) / measure(lambda: _one_pass_a_candidate(model, tokenizer, questions)).cpu


def _fp32_scores(size: Size, questions: Sequence[Question]) -> list[Any]:
    """The scores of the same trained network without quantisation."""
    folder = files.download(size)
    weights = dict(adapted(folder / files.CHECKPOINT, size))
    maps = {
        name: partial(functional.linear, weight=weights[f"{name}.weight"], bias=weights[f"{name}.bias"])
        for name in map_names(size)
    }
    network = Network(size, weights, maps)
    prompts = list(map(Prompter(folder / files.TOKENIZER).prompt, questions))
    return network.upper(network.lower([prompt.tokens for prompt in prompts]), prompts)


def _accuracy(items: Sequence[Item], scores: Iterable[Any]) -> float:
    return 100 * float(np.mean([int(s.argmax()) == i.answer for i, s in zip(items, scores, strict=True)]))


@torch.inference_mode()
def _rows(size: Size, items: Sequence[Item]) -> Iterator[Row]:
    name, questions = f"reader {size.name}", [item.question for item in items]
    reader = Reader(size.name)
    scores = reader.score(questions)
    rate = len(questions) / measure(lambda: reader.score(questions)).cpu
    yield Row(f"{name}: speed", rate, "questions/CPU-s", _baseline_rate(size, questions), "fp32 transformers")
    exact = _accuracy(items, _fp32_scores(size, questions))
    yield Row(f"{name}: held-out DPR", _accuracy(items, scores), "%", exact, "the same adapter in fp32")
    words = [word for question in questions for word in question.text.split()]
    text = " ".join(words)
    spans = [(start, start + 1) for start in range(0, len(text), 50)]
    yield Row(f"{name}: embed", len(words) / measure(lambda: reader.embed(text, spans)).cpu, "words/CPU-s")
    first = measure_command([sys.executable, "-c", _ANSWER.format(size=size.name, count=1)])
    yield Row(f"{name}: start and first answer", first.cpu, "CPU-s")
    many = measure_command([sys.executable, "-c", _ANSWER.format(size=size.name, count=200)])
    yield Row(f"{name}: peak memory, answering", many.peak_mb, "MB")
    with tempfile.TemporaryDirectory() as home:
        install = measure_command([sys.executable, "-c", _INSTALL.format(size=size.name, home=home)])
    yield Row(f"{name}: conversion", install.cpu, "CPU-s")
    yield Row(f"{name}: peak memory, converting", install.peak_mb, "MB")


def run() -> Iterable[Row]:
    """Measure each installed size on one thread, on the held-out part of DPR train."""
    torch.set_num_threads(1)
    items = reader_data.split("dpr").held_out
    for size in SIZES.values():
        if files.installed(size.name):
            yield from _rows(size, items)
