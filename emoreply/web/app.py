"""The routes. docs/serve.md describes the calls."""

from dataclasses import asdict
from threading import Lock
from typing import Any

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException

from corpora.errors import InputError
from corpora.text.normalise import normalise
from emoreply.bot import ALL, Bot, Reply
from emoreply.judge import Judge
from gen.attention_maps import attention_maps
from gen.generator import Generator
from gen.inputs import Request
from gen.settings import Decoding

LARGEST_REQUEST = 256 * 1024  # bytes
MOST_TEXTS = 1000

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_KINDS = {
    str: "a text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
}


def create_app(bot: Bot, judge: Judge, name: str, *, hosts: list[str] | None) -> Flask:
    """`hosts` are the names that it answers to, so that another site cannot pose as its own."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, TRUSTED_HOSTS=hosts)
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    model = bot.generator if isinstance(bot.generator, Generator) else None
    busy = Lock()  # one request keeps every core at work

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/model")
    def describe() -> Response:
        guided = model and model.settings.blanking
        strength = Decoding().guidance(model.settings)["strength"] if model and guided else None
        return jsonify(model=name, emotions=bot.emotions, strength=strength)

    @app.post("/api/replies")
    def replies() -> Response:
        asked = _fields(
            "post",
            post=(str,),
            emotion=(str, int),
            strength=(float, int),
            seed=(int,),
            attention=(bool,),
        )
        how = Decoding(strength=asked.get("strength"), seed=asked.get("seed", 0))
        with busy:
            found = bot.replies([asked["post"]], asked.get("emotion", ALL), decoding=how)
            verdicts = judge.classify([reply.text for reply in found])
            maps = [_attention_maps(model if asked.get("attention") else None, r) for r in found]
        records = [
            {
                "emotion": r.emotion,
                "reply": r.text,
                "mood": r.mood,
                "verdict": asdict(v),
                "attention": attention,
            }
            | ({"guard": r.guard} if r.guard else {})
            for r, v, attention in zip(found, verdicts, maps, strict=True)
        ]
        return jsonify(replies=records)

    @app.post("/api/classify")
    def classify() -> Response:
        texts = _fields("texts", texts=(list,))["texts"]
        if len(texts) > MOST_TEXTS or not all(isinstance(text, str) for text in texts):
            raise InputError(f"texts must be a list of up to {MOST_TEXTS:,} texts")
        with busy:
            verdicts = judge.classify([text.encode(errors="replace").decode() for text in texts])
        return jsonify(verdicts=verdicts)

    app.register_error_handler(InputError, lambda error: ({"error": str(error)}, 400))
    app.register_error_handler(HTTPException, lambda e: ({"error": e.description}, e.code))

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _fields(required: str, /, **kinds: tuple[type, ...]) -> dict[str, Any]:
    """The request's JSON object, less its nulls. Another site's form cannot send that type."""
    try:
        body = request.get_json()
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    if not isinstance(body, dict) or body.get(required) is None:
        raise InputError(f"send a JSON object with {required!r}")
    fields = {name: value for name, value in body.items() if value is not None}
    for name, value in fields.items():
        if name not in kinds:
            raise InputError(f"there is no field {name!r}; choose from {', '.join(kinds)}")
        if type(value) not in kinds[name]:
            raise InputError(f"{name} must be {_KINDS[kinds[name][0]]}")
    return fields


def _attention_maps(model: Generator | None, reply: Reply) -> dict[str, object] | None:
    if not model or reply.guard:
        return None
    found = attention_maps(model, Request(normalise(reply.post), reply.emotion), reply.text)
    return found._asdict() if found else None
