from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from resolver.reader import files
from resolver.reader.loading import load_network
from resolver.reader.model import Reader
from resolver.reader.prompts import END, START
from resolver.reader.sizes import SIZES
from resolver.syntax.questions import make_question

# The right candidate comes first.
CASES = [
    ("The nurse bandaged the cyclist because he was bleeding.", "he", ["the cyclist", "The nurse"]),
    ("The nurse bandaged the cyclist because he was on duty.", "he", ["The nurse", "the cyclist"]),
    ("Omar returned the ladder to Felix and thanked him for the loan.", "him", ["Felix", "Omar"]),
    ("The vet examined the horse because its leg was swollen.", "its", ["the horse", "The vet"]),
    ("Before she retired from surgery, Dr. Okafor operated on Lena.", "she", ["Dr. Okafor", "Lena"]),
    (
        "I put a loaf, a knife and a bottle of milk from the farm on the table. Later I drank it.",
        "it",
        ["a bottle of milk from the farm", "a loaf", "a knife", "the table"],
    ),
    ("the goats got into the cabbages and ate them all", "them", ["the cabbages", "the goats"]),
]
QUESTIONS = [make_question(*case) for case in CASES]


@pytest.fixture(scope="module")
def scores(reader):
    return reader.score(QUESTIONS)


def same(left, right):
    return [row.tobytes() for row in left] == [row.tobytes() for row in right]


def test_plain_cases_are_right(scores):
    assert [int(row.argmax()) for row in scores] == [0] * len(CASES)


def test_scores_are_log_probabilities_with_none_last(reader, scores):
    assert [len(row) for row in scores] == [len(q.candidates) + 1 for q in QUESTIONS]
    assert all(row[-1] == -np.inf and np.exp(row).sum() == pytest.approx(1, abs=1e-5) for row in scores)
    assert reader.score([]) == []


def test_none_is_chosen_when_the_antecedent_is_not_offered(reader):
    text = "Ines Duarte is a painter. A friend of Clara Voss and Maja Lind, she is known for seascapes."
    offers = [["Clara Voss", "Maja Lind"], ["Clara Voss", "Ines Duarte"]]
    rows = reader.score(make_question(text, "she", offer, allow_none=True) for offer in offers)
    assert [int(row.argmax()) for row in rows] == [2, 1]


def test_the_batch_does_not_matter(reader, scores):
    assert same([reader.score([question])[0] for question in QUESTIONS], scores)
    assert same(reader.score(QUESTIONS[::-1] * 4), scores[::-1] * 4)


def test_the_order_of_candidates_does_not_matter(reader, scores):
    backward = reader.score(replace(q, candidates=q.candidates[::-1]) for q in QUESTIONS)
    assert same([row[-2::-1] for row in backward], [row[:-1] for row in scores])


@pytest.mark.parametrize("threads", [1, 3])
def test_the_number_of_threads_does_not_matter(reader, scores, threads):
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        assert same(reader.score(QUESTIONS), scores)
    finally:
        torch.set_num_threads(usual)


def test_threads_can_share_a_reader_from_its_first_use(scores):
    fresh = Reader("large")
    with ThreadPoolExecutor(3) as pool:
        assert same(pool.map(lambda question: fresh.score([question])[0], QUESTIONS), scores)


def test_no_tensor_is_left_on_the_cpu_for_another_device(prompter):
    size = SIZES["large"]
    network = load_network(files.converted_folder(size), size, torch.device("meta"))
    prompt = prompter.prompt(replace(QUESTIONS[0], allow_none=True))
    (row,) = network.upper(network.lower([prompt.tokens]), [prompt])
    assert row.is_meta and row.shape == (3,)


def test_vectors_follow_those_of_transformers(reader, prompter, published):
    transformers = pytest.importorskip("transformers")
    size = SIZES["large"]
    config = transformers.RobertaConfig(
        hidden_size=size.width,
        intermediate_size=4 * size.width,
        num_hidden_layers=size.frozen,
        num_attention_heads=16,
        max_position_embeddings=514,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
    )
    model = transformers.RobertaModel.from_pretrained(published, config=config, add_pooling_layer=False)
    text = "The nurse thanked him for the ladder."
    with torch.no_grad():
        states = model(torch.tensor([[START, *prompter.encode(" " + text)[0], END]])).last_hidden_state
    expected = states[0, 1:-2].numpy()
    vectors = reader.embed(text, [(text.index(word), text.index(word) + 3) for word in text.split()])
    assert np.linalg.norm(vectors - expected) < 0.15 * np.linalg.norm(expected - expected.mean(0))


def test_a_vector_in_a_long_text_is_that_of_its_own_word(reader):
    text = "Rain fell on the hills all week. " * 2000 + "The nurse slept."
    spans = [(len(text) - 12, len(text) - 7), (17, 22), (33_017, 33_022)]
    nurse, hills, later_hills = vectors = reader.embed(text, spans)
    assert vectors.dtype == np.float32 and vectors.shape == (3, reader.width)
    assert np.linalg.norm(hills - later_hills) < np.linalg.norm(hills - nurse)
    assert np.array_equal(reader.embed(text, spans[:1])[0], nurse)


def test_vectors_of_nothing(reader):
    assert reader.embed("Rain fell.", []).shape == (0, reader.width)
    assert np.isfinite(reader.embed(" \n", [(0, 1)])).all()
