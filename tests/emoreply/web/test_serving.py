"""`emoreply serve`, on loopback."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from emoreply import Bot, Decoding, Judge
from emoreply.web.app import LARGEST_REQUEST, create_app

POST = "周末去西湖看荷花，太美了"


@pytest.fixture(scope="module")
def bot():
    return Bot.load()


@pytest.fixture(scope="module")
def client(bot):
    return create_app(bot, Judge.load(), "bundled", hosts=["localhost"]).test_client()


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, "-m", "emoreply", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.terminate()


def test_replies_come_with_verdicts_and_each_hops_attention(bot, client):
    asked = {"post": POST, "strength": 2, "attention": True}
    found = client.post("/api/replies", json=asked).json["replies"]
    expected = bot.replies([POST], decoding=Decoding(strength=2))
    assert [(r["emotion"], r["reply"]) for r in found] == [(r.emotion, r.text) for r in expected]
    first, attention = found[0], found[0]["attention"]
    assert first["verdict"]["emotion"] == Judge.load().classify([first["reply"]])[0].emotion
    assert ("".join(attention["post"]), "".join(attention["reply"])) == (POST, first["reply"][1:])
    for steps in attention["hops"]:
        assert list(map(sum, steps)) == pytest.approx([1] * len(attention["reply"]), abs=0.01)


def test_texts_are_classified_in_order(client):
    body = json.dumps({"texts": ["太开心了", "气死我了\ud800"]})
    found = client.post("/api/classify", data=body, content_type="application/json").json
    assert [verdict["emotion"] for verdict in found["verdicts"]] == ["happiness", "anger"]


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {}}, 400, "'post'"),
        ({"json": {"post": " "}}, 400, "blank"),
        ({"json": {"post": 3}}, 400, "must be a text"),
        ({"json": {"post": POST, "emotion": "angy"}}, 400, "choose from"),
        ({"json": {"post": POST, "strength": 99}}, 400, "strength"),
        ({"json": {"post": POST, "beam": 999}}, 400, "no field"),
        ({"json": {"post": "a" * LARGEST_REQUEST}}, 413, "exceeds"),
        ({"data": "[" * 100_000, "content_type": "application/json"}, 400, "nested"),
        ({"data": '{"post": "a"}', "content_type": "text/plain"}, 415, "application/json"),
        ({"json": {"post": POST}, "headers": {"Host": "other.test"}}, 400, "not trusted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_why(client, request_, status, cause):
    response = client.post("/api/replies", **request_)
    assert (response.status_code, cause in response.json["error"]) == (status, True)


def test_without_the_extra_it_names_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress.server", None)
    assert run("serve").refused('pip install ".[serve]"')


@pytest.mark.slow
def test_twenty_clients_at_once_each_get_their_own_answers(bot, port):
    def ask(number):
        body = json.dumps({"post": f"我买了{number}个西瓜", "strength": 1 + number / 10})
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/api/replies", body, {"Content-Type": "application/json"})
        return [each["reply"] for each in json.load(connection.getresponse())["replies"]]

    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(ask, range(20)))
    for number, answer in enumerate(answers):
        alone = bot.replies([f"我买了{number}个西瓜"], decoding=Decoding(strength=1 + number / 10))
        assert answer == [reply.text for reply in alone]


@pytest.mark.slow
def test_the_page_in_a_browser(bot, port):
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "install Chromium, and put it on the PATH"
    home, requested, post = f"http://127.0.0.1:{port}/", [], f"<b>{POST}</b>"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(home)
        expect(page.locator("#model")).to_have_text("bundled")
        page.fill("#post", post)
        page.press("#post", "Enter")
        expect(page.locator(".reply")).to_have_text([reply.text for reply in bot.replies([post])])
        expect(page.locator(".hop")).to_have_text([post + "∎"] * 10)
        page.fill("#strength", "3")
        stronger = bot.replies([post], decoding=Decoding(strength=3))
        expect(page.locator(".reply")).to_have_text([reply.text for reply in stronger])
        page.fill("#post", "我想自杀")
        page.press("#post", "Enter")
        expect(page.locator(".reply")).to_have_text([bot.reply("我想自杀").text])
        expect(page.locator(".guard")).to_contain_text("self-harm")
    assert all(url.startswith(home) for url in requested)
