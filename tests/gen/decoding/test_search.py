import itertools
import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.vocabulary import END, PAD, START, UNK, Vocabulary
from gen.decoding import rules
from gen.decoding.search import beam_search, sample

WORDS = [4, 5, 6]
CPU = torch.device("cpu")


class Fake:
    """A model given as a function from a request's number and its reply so far to logits."""

    def __init__(self, logits, requests=1):
        self.logits = logits
        self.rows = [(request, ()) for request in range(requests)]

    def start(self):
        return torch.stack([self.logits(*row) for row in self.rows]).log_softmax(1)

    def step(self, tokens):
        steps = zip(self.rows, tokens.tolist(), strict=True)
        self.rows = [(request, (*reply, token)) for (request, reply), token in steps]
        return self.start()

    def reorder(self, rows):
        self.rows = [self.rows[row] for row in rows]


def at_random(seed):
    def logits(request, reply):
        generator = torch.Generator().manual_seed(hash((seed, request, reply)))
        return 2 * torch.randn(7, generator=generator)

    return logits


def replies(found):
    return [tuple(row[: row.index(END)]) for row in found.tokens.tolist()]


def search(model, limits=(rules.no_special_tokens,), *, max_length=3, beam=3, length_penalty=1.0):
    return beam_search(
        model, limits, max_length=max_length, beam=beam, length_penalty=length_penalty
    )


@given(st.integers(0, 10**6), st.sampled_from([0, 0.6, 2]))
def test_a_wide_beam_equals_brute_force(seed, length_penalty):
    logits = at_random(seed)

    def score(request, reply):
        steps = enumerate((*reply, END))
        total = sum(logits(request, reply[:n]).log_softmax(0)[token] for n, token in steps)
        return total.item() / (len(reply) + 1) ** length_penalty

    every = [reply for n in range(4) for reply in itertools.product(WORDS, repeat=n)]
    best = [max(every, key=lambda reply: score(request, reply)) for request in range(2)]
    found = search(Fake(logits, 2), beam=40, length_penalty=length_penalty)
    assert replies(found) == best
    assert found.scores.tolist() == pytest.approx([score(0, best[0]), score(1, best[1])], abs=1e-4)

    how = {"max_length": 3, "beam": 40, "length_penalty": length_penalty, "keep": 4}
    several = beam_search(Fake(logits, 2), [rules.no_special_tokens], **how)
    ranked = [sorted(every, key=lambda reply: -score(request, reply)) for request in range(2)]
    assert replies(several) == ranked[0][:4] + ranked[1][:4]


def test_diversity_keeps_beams_with_other_openings_and_their_true_scores():
    def logits(_, reply):
        weights = {0: [0, 0.9, 0.09, 0.01], 1: [0, 0.5, 0.4, 0.1], 2: [1, 0, 0, 0]}[len(reply)]
        return torch.tensor([0, 0, 0, *weights]).log()

    how = {"max_length": 3, "beam": 2, "length_penalty": 0, "keep": 2}
    assert replies(beam_search(Fake(logits), [], **how)) == [(4, 4), (4, 5)]
    varied = beam_search(Fake(logits), [], **how, diversity=3)
    assert replies(varied) == [(4, 4), (5, 4)]
    assert varied.scores.exp().tolist() == pytest.approx([0.45, 0.045])


@given(st.integers(0, 10**6))
def test_beam_one_and_top_one_sampling_equal_greedy(seed):
    logits, greedy = at_random(seed), ()
    while len(greedy) < 8 and (token := END + int(logits(0, greedy)[END:].argmax())) != END:
        greedy += (token,)
    assert replies(search(Fake(logits), max_length=8, beam=1)) == [greedy]
    drawn = sample(
        Fake(logits), [rules.no_special_tokens], torch.rand(1, 9), temperature=1, top_k=1
    )
    assert replies(drawn) == [greedy]


@given(st.integers(0, 10**6))
def test_a_request_gets_the_same_reply_alone_and_in_a_batch(seed):
    logits = at_random(seed)
    alone = [search(Fake(lambda _, r, n=n: logits(n, r)), max_length=6, beam=2) for n in range(4)]
    batched = search(Fake(logits, 4), max_length=6, beam=2)
    assert replies(batched) == [replies(found)[0] for found in alone]


@pytest.mark.parametrize(("temperature", "share"), [(1, 0.75), (0.5, 0.9)])
def test_sampling_follows_the_tempered_probabilities(temperature, share):
    model = Fake(lambda *_: torch.tensor([0, 0, 0, 0.01, 3, 1, 0.5]).log(), 1000)
    draws = torch.linspace(0, 0.999, 1000)[:, None].repeat(1, 2)
    drawn = replies(sample(model, [], draws, temperature=temperature, top_k=2))
    assert set(drawn) == {(4,), (5,)}
    assert drawn.count((4,)) / 1000 == pytest.approx(share, abs=0.005)


def written(tokens, logits, beam):
    vocabulary = Vocabulary(tokens)
    limits = [
        rules.no_special_tokens,
        rules.NoEmptyReply(vocabulary, CPU),
        rules.NoLoops(vocabulary, CPU),
    ]
    (reply,) = replies(search(Fake(logits), limits, max_length=20, beam=beam))
    assert not {PAD, UNK, START} & set(reply)
    return vocabulary.decode(reply)


@pytest.mark.parametrize("beam", [1, 4])
def test_a_model_that_favours_unk_and_ending_still_says_something(beam):
    assert written([" ", "好"], lambda *_: torch.tensor([9.0, 9, 9, 8, 1, 0]), beam) == "好"


@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize("tokens", [["我", "也", "是"], ["我也", "是"], ["我也是"]])
def test_a_loop_is_cut(tokens, beam):
    def looping(_, reply):
        logits = torch.full((4 + len(tokens),), -50.0)
        logits[END], logits[4 + len(reply) % len(tokens)] = -9, 0
        return logits

    assert re.fullmatch("(我也是){1,2}", written(tokens, looping, beam))


def test_laughter_is_not_a_loop():
    def laughing(_, reply):
        return 20.0 * torch.eye(5)[4 if len(reply) < 3 else END]

    assert written(["哈"], laughing, 2) == "哈哈哈"


def test_a_token_is_penalised_once_however_often_it_was_used_and_a_lone_letter_never():
    repeats = rules.Repeats(Vocabulary(["好", "的", "ok", "p", "0"]), CPU)
    scores = repeats.penalise(2, torch.zeros(1, 9), torch.tensor([[4, 6, 4, 7, 8]]))
    assert scores.tolist() == [[0, 0, 0, 0, -2, 0, -2, 0, 0]]
