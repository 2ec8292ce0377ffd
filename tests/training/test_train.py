"""`precedent train`, and the folder that it writes."""

import hashlib
import json
import pickle
import re
import shutil

import pytest
import spacy

from indexing.sealed import checksum
from resolver import InputError, Resolver
from resolver.models import FORMAT
from resolver.training import loop
from resolver.weights import DATA

FIRMS = [
    "Altrex",
    "Norvale",
    "Orbitel",
    "Zentek",
    "Halden",
    "Dunmore",
    "Kestrel",
    "Pinnacle",
    "Lumico",
    "Varda",
]
UNSEEN = "Brexon hired Corvel. It signed the lease."


def record(number):
    """In these labels "It" is always the object, which the shipped model would not guess."""
    first, second = FIRMS[number % 10], FIRMS[(3 * number + 1 + number // 10 * 2) % 10]
    text = f"{first} {['hired', 'paid', 'thanked'][number % 3]} {second}. It signed the lease."
    start, it = text.rindex(second), text.index("It ")
    return {"text": text, "clusters": [[[start, start + len(second)], [it, it + 2]]]}


def write(path, records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records))
    return path


@pytest.fixture
def labelled(tmp_path):
    return write(tmp_path / "own.jsonl", map(record, range(30)))


def antecedent(resolver):
    return resolver.resolve(UNSEEN).pronouns[0].antecedents[0].text


def test_training_changes_the_answer_wherever_the_model_is_used(precedent, labelled, tmp_path, monkeypatch):
    monkeypatch.setattr("resolver.training.documents._STEP_TOKENS", {True: 50})
    folder = tmp_path / "model"
    outcome = precedent("train", labelled, "--output", folder, "--passes", 3)
    assert outcome.status == 0, outcome.err
    assert "pronouns right:" in outcome.out and "before" in outcome.out and "95% intervals" in outcome.out
    assert sorted(path.name for path in folder.iterdir()) == ["card.json", "documents.safetensors"]
    card = json.loads((folder / "card.json").read_text())
    assert (
        card["format"] == 1
        and card["data"][0]["name"] == "own.jsonl"
        and len(card["data"][0]["sha256"]) == 64
    )
    assert card["files"]["documents.safetensors"]["base_model"] == "FacebookAI/roberta-base"
    assert card["scores"]["documents"][1]["after"]["value"] == 1 and str(tmp_path) not in json.dumps(card)

    assert antecedent(Resolver(evidence=False)) == "Brexon"
    assert antecedent(pickle.loads(pickle.dumps(Resolver(model=folder, evidence=False)))) == "Corvel"
    (result,) = precedent("resolve", UNSEEN, "--model", folder, "--format", "json").json_lines()
    assert result["pronouns"][0]["antecedents"][0]["text"] == "Corvel"
    nlp = spacy.blank("en")
    nlp.add_pipe("precedent", config={"model": str(folder)})
    assert nlp(UNSEEN)._.coref_clusters == [[(13, 19), (21, 23)]]
    assert "--force" in precedent("train", labelled, "--output", folder).refusal()


def test_questions_train_the_reader(precedent, tmp_path):
    questions = [
        {
            "text": f"{firm} paid the {noun} because it was due.",
            "pronoun": "it",
            "candidates": [firm, f"the {noun}"],
            "answer": 1,
        }
        for firm, noun in zip(FIRMS, "bill rent fine tax fee debt toll levy wage loan".split(), strict=True)
    ]
    file, folder = write(tmp_path / "questions.jsonl", questions), tmp_path / "model"
    outcome = precedent("train", file, "--output", folder, "--reader", "base", "--passes", 1)
    assert outcome.status == 0 and "held-out questions" in outcome.out, outcome.err
    assert json.loads((folder / "card.json").read_text())["files"]["reader.safetensors"]["size"] == "base"
    answer = Resolver("reader", model=folder).resolve_pronoun(
        "Brexon paid the bill as it was due.", "it", ["Brexon", "the bill"]
    )
    assert answer.antecedents[0].text == "the bill"


@pytest.fixture
def recipe(labelled, tmp_path):
    path = tmp_path / "recipe.toml"
    path.write_text(
        f'model = "features"\nstart = "pretrained"\n[sources]\nown = {{ file = "{labelled}" }}\n'
        "[[stages]]\nrate = 3e-3\npasses = { own = 80 }\n"
    )
    return path


def test_an_interrupted_recipe_resumes_to_the_same_weights(precedent, recipe, tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    assert precedent("train", recipe, "--output", whole).status == 0
    assert antecedent(Resolver("evidence", model=whole, evidence=False)) == "Corvel"
    steps, share = [], loop.rate_share

    def stop_once(step, total):
        steps.append(step)
        if step == 9 and steps.count(9) == 1:
            raise KeyboardInterrupt
        return share(step, total)

    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(loop, "rate_share", stop_once)
    assert precedent("train", recipe, "--output", broken).status == 130
    with pytest.raises(InputError, match="not a model"):
        Resolver("evidence", model=broken).resolve(UNSEEN)
    stopped = len(steps)
    assert precedent("train", recipe, "--output", broken).status == 0
    assert steps[stopped] == 9
    assert (broken / "features.safetensors").read_bytes() == (whole / "features.safetensors").read_bytes()


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"text": "Ann left.", "clusters": [[[0, 3], [40, 43]]]}, "own.jsonl, line 3: .*outside the text"),
        ({"text": "Ann left."}, "own.jsonl, line 3: .*clusters"),
    ],
)
def test_bad_labels_are_named_before_any_training(precedent, tmp_path, bad, message):
    file = write(tmp_path / "own.jsonl", [record(0), record(1), bad])
    assert re.search(message, precedent("train", file, "--output", tmp_path / "model").refusal())
    assert not (tmp_path / "model").exists()


def test_one_document_is_too_few(precedent, tmp_path):
    file = write(tmp_path / "own.jsonl", [record(0), record(0)])
    assert "at least two documents" in precedent("train", file, "--output", tmp_path / "model").refusal()


def test_a_folder_of_other_files_is_left_alone(precedent, labelled, tmp_path):
    assert "is not empty" in precedent("train", labelled, "--output", tmp_path).refusal()
    assert [path.name for path in tmp_path.iterdir()] == ["own.jsonl"]


@pytest.fixture
def format_1(tmp_path):
    """The least that a folder of format 1 holds."""
    file = shutil.copyfile(DATA / "features.safetensors", tmp_path / "features.safetensors")
    card = {"format": 1, "files": {file.name: {"checksum": checksum(file)}}}
    (tmp_path / "card.json").write_text(
        json.dumps(card | {"combination": {"evidence confidence": {"bias": 0.0}}})
    )
    return tmp_path


def test_a_folder_brings_its_own_calibration(format_1):
    assert Resolver("evidence", model=format_1).resolve("Ann sang. She bowed.").pronouns[0].confidence == 0.5


def test_a_damaged_or_newer_folder_is_refused(precedent, format_1):
    def refusal():
        return precedent("resolve", UNSEEN, "--method", "evidence", "--model", format_1).refusal()

    (format_1 / "features.safetensors").write_bytes(b"")
    assert "features.safetensors is missing or damaged" in refusal()
    (format_1 / "card.json").write_text('{"format": 2, "files": {}}')
    assert "model format 2" in refusal()


def test_format_1_has_these_inputs_and_shapes():
    """A user's folder holds weights for exactly these. To change one needs a new format, and a migration."""
    from resolver.discourse import boundaries, head, network, pairs
    from resolver.discourse.mention_features import Sheet
    from resolver.syntax.mentions import mentions_in
    from resolver.syntax.parser import parse_text
    from resolver.training.head import new_head

    parse = parse_text("She left.")
    labels = [label.split()[0] for label in head.labels_of(Sheet(parse, mentions_in(parse)), 0)]
    shapes = [{name: tuple(w.shape) for name, w in new_head(9, 768, kind).items()} for kind in (True, False)]
    layout = json.dumps([pairs.FEATURES, network.KINDS, boundaries.REACH, labels, shapes])
    assert (FORMAT, hashlib.sha256(layout.encode()).hexdigest()[:12]) == (1, "8ebaa38438fc")
