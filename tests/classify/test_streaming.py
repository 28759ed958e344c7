from typing import get_args

import pytest

from classify.classifier import Classifier
from classify.settings import ClassifierSettings, ContextName
from corpora.errors import InputError
from corpora.records import Utterance

TURNS = ["你好", "今天下雨了", "", "好烦", "I hate rain", "带伞了吗", "没有"]


def classifier(context):
    settings = ClassifierSettings(
        tokenizer="characters", embedding_size=4, hidden_size=6, window=3, context=context
    )
    dialogue = [Utterance(text, "ab"[n % 2]) for n, text in enumerate(TURNS)]
    return Classifier.untrained(settings, [dialogue])


@pytest.mark.parametrize(
    "context", [c for c in get_args(ContextName) if c[:3] not in ("big", "ket")]
)
def test_a_stream_gives_the_batch_result(context):
    model = classifier(context)
    hear = model.stream()
    for text, verdict in zip(TURNS, model.classify_dialogues([TURNS]), strict=True):
        assert hear(text).probabilities == pytest.approx(verdict.probabilities, abs=1e-6)


@pytest.mark.parametrize("context", ["bigru", "bigrua"])
def test_a_model_that_reads_the_future_refuses_to_stream(context):
    with pytest.raises(InputError, match="later turns"):
        classifier(context).stream()
