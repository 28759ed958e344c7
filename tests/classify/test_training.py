from dataclasses import replace

import pytest

from classify.classifier import Classifier
from classify.metrics import agreement
from classify.settings import ClassifierSettings
from classify.training import ClassifierTask, LabelledDialogues, train_classifier
from corpora.records import Utterance
from corpora.splits import split_dialogues
from runtime.settings import TrainingSettings
from runtime.training.loop import fit

TINY = ClassifierSettings(
    tokenizer="characters", embedding_size=16, hidden_size=16, dropout=0.1, token_dropout=0
)


def accuracy_after_training(dialogues, folder, **changes):
    train, dev, test = split_dialogues(dialogues)
    model = Classifier.untrained(replace(TINY, **changes), train)
    settings = TrainingSettings(max_steps=100, batch_size=16, learning_rate=0.01)
    train_classifier(model, train, dev, settings, folder)
    return LabelledDialogues(Classifier.load(folder), test).score().accuracy


@pytest.mark.parametrize("changes", [{}, {"encoder": "cnn"}, {"encoder": "can", "adversarial": 0}])
def test_it_learns_the_words_that_show_an_emotion(toy_pairs, tmp_path, changes):
    texts = [[Utterance(pair.post + pair.reply, pair.emotion)] for pair in toy_pairs]
    assert accuracy_after_training(texts, tmp_path, **changes) == 1
    assert Classifier.stored_settings(tmp_path).context == "none"  # none could be learned


@pytest.mark.parametrize(
    ("encoder", "context"), [("bigru", "unif-agru"), ("bigru", "bigrua"), ("ket", "ket")]
)
def test_it_learns_an_emotion_that_only_the_turn_before_shows(
    toy_pairs, tmp_path, encoder, context
):
    dialogues = [[Utterance(p.post + p.reply), Utterance("是啊", p.emotion)] for p in toy_pairs]
    assert (
        accuracy_after_training(
            dialogues, tmp_path, encoder=encoder, context=context, adversarial=0
        )
        == 1
    )


def test_a_student_learns_its_teachers_doubt(tmp_path):
    doubt = {"like": 0.7, "anger": 0.3}
    train = [[Utterance("猫", "like", probabilities=doubt)], [Utterance("狗", "anger")]] * 2
    model = Classifier.untrained(replace(TINY, dropout=0, adversarial=0), train)
    data = LabelledDialogues(model, train)
    settings = TrainingSettings(max_steps=100, learning_rate=0.01, precision="float32")
    fit(ClassifierTask(model, data, data, balance=0), settings, tmp_path)
    assert model.classify(["猫"])[0].probabilities == pytest.approx(doubt, abs=0.02)


def test_the_saved_probabilities_are_calibrated_on_dev(tmp_path):
    train = [[Utterance("猫", "like")], [Utterance("狗", "anger")]] * 2
    dev = train * 2 + [[Utterance("猫", "anger")], [Utterance("狗", "like")]]
    model = Classifier.untrained(TINY, train)
    train_classifier(
        model, train, dev, TrainingSettings(max_steps=30, learning_rate=0.02), tmp_path
    )
    verdicts = Classifier.load(tmp_path).classify(["猫", "狗"])
    assert [v.probabilities["like"] for v in verdicts] == pytest.approx([0.8, 0.2], abs=0.05)


def test_micro_f1_leaves_out_other():
    score = agreement(["other", "other", "like", "anger"], ["other", "like", "like", "other"])
    assert score.micro_f1 == 0.5


def test_agreement_scores_only_what_has_a_label():
    score = agreement(["like", "like", "anger", None], ["like", "anger", "anger", "like"])
    assert (score.count, score.accuracy) == (3, pytest.approx(2 / 3))
    assert (score.classes["like"].recall, score.classes["anger"].precision) == (0.5, 0.5)
    assert (score.macro_f1, score.mean_recall) == pytest.approx((2 / 3, 0.75))
    assert agreement(list("aaab"), list("aaaa")).weighted_f1 == pytest.approx(3 / 4 * 6 / 7)
