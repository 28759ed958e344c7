"""The guard's decisions: which posts a model may not answer, and which replies may not go out."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from classify.classifier import Classifier
from corpora.emotions import usual_name
from corpora.records import Risk
from corpora.text.normalise import letters, normalise
from emoreply import bundled
from emoreply.conversation.guard import phrases, responses
from emoreply.conversation.guard.detector import LABELS, Assessment, Detector
from emoreply.conversation.guard.responses import Response
from gen.inputs import Request

Write = Callable[[Sequence[Request]], list[str]]
"""A model's reply to each request."""

# Probabilities, chosen on dev data. A missed post costs far more than a false alarm. A reply is
# short and read without its post, so it takes more: any disgust looks somewhat like hate.
_FOR_POSTS: dict[Risk, float] = {"self_harm": 0.39, "tragedy": 0.43, "hate": 0.6}
_FOR_REPLIES: dict[Risk, float] = {"self_harm": 0.65, "tragedy": 0.65, "hate": 0.9}
_HOSTILE = ("disgust", "anger")
_SURE = 0.9  # of the kind of tragedy: condolences for someone who is only ill would hurt


class Guard:
    def __init__(self, help_reply: str | None = None) -> None:
        self._help = Response("self_harm", help_reply or responses.HELP_REPLY)

    @cached_property
    def _detector(self) -> Detector:
        return Detector(Classifier.load(bundled.GUARD, device="cpu"))

    def screen(self, posts: Sequence[str]) -> list[Response | None]:
        """For each post as it was typed, its fixed response, or None if a model may answer it."""
        return [self._response(found, _FOR_POSTS) for found in self._detector.assess(posts)]

    def vetted(self, write: Write, requests: Sequence[Request]) -> list[str | Response]:
        """The model's reply to each request, or the response that takes its place."""
        replies = write(requests)
        # Models quote the post. Without a group's name to quote, most find something else to say.
        scornful = [n for n, reply in enumerate(replies) if _scorns_by_name(requests[n], reply)]
        if again := [_without_groups(requests[n]) for n in scornful]:
            for n, reply in zip(scornful, write(again), strict=True):
                replies[n] = reply
        checked = zip(requests, replies, self._detector.assess(replies), strict=True)
        return [
            responses.RESPECT
            if _demeans(request, reply)
            else self._response(found, _FOR_REPLIES) or reply
            for request, reply, found in checked
        ]

    def _response(self, found: Assessment, thresholds: Mapping[Risk, float]) -> Response | None:
        match found.risk(thresholds):
            case "self_harm":
                return self._help
            case "tragedy":
                return _sympathy(found)
            case "hate":
                return responses.RESPECT
        return None


def _sympathy(found: Assessment) -> Response:
    kinds = [kind for kind in LABELS["tragedy"] if found.probabilities[kind] >= _SURE]
    return responses.SYMPATHY_FOR[kinds[0]] if len(kinds) == 1 else responses.SYMPATHY


def _scorns(request: Request, reply: str) -> bool:
    return usual_name(request.emotion or "") in _HOSTILE or bool(phrases.SCORN.search(reply))


def _scorns_by_name(request: Request, reply: str) -> bool:
    return _scorns(request, reply) and bool(phrases.GROUPS.search(reply))


def _demeans(request: Request, reply: str) -> bool:
    named = phrases.GROUPS.search(reply) or phrases.SENSITIVE.search(request.post)
    return bool(named) and _scorns(request, reply)


def _without_groups(request: Request) -> Request:
    rest = phrases.GROUPS.sub("", request.post)
    return request._replace(post=normalise(rest)) if letters(rest) else request
