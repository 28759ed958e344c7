"""A generator's run from end to end: read, clean, label, split, train, and show the result."""

from pathlib import Path
from typing import TYPE_CHECKING

import torch

from corpora.catalogue import load_pairs
from corpora.cleaning import clean_pairs, describe_skipped
from corpora.emotions import in_order
from corpora.errors import InputError
from corpora.files import writing
from corpora.records import Pair
from corpora.splits import Splits, split_pairs
from corpora.writers import write_records
from emoreply import bundled
from emoreply.bot import Bot
from emoreply.judge import Judge
from emoreply.tables import describe_emotions, print_evaluation, print_table
from gen.evaluation.references import References
from gen.evaluation.scores import evaluate
from gen.generator import Generator
from gen.training import GeneratorTask
from runtime.console import say
from runtime.loop import fit

if TYPE_CHECKING:
    from emoreply.commands.train import Options

_SCORED_POSTS = 200
_SHOWN_POSTS = 3


def train_generator(options: "Options") -> Path:
    judge = Judge.load(device=options.training.device)
    splits = _prepare(options, judge)
    model = _starting_model(options, splits.train)
    # A rare label can fall wholly outside the training split.
    dev = [pair for pair in splits.dev if pair.emotion in model.emotions]
    if not dev:
        raise InputError("no dev pair has a label that is trained on; bring more pairs of each")
    task = GeneratorTask(model, splits.train, dev)

    folder = options.begin()
    size = sum(parameter.numel() for parameter in model.network.parameters())
    say(f"Training {size:,} weights into {folder}")
    fit(task, options.training, folder)
    for name, pairs in (("dev", splits.dev), ("test", splits.test)):
        with writing(folder / f"{name}.jsonl") as stream:
            write_records(pairs, stream)
    _show(Bot(model), judge, dev)
    return folder


def _prepare(options: "Options", judge: Judge) -> Splits[Pair]:
    rows = [pair for source in options.data for pair in load_pairs(source)]
    say(f"Read {len(rows):,} pairs from {', '.join(options.data)}.")
    pairs, skipped = clean_pairs(rows, replies_per_post=options.model.replies_per_post)
    for reason in describe_skipped(skipped):
        say(f"Skipped {reason}.")
    splits = split_pairs(_labelled(pairs, judge, posts=options.model.post_emotion))
    say(f"Split by post: {splits.describe()}.")
    say(f"Training replies: {describe_emotions(pair.emotion for pair in splits.train)}")
    return splits


def _labelled(pairs: list[Pair], judge: Judge, *, posts: bool) -> list[Pair]:
    """The pairs with their labels filled in, if any reply (or with `posts`, any post) has none."""
    missing = [pair for pair in pairs if not pair.emotion or (posts and not pair.post_emotion)]
    if not missing:
        return pairs
    if foreign := [n for n in in_order(p.emotion for p in pairs) if n not in judge.emotions]:
        raise InputError(
            f"line {missing[0].line} has no label, and the judge does not know "
            f"{', '.join(foreign)}; fill in every label"
        )
    say(f"{len(missing):,} pairs have no label: the bundled judge is labelling post and reply.")
    return judge.label(pairs)


def _starting_model(options: "Options", pairs: list[Pair]) -> Generator:
    torch.manual_seed(options.training.seed)
    if options.resume and options.out:
        return Generator.load_untrained(options.out)
    if not options.init:
        return Generator.untrained(options.model, pairs)
    origin = Generator.load(bundled.resolve(options.init, bundled.GENERATOR), device="cpu")
    if new := [name for name in in_order(p.emotion for p in pairs) if name not in origin.emotions]:
        raise InputError(f"{options.init} has no emotion {', '.join(new)}; train without --init")
    model = Generator(options.model, origin.emotions, origin.tokenizer, origin.vocabularies)
    model.network.load_state_dict(origin.network.state_dict())
    return model


def _show(bot: Bot, judge: Judge, dev: list[Pair]) -> None:
    posts = list(dict.fromkeys(pair.post for pair in dev))
    posts = posts[:: 1 + (len(posts) - 1) // _SCORED_POSTS]
    replies = [Pair(reply.post, reply.text, reply.emotion) for reply in bot.replies(posts)]
    print(f"\nReplies to {len(posts)} dev posts, which this run did not train on")
    print_evaluation(evaluate(replies, judge, References(dev)))
    for post in posts[:_SHOWN_POSTS]:
        print(f"\n{post}")
        print_table([["", p.emotion or "", p.reply] for p in replies if p.post == post], left=3)
    print(flush=True)
