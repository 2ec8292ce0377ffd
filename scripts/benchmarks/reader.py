"""The encoders' speed, accuracy and memory, against fp32 torch with the same models."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional

from resolver.evaluation.benchmarks import Item
from resolver.reader import files
from resolver.reader.model import Reader
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER, pretrained
from resolver.reader.prompts import Prompter
from resolver.reader.runtime import load_encoder
from resolver.reader.sizes import SIZES, Size
from resolver.reader.tokens import END, START, WINDOW
from resolver.results import Question
from resolver.training import questions_data
from resolver.training.encoder import Encoder
from resolver.training.questions import scores_of
from resolver.training.questions_model import QuestionModel
from resolver.weights import shipped
from scripts.benchmarks.timing import Row, measure, measure_command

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
install({size!r}, {source!r})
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


def _fp32(size: Size, adapter: dict[str, torch.Tensor]) -> Encoder:
    checkpoint = pretrained(size) / CHECKPOINT
    return Encoder(
        checkpoint, size, 0, size.layers, adapter, device=torch.device("cpu"), precision=torch.float32
    )


def _accuracy(items: Sequence[Item], scores: Iterable[Any]) -> float:
    return 100 * float(np.mean([int(s.argmax()) == i.answer for i, s in zip(items, scores, strict=True)]))


def _reader_rows(size: Size, items: Sequence[Item]) -> Iterator[Row]:
    name, questions = f"reader {size.name}", [item.question for item in items]
    reader, adapter = Reader(size.name), load_file(size.adapter)
    scores = reader.score(questions)
    rate = len(questions) / measure(lambda: reader.score(questions)).cpu
    yield Row(f"{name}: speed", rate, "questions/CPU-s", _baseline_rate(size, questions), "fp32 transformers")
    exact = scores_of(
        QuestionModel(_fp32(size, adapter), adapter), Prompter(pretrained(size) / TOKENIZER), items
    )
    yield Row(f"{name}: held-out DPR", _accuracy(items, scores), "%", _accuracy(items, exact), "fp32")
    first = measure_command([sys.executable, "-c", _ANSWER.format(size=size.name, count=1)])
    yield Row(f"{name}: start and first answer", first.cpu, "CPU-s")
    many = measure_command([sys.executable, "-c", _ANSWER.format(size=size.name, count=200)])
    yield Row(f"{name}: peak memory, answering", many.peak_mb, "MB")
    with tempfile.TemporaryDirectory() as home:
        program = _INSTALL.format(size=size.name, home=home, source=str(pretrained(size)))
        install = measure_command([sys.executable, "-c", program])
    yield Row(f"{name}: checking and converting", install.cpu, "CPU-s")
    yield Row(f"{name}: peak memory, converting", install.peak_mb, "MB")


def _document_rows(items: Sequence[Item]) -> Iterator[Row]:
    adapter = shipped("documents.safetensors")
    encoder, exact = load_encoder("base", adapter), _fp32(SIZES["base"], load_file(adapter))
    tokens, _ = encoder.tokeniser.encode("".join(" " + item.question.text for item in items))
    windows = [[START, *tokens[n * WINDOW : (n + 1) * WINDOW - 2], END] for n in range(8)]
    found = encoder.many(windows)
    expected: list[np.ndarray] = []
    seconds = measure(lambda: encoder.many(windows)).cpu
    plain = measure(
        lambda: expected.extend(exact.upper(exact.lower([w]), [WINDOW]).numpy() for w in windows)
    ).cpu
    states = np.concatenate(expected)
    yield Row(
        "document encoder: speed", len(states) / seconds, "tokens/CPU-s", len(states) / plain, "fp32 torch"
    )
    errors = np.linalg.norm(np.concatenate(found) - states, axis=1)
    errors *= 100 / np.linalg.norm(states - states.mean(0), axis=1)
    yield Row("document encoder: mean error", float(errors.mean()), "% of distance from the mean")
    yield Row("document encoder: 99th percentile", float(np.quantile(errors, 0.99)), "% of the same")


@torch.inference_mode()
def run() -> Iterable[Row]:
    """Measure each installed size on the held-out part of DPR train, and the document encoder on GAP's."""
    torch.set_num_threads(1)
    for size in SIZES.values():
        if files.installed(size.name):
            yield from _reader_rows(size, questions_data.split("dpr").held_out)
    yield from _document_rows(questions_data.split("gap").held_out)
