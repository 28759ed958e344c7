import numpy as np
import pytest

from corpora.records import Pair
from gen.evaluation.matcher import Matcher
from gen.evaluation.matcher_task import MatcherTask
from runtime.settings import ModelSettings, TrainingSettings
from runtime.training.loop import fit

# No reply shares a character with its post, so only learning can match them.
PAIRS = [
    Pair(*texts)
    for texts in zip("子丑寅卯辰巳午未申酉戌亥", "鼠牛虎兔龙蛇马羊猴鸡狗猪", strict=True)
]


@pytest.fixture(scope="module")
def matcher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matcher")
    sizes = ModelSettings(tokenizer="characters", embedding_size=16, hidden_size=24, dropout=0)
    fit(
        MatcherTask(sizes, PAIRS, PAIRS),
        TrainingSettings(max_steps=100, learning_rate=0.01),
        folder,
    )
    return Matcher.load(folder)


def test_it_learns_which_post_a_reply_answers(matcher):
    assert matcher.relevance(PAIRS).min() == 1


def test_one_reply_to_every_post_scores_about_one_in_ten(matcher):
    fixed = [Pair(pair.post, "鼠") for pair in PAIRS]
    assert matcher.relevance(fixed).mean() == pytest.approx(0.1, abs=1e-6)


def test_fewer_than_ten_posts_cannot_be_scored(matcher):
    assert np.isnan(matcher.relevance(PAIRS[:9])).all()
