"""Sequence-level distillation (Kim and Rush, 2016): a teacher's best replies become pairs."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import torch
from rich.progress import track

from corpora.catalogue.loading import stream_posts
from corpora.errors import InputError, log
from corpora.files import write_json, writing
from corpora.formats.writers import write_records
from corpora.records import Pair
from corpora.splits import is_reserved, stable_hash
from corpora.text.normalise import normalise
from emoreply import bundled
from emoreply.conversation.guard.guard import Guard
from emoreply.pipelines.options import DistilOptions
from gen.generator import Generator, Scored
from gen.inputs import Request
from runtime.console import console
from runtime.device import device_of, pick_precision
from runtime.weights import checksum

_POSTS_AT_ONCE = 1000


def distil(options: DistilOptions) -> int:
    """Write the pairs, and count them. Until then, finished parts wait in a folder beside them."""
    teacher = Generator.load(bundled.generator(options.model), device=options.device)
    parts = _Parts(teacher, options)
    with writing(options.out) as stream:
        posts = _posts(options)
        starts = range(0, len(posts), _POSTS_AT_ONCE)
        shown = track(starts, "", console=console, transient=True, disable=not console.is_terminal)
        answers = chain.from_iterable(parts.answer(posts[n : n + _POSTS_AT_ONCE]) for n in shown)
        pairs = list(_best(list(answers), options.drop))
        write_records(pairs, stream)
    parts.remove()
    return len(pairs)


def _posts(options: DistilOptions) -> list[str]:
    """Each once, less those that no model may learn to answer."""
    rows = (row for source in options.posts for row in stream_posts(source, options.files))
    posts = list(filter(None, dict.fromkeys(normalise(row.text) for row in rows)))
    screened = zip(posts, Guard().screen(posts), strict=True)
    kept = [post for post, response in screened if not (response or is_reserved(post))]
    log.warning(
        f"Answering {len(kept):,} different posts. "
        f"Skipped {len(posts) - len(kept):,} that the guard answers or the task judges."
    )
    if not kept:
        raise InputError(f"no post of {', '.join(options.posts)} is left; bring others")
    return kept


def _best(answers: Sequence[tuple[Request, Scored]], drop: float) -> Iterator[Pair]:
    """Within each emotion, or the hardest would be the one that the student sees least."""
    floors = {}
    for emotion in {request.emotion for request, _ in answers}:
        scores = sorted(found.score for request, found in answers if request.emotion == emotion)
        floors[emotion] = scores[int(drop * len(scores))]
    for request, found in answers:
        if found.score >= floors[request.emotion]:
            yield Pair(request.post, found.reply, request.emotion)


class _Parts:
    """The teacher's replies, kept on disk under a hash of all that decides them."""

    def __init__(self, teacher: Generator, options: DistilOptions) -> None:
        self._teacher, self._options = teacher, options
        self._folder = options.out.with_name(f"{options.out.name}.parts")
        self._used: list[Path] = []
        networks = [model.network for model in (teacher, teacher.reranker) if model]
        precision = pick_precision(device_of(teacher.network), options.precision)
        weights = [checksum({k: w.cpu() for k, w in n.state_dict().items()}) for n in networks]
        self._key = repr((weights, precision, options.decoding))
        if precision == "bfloat16":  # autocast would convert every weight again at each step
            for network in networks:
                network.to(torch.bfloat16)

    def answer(self, posts: list[str]) -> list[tuple[Request, Scored]]:
        requests = [Request(post, emotion) for post in posts for emotion in self._teacher.emotions]
        path = self._folder / f"{stable_hash(self._key + repr(posts)):064x}.json"
        if not path.exists():
            how = self._options.decoding, self._options.batch_size
            write_json(path, self._teacher.scored_replies(requests, *how), indent=None)
        self._used.append(path)
        found = (Scored(*each) for each in json.loads(path.read_bytes()))
        return list(zip(requests, found, strict=True))

    def remove(self) -> None:
        """Parts that other settings wrote stay, as that run may yet go on."""
        for path in self._used:
            path.unlink()
        if not any(self._folder.iterdir()):
            self._folder.rmdir()
