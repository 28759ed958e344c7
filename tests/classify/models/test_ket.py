from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from classify.analysis.attributions import attributions
from classify.classifier import Classifier
from classify.knowledge.graph import Knowledge
from classify.knowledge.lexicons import Affect
from classify.models.graph_attention import ConceptAttention
from classify.settings import ARCHITECTURES
from classify.training import train_classifier
from corpora.records import Utterance
from runtime.settings import TrainingSettings

TINY = replace(ARCHITECTURES["ket"][0], embedding_size=16, hidden_size=16, window=2, dropout=0)
WORDS = ["rain", "wet", "sun", "warm", "the"]
EDGES = [("rain", "wet", 3), ("sun", "rain", 1), ("sun", "warm", 2)]


def knowing(model, edges):
    tokens = model.vocabularies["text"].spellings
    model.network.graph.set_knowledge(Knowledge.gather(tokens, edges, {}))
    return model


@pytest.fixture(scope="module")
def model():
    dialogue = [Utterance(word, "ab"[n % 2]) for n, word in enumerate(WORDS)]
    return knowing(Classifier.untrained(TINY, [dialogue]), EDGES)


def shares(verdicts):
    return [verdict.probabilities["a"] for verdict in verdicts]


def test_graph_attention_is_the_papers_formula():
    feelings = {"rain": Affect(0.5, 0), "wet": Affect(0, 0), "warm": Affect(0.6, 0)}
    graph, embedding = ConceptAttention(5), torch.nn.Embedding(5, 3)
    graph.set_knowledge(Knowledge.gather(WORDS, EDGES, feelings))
    graph.balance.data = balance = torch.rand(5)
    contexts = torch.randn(2, 3)
    attended = graph.attend(torch.tensor([4, 0]), torch.tensor([0, 1]), contexts, embedding)

    cosines = torch.cosine_similarity(contexts[1], embedding.weight[:3]).abs()
    related, affect = torch.tensor([1, 1, 0]) * cosines, torch.tensor([0, 1, 0.5])
    expected = (balance[:3] * related + (1 - balance[:3]) * affect).softmax(0)
    assert attended.concepts.tolist() == [4, 0, 1, 2]
    torch.testing.assert_close(attended.attention, torch.cat([torch.ones(1), expected]))


def test_memory_grows_with_the_edges_and_not_with_the_busiest_word():
    def stored_numbers(edges):
        graph = ConceptAttention(len(words))
        graph.set_knowledge(Knowledge.gather(words, edges, {}))
        return sum(tensor.numel() for tensor in graph.state_dict().values())

    words = [f"word{number}" for number in range(2000)]
    star = [(words[0], word, 1) for word in words[1:]]
    assert stored_numbers([]) <= 5 * len(words)
    assert 0 < stored_numbers(star) - stored_numbers([]) <= 6 * len(star)


texts = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


@settings(max_examples=15)
@given(st.lists(st.lists(texts, min_size=1, max_size=8), min_size=2, max_size=3))
def test_batched_equals_single_equals_streamed(model, dialogues):
    batched = shares(model.classify_dialogues(dialogues))
    single = [verdict for turns in dialogues for verdict in model.classify_dialogues([turns])]
    streamed = [verdict for turns in dialogues for verdict in map(model.stream(), turns)]
    assert shares(single) == pytest.approx(batched, abs=1e-5)
    assert shares(streamed) == pytest.approx(batched, abs=1e-5)


def test_knowledge_carries_over_to_unlabelled_words_and_is_saved_and_shown(tmp_path):
    kinds = {"like": "gift", "anger": "theft"}
    words = {emotion: [f"{emotion}{letter}" for letter in "abcdefgh"] for emotion in kinds}
    edges = [(word, kinds[emotion], 1) for emotion in kinds for word in words[emotion]]
    every = [[Utterance(word, emotion)] for emotion in kinds for word in words[emotion]]
    taught = [turns for turns in every if turns[0].text[-1] < "g"]
    model = knowing(Classifier.untrained(TINY, [*every, [Utterance("gift theft")]]), edges)
    model.network.embedding.weight.data.normal_(0, 0.02)
    train_classifier(
        model, taught, taught, TrainingSettings(max_steps=60, learning_rate=0.01), tmp_path
    )

    loaded, untaught = Classifier.load(tmp_path), ["likeg", "likeh", "angerg", "angerh"]
    assert [verdict.emotion for verdict in loaded.classify(untaught)] == [w[:-1] for w in untaught]
    attributed = attributions(loaded, [["likeh"], ["angerh"]])
    assert [[edge[:2] for edge in turn] for turn in attributed] == [
        [("likeh", "gift")],
        [("angerh", "theft")],
    ]
