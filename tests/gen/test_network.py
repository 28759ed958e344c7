from dataclasses import replace

import pytest
import torch

from corpora.vocabulary import END, PAD, START
from gen.attention import MultiHopAttention
from gen.network import Babbling, Prompts
from gen.settings import GeneratorSettings
from gen.softmax import Prediction, draw_negatives, full_loss, sampled_loss

TINY = GeneratorSettings(embedding_size=6, hidden_size=8, emotion_size=4, dropout=0)
VARIANTS = [
    {},
    {"hops": 0},
    {"layers": 1},
    {"emotion_size": 0},
    {"learn_to_start": False},
    {"start_sees_emotion": False},
    {"post_emotion": True},
    {"samples": 0},
]


def network(**changes):
    model = Babbling(replace(TINY, **changes), post_tokens=12, reply_tokens=12, emotions=3)
    for parameter in model.parameters():  # large enough for every path to matter
        torch.nn.init.normal_(parameter, std=0.5)
    return model


def prompts(posts=((4, 5, 6, END),), emotion=0, post_emotion=0):
    rows = (len(posts),)
    return Prompts(torch.tensor(posts), torch.full(rows, emotion), torch.full(rows, post_emotion))


def loss(model, given, replies=((7, 8, END),)):
    return sum(full_loss(*pair) for pair in model(given, torch.tensor(replies)))


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_padding_changes_nothing(changes):
    model = network(**changes)
    apart = loss(model, prompts()) + loss(model, prompts([[9, END]]), [[5, 6, 7, 8, END]])
    together = loss(
        model,
        prompts([[4, 5, 6, END, PAD], [9, END, PAD, PAD, PAD]]),
        [[7, 8, END, PAD, PAD], [5, 6, 7, 8, END]],
    )
    torch.testing.assert_close(together, apart)


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_every_weight_gets_gradient(changes):
    model = network(**changes)
    loss(model, prompts()).backward()
    for name, parameter in model.named_parameters():
        assert not parameter.numel() or parameter.grad.to_dense().any(), name


@pytest.mark.parametrize("learn_to_start", [True, False])
def test_learning_to_start_reads_no_start_symbol(learn_to_start):
    model, read = network(learn_to_start=learn_to_start), []
    model.reply_embedding.register_forward_pre_hook(lambda _, ids: read.extend(ids[0].flatten()))
    loss(model, prompts())
    assert read == ([7, 8] if learn_to_start else [START, 7, 8])


@pytest.mark.parametrize("sees", [True, False])
def test_the_first_word_follows_the_post_and_only_if_asked_the_emotion(sees):
    model = network(start_sees_emotion=sees)

    def first(given):
        return model.start(given)[0].logits()

    assert not torch.allclose(first(prompts()), first(prompts([[9, END]])))
    assert torch.allclose(first(prompts()), first(prompts(emotion=1))) != sees


@pytest.mark.parametrize("emotion_size", [0, 4])
def test_without_its_embedding_the_emotion_has_no_effect(emotion_size):
    model = network(emotion_size=emotion_size)
    assert (loss(model, prompts()) == loss(model, prompts(emotion=1))) == (emotion_size == 0)


@pytest.mark.parametrize("on", [True, False])
def test_the_posts_own_emotion_counts_only_if_turned_on(on):
    model = network(post_emotion=on)
    assert (loss(model, prompts()) != loss(model, prompts(post_emotion=2))) == on


def test_every_hop_gets_gradient():
    model, hops = network(hops=4), []
    model.attention.register_forward_hook(lambda _, __, output: hops.extend(output[1]))
    gradients = torch.autograd.grad(loss(model, prompts(), [[7, END]]), hops)
    assert len(gradients) == 4
    assert all(gradient.abs().sum() > 1e-4 for gradient in gradients)


def test_attention_is_the_papers_formula():
    attention = MultiHopAttention(hidden_size=5, emotion_size=2, hops=3)
    h, e, q = torch.randn(4, 5), torch.randn(2), torch.randn(5)
    source = attention.prepare(h[None], e[None], torch.zeros(1, 4, dtype=torch.bool))
    context, _ = attention(q[None], source)

    (U, V), (W, L) = attention.key.weight.split(5, dim=1), attention.query.weight.split(5)
    for _ in range(3):
        u = torch.tanh(W @ q + h @ U.T + V @ e + attention.key.bias) @ attention.score.weight[0]
        q = u.softmax(0) @ h + L @ q
    torch.testing.assert_close(context[0], q)


def test_the_sampled_loss_approaches_the_full_one():
    size = 2000
    zipf = -torch.arange(1, size + 1).log()
    prediction = Prediction(torch.randn(64, 8) / 3, torch.nn.Embedding(size, 8), zipf)
    targets = torch.multinomial(prediction.logits().softmax(1), 1)[:, 0]
    full = full_loss(prediction, targets).item()

    def error(samples):
        draws = (draw_negatives(size, samples, targets.device) for _ in range(20))
        return sum(abs(sampled_loss(prediction, targets, d).item() / full - 1) for d in draws) / 20

    errors = [error(samples) for samples in (10, 100, 1000, 1900, size)]
    assert errors == sorted(errors, reverse=True)
    assert errors[-2] < 0.01
    assert errors[-1] < 1e-5


def test_negatives_come_as_often_as_their_expected_counts_say():
    estimate = torch.zeros(50)
    for _ in range(3000):
        ids, log_expected = draw_negatives(50, 15, estimate.device)
        estimate[ids] += (-log_expected[ids]).exp() / 3000
    torch.testing.assert_close(estimate, torch.ones(50), atol=0.2, rtol=0)
