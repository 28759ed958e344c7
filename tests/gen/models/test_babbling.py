from dataclasses import replace

import pytest
import torch

from corpora.text.vocabulary import END, PAD, START
from gen.inputs import Batch
from gen.models.attention import MultiHopAttention
from gen.models.babbling import Babbling
from gen.models.ecm import induce_lexicon
from gen.models.softmax import Copies, Gate, Prediction, draw_negatives, full_loss, sampled_loss
from gen.settings import GeneratorSettings

TINY = GeneratorSettings(embedding_size=6, hidden_size=8, emotion_size=4, dropout=0)
COPYING = {"shared_table": True, "copy": True}
VARIANTS = [
    {},
    {"hops": 0},
    {"layers": 1},
    {"attend_after": True},
    COPYING | {"attend_after": True},
    {"emotion_size": 0},
    {"learn_to_start": False},
    {"start_sees_emotion": False},
    {"post_emotion": True},
    {"samples": 0},
    {"two_way": True, "word_roles": True, "post_emotion_loss": 1},
    COPYING,
    COPYING | {"learn_to_start": False},
    {"internal_memory": True, "lexicon": 2, "samples": 0, "learn_to_start": False},
]


def network(**changes):
    model = Babbling(replace(TINY, **changes), post_tokens=12, reply_tokens=12, emotions=3)
    for parameter in model.parameters():  # large enough for every path to matter
        torch.nn.init.normal_(parameter, std=0.5)
    if model.settings.lexicon:
        model.external_memory.lexicon[7:10] = True
    return model


def batch(posts=((4, 5, 6, END),), emotion=0, post_emotion=1):
    rows, posts = (len(posts),), torch.tensor(posts)
    return Batch(posts, posts % 3, torch.full(rows, emotion), torch.full(rows, post_emotion))


def loss(model, given, replies=((7, 8, END),)):
    predictions, penalty = model(given, torch.tensor(replies))
    return sum(full_loss(*pair) for pair in predictions) + penalty


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_padding_changes_nothing(changes):
    model = network(**changes)
    apart = loss(model, batch()) + loss(model, batch([[9, END]]), [[5, 6, 7, 8, END]])
    together = loss(
        model,
        batch([[4, 5, 6, END, PAD], [9, END, PAD, PAD, PAD]]),
        [[7, 8, END, PAD, PAD], [5, 6, 7, 8, END]],
    )
    torch.testing.assert_close(together, apart)


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_every_weight_gets_gradient(changes):
    model = network(**changes)
    loss(model, batch(), [[4, 5, 8, END]]).backward()
    for name, parameter in model.named_parameters():
        assert not parameter.numel() or parameter.grad.to_dense().any(), name


@pytest.mark.parametrize("learn_to_start", [True, False])
def test_learning_to_start_reads_no_start_symbol(learn_to_start):
    model, read = network(learn_to_start=learn_to_start), []
    model.reply_embedding.register_forward_pre_hook(lambda _, ids: read.extend(ids[0].flatten()))
    loss(model, batch())
    assert read == ([7, 8] if learn_to_start else [START, 7, 8])


@pytest.mark.parametrize("sees", [True, False])
def test_the_first_word_follows_the_post_and_only_if_asked_the_emotion(sees):
    model = network(start_sees_emotion=sees)

    def first(given):
        return model.start(given)[0].log_probabilities()

    assert not torch.allclose(first(batch()), first(batch([[9, END]])))
    assert torch.allclose(first(batch()), first(batch(emotion=1))) != sees


@pytest.mark.parametrize("emotion_size", [0, 4])
def test_without_its_embedding_the_emotion_has_no_effect(emotion_size):
    model = network(emotion_size=emotion_size)
    assert (loss(model, batch()) == loss(model, batch(emotion=1))) == (emotion_size == 0)


@pytest.mark.parametrize("on", [True, False])
def test_the_posts_own_emotion_counts_only_if_turned_on(on):
    model = network(post_emotion=on)
    assert (loss(model, batch()) != loss(model, batch(post_emotion=2))) == on


def test_every_hop_gets_gradient():
    model, hops = network(hops=4), []
    model.attention.register_forward_hook(lambda _, __, output: hops.extend(output[1]))
    gradients = torch.autograd.grad(loss(model, batch(), [[7, END]]), hops)
    assert len(gradients) == 4
    assert all(gradient.abs().sum() > 1e-4 for gradient in gradients)


def test_attention_is_the_papers_formula():
    attention = MultiHopAttention(hidden_size=5, emotion_size=2, hops=3)
    h, e, q = torch.randn(4, 5), torch.randn(2), torch.randn(5)
    source = attention.prepare(h[None], e[None], torch.zeros(1, 4, dtype=torch.bool))
    context, _ = attention(q[None, None], source)

    (U, V), (W, L) = attention.key.weight.split(5, dim=1), attention.query.weight.split(5)
    for _ in range(3):
        u = torch.tanh(W @ q + h @ U.T + V @ e + attention.key.bias) @ attention.score.weight[0]
        q = u.softmax(0) @ h + L @ q
    torch.testing.assert_close(context[0, 0], q)


@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_steps_give_whole_distributions_and_the_teacher_forced_ones(changes):
    model, reply = network(**changes), torch.tensor([[4, 5, 9, END]])
    prediction, state = model.start(batch())
    stepped = [prediction.log_probabilities()]
    for token in reply.T[:-1]:
        prediction, state = model.step(token, state.select(torch.tensor([0])))
        stepped.append(prediction.log_probabilities())
    forced = [each.log_probabilities() for each, _ in model(batch(), reply).predictions]
    torch.testing.assert_close(torch.cat(stepped), torch.cat(forced))
    torch.testing.assert_close(torch.cat(stepped).exp().sum(1), torch.ones(4))


def test_a_dropped_condition_is_forgotten_and_leaves_other_rows_alone():
    model, first = network(word_roles=True, **COPYING), torch.tensor([True, False])

    def opening(given):
        return model.start(given)[0].log_probabilities()

    one, other = batch([[4, 5, END], [4, 5, END]]), batch([[9, END, PAD], [4, 5, END]])
    for dropped, alike in [
        (one.without_posts(first), other.without_posts()),
        (one.without_emotions(first), one._replace(emotions=one.emotions + 1).without_emotions()),
    ]:
        torch.testing.assert_close(opening(dropped)[0], opening(alike)[0])
        torch.testing.assert_close(opening(dropped)[1], opening(one)[1])


def test_the_gate_gives_the_lexicon_exactly_its_share():
    gate = Gate(torch.tensor([-1.0, 2.0]), torch.tensor([False, True, True, False]))
    shares = gate.divide(torch.randn(2, 4)).exp()
    torch.testing.assert_close(shares[:, 1:3].sum(1), gate.logits.sigmoid())


def test_the_lexicon_takes_words_that_lean_to_an_emotion_with_enough_cases():
    counts = torch.tensor([[0, 0, 0, 9, 90, 40, 1, 0, 1], [0, 0, 0, 90, 90, 1, 40, 1, 1]])
    assert induce_lexicon(counts, 1, emotional=[1]).nonzero().tolist() == [[6]]


@pytest.mark.parametrize(
    "copies", [None, Copies(torch.zeros(64, 3), torch.tensor([[5, 5, 900]] * 64))]
)
def test_the_sampled_loss_approaches_the_full_one(copies):
    size = 2000
    zipf = -torch.arange(1, size + 1).log()
    prediction = Prediction(torch.randn(64, 8) / 3, torch.nn.Embedding(size, 8), zipf, copies)
    targets = torch.multinomial(prediction.log_probabilities().exp(), 1)[:, 0]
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
