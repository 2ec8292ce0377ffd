import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.reader.pretrained import CHECKPOINT, pretrained
from resolver.reader.quantisation import quantise, smooth
from resolver.reader.runtime import load_encoder
from resolver.reader.sizes import SIZES
from resolver.reader.tokens import END, START, WINDOW

STORY = (
    " The ferry left at dawn, and Ines watched the harbour shrink behind it. Her brother had packed bread,"
    ' two maps and 40 euros. "We will be there by noon," he said, though neither of them believed it.'
    " In 2019 the company cut its routes by 12%; islanders complained, and the council sued."
)


@settings(max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([0.0, 1.0, 30.0]))
def test_weights_are_rounded_closely_and_no_pair_can_saturate(seed, offset):
    weight = np.random.default_rng(seed).standard_t(3, (8, 64)).astype(np.float32) + offset
    weight[0] = 0
    levels, scale = quantise(weight)
    assert np.all(np.abs(levels * scale - weight.T) <= 0.501 * scale)
    pairs = np.stack([levels[::2], levels[1::2]]).astype(int)
    assert 255 * max(pairs.clip(min=0).sum(0).max(), -pairs.clip(max=0).sum(0).min()) < 2**15


@settings(max_examples=25)
@given(st.integers(0, 1000))
def test_smoothing_leaves_a_map_the_same(seed):
    generator = np.random.default_rng(seed)
    weight, bias, states = (generator.standard_normal(n, np.float32) for n in ((8, 64), 8, (5, 64)))
    new = smooth(weight, bias, generator.uniform(0.1, 30, (2, 64)))
    smoothed = ((states - new.centre) * new.shrink) @ new.weight.T + new.bias
    assert np.allclose(smoothed, states @ weight.T + bias, atol=1e-3)


def test_the_torch_encoder_is_that_of_transformers(published, tiny):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from resolver.training.encoder import Encoder

    config = transformers.RobertaConfig(
        hidden_size=tiny.width,
        intermediate_size=4 * tiny.width,
        num_hidden_layers=tiny.layers,
        num_attention_heads=1,
        max_position_embeddings=514,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
    )
    model = transformers.RobertaModel.from_pretrained(published, config=config, add_pooling_layer=False)
    encoder = Encoder(published / CHECKPOINT, tiny, 4, 1, device=torch.device("cpu"), precision=torch.float32)
    sequences = [[START, 264, 9079, END], [START, 123, 4, END], [START, 7, 8, 9, 10, END]]
    with torch.no_grad():
        expected = torch.cat([model(torch.tensor([tokens])).last_hidden_state[0] for tokens in sequences])
        assert torch.allclose(encoder.upper(encoder.lower(sequences), [4, 4, 6]), expected, atol=1e-4)


def test_integers_follow_fp32_at_every_word_of_a_full_window():
    torch = pytest.importorskip("torch")
    from safetensors.torch import load_file

    from resolver.training.encoder import Encoder

    size = SIZES["base"]
    integers = load_encoder("base", size.adapter)
    tokens = [START, *integers.tokeniser.encode(STORY * 6)[0][: WINDOW - 2], END]
    exact = Encoder(
        pretrained(size) / CHECKPOINT, size, 0, 12, load_file(size.adapter), precision=torch.float32
    )
    with torch.no_grad():
        expected = exact.upper(exact.lower([tokens]), [WINDOW]).cpu().numpy()
    found, other = integers.many([tokens, tokens[:9]])
    errors = np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected - expected.mean(0), axis=1)
    # RoBERTa parks attention on some full stops, and any rounding can tip one into or out of that state.
    is_stop = np.array(tokens) == integers.tokeniser.encode(".")[0][0]
    assert errors.mean() < 0.08 and errors[~is_stop].max() < 0.25 and (errors[is_stop] > 0.25).sum() <= 2
    assert found.dtype == np.float32 and np.array_equal(other, integers(tokens[:9]))
