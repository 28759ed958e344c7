"""A generator's run from end to end: read, clean, label, split, train, and show the result."""

import math
from pathlib import Path

import torch

from corpora.emotions import in_order
from corpora.errors import InputError
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import Pair
from emoreply import bundled
from emoreply.bot import Bot
from emoreply.conversation.guard.settings import UNGUARDED
from emoreply.pipelines.generator_data import prepared
from emoreply.pipelines.options import GeneratorOptions
from emoreply.reports.tables import print_evaluation, print_table
from emoreply.scorers import load_scorers
from gen.evaluation.measures import Scorers
from gen.evaluation.references import References
from gen.evaluation.scores import ScoredReplies
from gen.generator import Generator
from gen.tokenised import TokenisedPairs
from gen.training.generator_task import GeneratorTask
from gen.training.start import new_generator
from runtime.console import say
from runtime.training import distributed
from runtime.training.loop import fit

_SCORED_POSTS = 50
_SHOWN_POSTS = 3


def train_generator(options: GeneratorOptions) -> Path:
    origin = _origin(options)
    tokenizer, device = origin.tokenizer if origin else None, options.training.device
    hints = options.files.keeping(origin.emotions if origin else ())
    splits = prepared(options.data, options.model, tokenizer, device, hints)
    if origin and options.continued:
        model = origin
    else:
        model = _starting_model(options, origin, splits.train)
    model.transitions = splits.transitions
    # A rare label can fall wholly outside the training split.
    dev = [pair for pair in splits.dev if pair.emotion in model.emotions]
    if not dev:
        raise InputError("no dev pair has a label that is trained on; bring more pairs of each")
    task = GeneratorTask(model, splits.train, dev)

    with options.running() as folder:
        size = sum(
            parameter.numel() for parameter in model.network.parameters() if parameter.requires_grad
        )
        say(f"Training {size:,} weights into {folder}")
        fit(task, options.training, folder)
        if distributed.is_main():
            for name, pairs in (("dev", splits.dev), ("test", splits.test)):
                with writing(folder / f"{name}.jsonl") as stream:
                    write_records(pairs, stream)
            _show(Bot(model, UNGUARDED), load_scorers(options.training.device), dev)
    return folder


def _origin(options: GeneratorOptions) -> Generator | None:
    """The model whose tokens this run keeps."""
    if options.continued:
        return Generator.load_untrained(options.continued)
    if options.init:
        return Generator.load(bundled.generator(options.init), device="cpu")
    return None


def _starting_model(
    options: GeneratorOptions, origin: Generator | None, pairs: TokenisedPairs
) -> Generator:
    torch.manual_seed(options.training.seed)
    if not origin:
        return new_generator(options.model, pairs, vectors=options.vectors)
    if new := [name for name in in_order(pairs.requests.emotions) if name not in origin.emotions]:
        raise InputError(
            f"{options.init} has no emotion {', '.join(new[:9])}; relabel with its own "
            f"({', '.join(origin.emotions)}), drop the labels, or train without --init"
        )
    model = Generator(options.model, origin.emotions, origin.tokenizer, origin.vocabularies)
    model.network.load_state_dict(origin.network.state_dict())
    return model


def _show(bot: Bot, scorers: Scorers, dev: list[Pair]) -> None:
    posts = list(dict.fromkeys(pair.post for pair in dev))
    posts = posts[:: math.ceil(len(posts) / _SCORED_POSTS)]
    replies = [Pair(reply.post, reply.text, reply.emotion) for reply in bot.replies(posts)]
    print(f"\nReplies to {len(posts)} dev posts, which this run did not train on")
    print_evaluation(ScoredReplies(replies, scorers).evaluate(References(dev)))
    for post in posts[:_SHOWN_POSTS]:
        print(f"\n{post}")
        print_table([["", p.emotion or "", p.reply] for p in replies if p.post == post], left=3)
    print(flush=True)
