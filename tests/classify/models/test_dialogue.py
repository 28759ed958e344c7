from dataclasses import replace
from typing import get_args

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from classify.models.aghmn import Memory
from classify.models.can_gru import DialogueGRU
from classify.models.dialogue import ENCODERS, DialogueNetwork
from classify.settings import ClassifierSettings, ContextName
from corpora.batching.sequences import Sequences

WINDOW = 3
TINY = ClassifierSettings(embedding_size=4, hidden_size=5, window=WINDOW)
CONTEXTS = [name for name in get_args(ContextName) if name != "ket"]

utterances = st.lists(st.integers(3, 11), min_size=1, max_size=6)
dialogues = st.lists(utterances, min_size=1, max_size=6)
few = settings(max_examples=15)


@torch.no_grad()
def logits(batch, **changes):
    torch.manual_seed(0)
    network = DialogueNetwork(replace(TINY, **changes), tokens=12, emotions=3).eval()
    tokens = Sequences.of([turn for turns in batch for turn in turns]).padded()
    return network(tokens, torch.tensor([n for turns in batch for n in range(len(turns))]))


def attention_gru(cell, memories, weights):
    state = torch.zeros_like(memories[0])
    for m, a in zip(memories, weights, strict=True):
        (wr_m, w_m), (ur_h, u_h) = cell.from_memory(m).chunk(2), cell.from_state(state).chunk(2)
        state = a * torch.tanh(w_m + torch.sigmoid(wr_m + ur_h) * u_h) + (1 - a) * state
    return state


def recalled_by_a_plain_loop(variant, memory, query, window):
    if not len(window):
        return query
    if variant.startswith("unif"):
        m = window + memory.fusion(window)[0]
    else:
        leftward = memory.fusion.leftward(window.flip(0))[0].flip(0)
        m = window + memory.fusion.rightward(window)[0] + leftward
    a = (m @ query).softmax(0)
    if variant.endswith("soft"):
        return query + a @ m
    output = query + attention_gru(memory.summaries[0], m, a)
    if variant.endswith("biagru"):
        return output + attention_gru(memory.summaries[1], m.flip(0), a.flip(0))
    return output


@pytest.mark.parametrize("variant", [name for name in CONTEXTS if "-" in name])
def test_the_memory_is_the_papers_loop(variant):
    memory, turns = Memory(variant, 5, WINDOW), torch.randn(7, 5)
    expected = [
        recalled_by_a_plain_loop(variant, memory, turns[n], turns[max(n - WINDOW, 0) : n])
        for n in range(7)
    ]
    torch.testing.assert_close(memory(turns, torch.arange(7)), torch.stack(expected))


@pytest.mark.parametrize(
    "changes",
    [{"context": name} for name in CONTEXTS] + [{"encoder": name} for name in ENCODERS],
    ids=str,
)
@few
@given(batch=st.lists(dialogues, min_size=2, max_size=4))
def test_batched_equals_single(changes, batch):
    singly = torch.cat([logits([turns], **changes) for turns in batch])
    torch.testing.assert_close(logits(batch, **changes), singly)


def test_reading_in_groups_of_like_length_keeps_the_order():
    batch = [[[4 + n % 7] * (30 if n == 5 else 1 + n % 3)] for n in range(70)]
    torch.testing.assert_close(logits(batch), torch.cat([logits([turns]) for turns in batch]))


@pytest.mark.parametrize("context", CONTEXTS)
def test_only_a_two_way_gru_lets_a_later_utterance_change_an_earlier_verdict(context):
    turns = [[4, 5], [6], [7, 8, 9], [10], [4], [11, 5]]
    early, late = logits([turns[:-1]], context=context), logits([turns], context=context)[:-1]
    assert torch.allclose(early, late, atol=1e-6) != context.startswith("bigru")


@pytest.mark.parametrize(
    ("context", "most"), [(Memory("bif-biagru", 5, WINDOW), WINDOW), (DialogueGRU("gru", 5), 1)]
)
def test_a_stream_keeps_a_past_of_bounded_size(context, most):
    past = torch.zeros(0, 5)
    for utterance in torch.randn(10, 1, 5):
        _, past = context.step(utterance, past)
    assert len(past) == most
