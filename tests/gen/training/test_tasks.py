from dataclasses import replace

import numpy as np
import pytest
import torch

from corpora.errors import InputError
from corpora.records import Pair
from corpora.splits import split_pairs
from corpora.text.vocabulary import END
from gen.decoding.guidance import NetworkDecoder
from gen.decoding.rules import no_special_tokens
from gen.decoding.search import beam_search
from gen.generator import Generator
from gen.inputs import Request
from gen.models.softmax import full_loss
from gen.settings import Decoding, GeneratorSettings
from gen.tokenised import TokenisedPairs
from gen.training.generator_task import EncodedPairs, GeneratorTask
from gen.training.start import new_generator
from runtime.settings import TrainingSettings
from runtime.training.loop import fit

TINY = GeneratorSettings(
    tokenizer="characters", embedding_size=32, hidden_size=64, emotion_size=8, samples=8, dropout=0
)
ECM = {"learn_to_start": False, "samples": 0, "steps": 500, "internal_memory": True, "lexicon": 2}


def untrained(settings, pairs):
    return new_generator(settings, TokenisedPairs.of(pairs, settings))


def trained(pairs, folder, *, steps=300, precision="float32", **changes):
    splits = split_pairs(pairs)
    model = untrained(replace(TINY, **changes), splits.train)
    settings = TrainingSettings(
        max_steps=steps, batch_size=16, learning_rate=0.006, precision=precision
    )
    fit(GeneratorTask(model, splits.train, splits.dev), settings, folder)
    return model


def share_right_on_unseen_posts(model, pairs):
    test = split_pairs(pairs).test
    replies = model.reply([Request(pair.post, pair.emotion) for pair in test], Decoding())
    return np.mean([reply == pair.reply for reply, pair in zip(replies, test, strict=True)])


@pytest.mark.parametrize(
    "changes",
    [{}, {"precision": "bfloat16"}, {"learn_to_start": False, "samples": 0, "steps": 500}, ECM],
    ids=str,
)
def test_a_tiny_model_learns_a_task_where_the_emotion_decides_the_reply(
    toy_pairs, tmp_path, changes
):
    trained(toy_pairs, tmp_path, **changes)
    assert share_right_on_unseen_posts(Generator.load(tmp_path), toy_pairs) == 1


def test_a_copying_model_quotes_a_word_that_no_training_reply_held(tmp_path):
    things = [a + b for a in "红蓝黄绿白黑" for b in "猫狗鱼鸟马牛"]
    pairs = [
        Pair(f"{who}有{thing}", f"喜欢{thing}", "like") for who in "我你他" for thing in things
    ]
    pairs += [Pair(f"{who}想紫兔", "好", "other") for who in "我你他她它"]
    model = trained(pairs, tmp_path, steps=200, shared_table=True, copy=True, two_way=True)
    assert model.reply([Request("我有紫兔", "like")], Decoding()) == ["喜欢紫兔"]


def test_guidance_turns_the_emotion_and_the_post_up_and_down(toy_pairs, tmp_path):
    model = trained(toy_pairs, tmp_path, blanking=0.2)
    requests = [
        Request(f"我有{animal}", emotion) for animal in "猫狗" for emotion in model.emotions
    ]

    def replies(**guidance):
        return model.reply(requests, Decoding(**guidance))

    assert len(set(replies(strength=2, focus=2))) == 6
    assert len(set(replies(strength=0, focus=1))) < 6
    assert len(set(replies(strength=1, focus=0))) < 6


def test_guidance_is_refused_by_a_model_that_never_learned_to_do_without(toy_pairs):
    with pytest.raises(InputError, match="--strength needs"):
        untrained(TINY, toy_pairs).reply([Request("我", "like")], Decoding(strength=2))


def test_without_emotion_embeddings_it_can_only_guess(toy_pairs, tmp_path):
    trained(toy_pairs, tmp_path, emotion_size=0)
    assert 0 < share_right_on_unseen_posts(Generator.load(tmp_path), toy_pairs) <= 1 / 3


@pytest.mark.parametrize("learn_to_start", [True, False])
@torch.no_grad()
def test_the_searchs_score_is_the_teacher_forced_score(toy_pairs, learn_to_start):
    model = untrained(replace(TINY, learn_to_start=learn_to_start), toy_pairs)
    for parameter in model.network.double().parameters():  # large, so that every path matters
        torch.nn.init.normal_(parameter, std=0.3)
    requests = model.encode([Request(pair.post, pair.emotion) for pair in toy_pairs])
    rows, cpu = np.arange(0, len(toy_pairs), 25), torch.device("cpu")
    decoder = NetworkDecoder(model.network, requests.batch(rows, cpu))
    found = beam_search(decoder, [no_special_tokens], max_length=6, beam=3, length_penalty=2)
    for row, tokens, score in zip(rows, found.tokens, found.scores, strict=True):
        predictions, _ = model.network(requests.batch(row[None], cpu), tokens[None])
        length = tokens.tolist().index(END) + 1
        forced = -sum(full_loss(*pair) for pair in predictions) / length**2
        torch.testing.assert_close(score, forced)


def test_a_cut_reply_is_not_taught_to_end_there(toy_pairs):
    model = untrained(replace(TINY, max_reply_length=3), toy_pairs)
    pairs = [Pair("我", "喜欢猫", "like"), Pair("我", "可怜的猫", "like")]
    whole, cut = EncodedPairs(model, pairs).replies.padded().tolist()
    assert whole[3] == END
    assert END not in cut


def test_a_smaller_vocabulary_does_not_flatter_perplexity(toy_pairs, tmp_path):
    def figures(max_vocab):
        model = trained(toy_pairs, tmp_path / str(max_vocab), steps=100, max_vocab=max_vocab)
        with torch.no_grad():
            return GeneratorTask(model, *split_pairs(toy_pairs)[:2]).validate().figures

    whole, cut = figures(100), figures(2)
    assert cut["UNK rate"] > 0.5 > whole["UNK rate"]
    assert cut["perplexity"] > 2 * whole["perplexity"]
