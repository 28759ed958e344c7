import hashlib
import threading
from contextlib import nullcontext
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from corpora.catalogue import downloads
from corpora.catalogue.loading import load_pairs, load_utterances
from corpora.catalogue.pairs import chitchat, ecg_rated_half, kuakua, lccc, restoration, stc
from corpora.errors import InputError
from corpora.records import Pair
from corpora.splits import stable_hash

CONTENT = "下雨了\t带伞\n".encode()


@pytest.fixture
def refusals():
    """The statuses with which the server answers before it serves anything."""
    return []


@pytest.fixture
def served(tmp_path, monkeypatch, refusals):
    """The one file of `guyu`, as a server on loopback offers it."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            return self.send_error(refusals.pop()) if refusals else super().do_GET()

    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    file = tmp_path / "dev.txt"
    file.write_bytes(CONTENT)
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/dev.txt"
    listing = tmp_path / "downloads.tsv"
    listing.write_text(
        "folder\tname\tsha256\turl\n"
        f"zh-pairs/guyu\tdev.txt\t{hashlib.sha256(CONTENT).hexdigest()}\t{url}\n"
    )
    monkeypatch.setattr("corpora.catalogue.downloads.DOWNLOADS", listing)
    monkeypatch.setenv("EMOREPLY_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield file
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_once(served):
    assert load_pairs("guyu") == [Pair("下雨了", "带伞")]
    served.unlink()
    assert load_pairs("guyu") == [Pair("下雨了", "带伞")]


def test_a_busy_server_is_asked_again_and_then_named_by_its_status(served, refusals):
    refusals += [429] * 6
    with pytest.raises(InputError, match="HTTP 429 Too Many Requests"):
        load_pairs("guyu")
    assert len(refusals) == 2
    assert load_pairs("guyu") == [Pair("下雨了", "带伞")]


def test_an_altered_download_is_refused_and_not_kept(served):
    served.write_bytes(CONTENT[:-4])
    with pytest.raises(InputError, match="wrong SHA-256"):
        load_pairs("guyu")
    assert not list(downloads.data_folder().rglob("*.txt"))


@pytest.mark.parametrize("altered", [False, True])
def test_a_member_of_an_archive_is_checked_by_its_own_hash(served, altered):
    with ZipFile(served, "w") as archive:
        archive.writestr("inner.txt", CONTENT + b"!" * altered)
    header, row = downloads.DOWNLOADS.read_text().splitlines()
    downloads.DOWNLOADS.write_text(f"{header}\tmember\n{row}\tinner.txt\n")
    with pytest.raises(InputError, match="wrong SHA-256") if altered else nullcontext():
        assert load_pairs("guyu") == [Pair("下雨了", "带伞")]


def test_a_failed_download_names_the_place_for_the_file(served):
    served.unlink()
    with pytest.raises(InputError, match=r"save it as .*guyu.dev\.txt"):
        load_pairs("guyu")


def test_a_changed_local_file_is_neither_used_nor_overwritten(served):
    local = downloads.fetch("zh-pairs/guyu") / "dev.txt"
    local.write_text("mine\tmine")
    with pytest.raises(InputError, match="not the published file"):
        load_pairs("guyu")
    assert local.read_text() == "mine\tmine"


def test_an_unknown_name_lists_the_corpora():
    with pytest.raises(InputError, match=r"no such file or corpus.*weibo"):
        load_pairs("wiebo")


@pytest.mark.parametrize(
    ("read", "files", "expected"),
    [
        (chitchat, {"train0.txt": "a\nb\nc\n\nd\ne\n\n"}, "ab bc de"),
        (
            restoration,
            {"valid.txt": "a\tb\tc\td\te\tf\t1\tx\n", "test.txt": ""},
            "ab bc cd de ef",
        ),
        (
            stc,
            {"stc_weibo_train_post_1": "a\nc\n", "stc_weibo_train_response_1": "b\nd\n"},
            "ab cd",
        ),
        (
            lccc,
            {
                "LCCC-base_test.json": '[["a","b","c"]]',
                "LCCC-base_valid.jsonl": '["d","e"]\n["l","m"]',
                "toy_data.json": '{"train":[["f","g"]]}',
                "toy_train.txt": "h\ti\n",
                "toy_valid.txt": "j\tk",
            },
            "ab bc de lm fg hi jk",
        ),
        (
            kuakua,
            {
                "content_list.json": '[{"info":{"title":"a"},"comment_list":["c"],'
                '"popular_list":["b"]}]',
                "kuakua.txt": '{"title":"d","replies":[{"content":"e"}]}\n',
            },
            "ab ac de",
        ),
    ],
)
def test_published_layouts_give_their_pairs(tmp_path, read, files, expected):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert [pair.post + pair.reply for pair in read(tmp_path)] == expected.split()


def test_the_first_99_rated_posts_by_hash_are_dev(tmp_path):
    posts = [f"post {number}" for number in range(120)]
    for name, column in {"Post": posts * 2, "Response": ["r"] * 240, "Emo": ["1"] * 240}.items():
        (tmp_path / f"dev_{name}.tsv").write_text("\n".join(column) + "\n")
    dev, test = (ecg_rated_half(tmp_path, dev=dev) for dev in (True, False))
    assert {pair.post for pair in dev} == set(sorted(posts, key=stable_hash)[:99])
    assert (len(dev), len(test)) == (198, 42)


def test_the_starter_corpus_has_six_different_emotions_for_each_post():
    pairs, posts = load_pairs("starter"), load_utterances("starter")
    assert len(posts) >= 200
    assert len({(pair.post, pair.emotion) for pair in pairs}) == len(pairs) == 6 * len(posts)
    assert len({(pair.post, pair.reply) for pair in pairs}) == len(pairs)
