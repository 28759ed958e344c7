import pytest
import torch
from hypothesis import settings

from corpora.records import Pair

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

OPENINGS = {"like": "喜欢", "sadness": "可怜的", "anger": "别再提"}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("EMOREPLY_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def toy_pairs():
    """The emotion decides how a reply opens, and the post which animal it names."""
    return [
        Pair(f"{who}{verb}{animal}", opening + animal, emotion)
        for who in ["我", "你", "他们", "小朋友"]
        for verb in ["有", "看见", "在找", "抱起了"]
        for animal in "猫狗鱼鸟"
        for emotion, opening in OPENINGS.items()
    ]
