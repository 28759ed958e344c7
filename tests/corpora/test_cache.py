import pytest

from corpora.cache import cached
from corpora.errors import log


@pytest.mark.parametrize(
    ("content", "settings", "reused"), [("a", 1, True), ("b", 1, False), ("a", 2, False)]
)
def test_the_cache_goes_by_content_and_settings(
    tmp_path, monkeypatch, caplog, content, settings, reused
):
    monkeypatch.setattr("corpora.cache._WORTH_KEEPING", 0)
    monkeypatch.setattr(log, "propagate", True)
    (path := tmp_path / "corpus").write_text("a")
    cached(lambda: log.warning("Skipped 1.") or "first", [path], 1)
    path.write_text(content)
    assert cached(lambda: "second", [path], settings) == ("first" if reused else "second")
    assert caplog.messages.count("Skipped 1.") == 1 + reused
