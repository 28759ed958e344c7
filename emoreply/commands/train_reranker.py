"""emoreply train-reranker"""

from collections.abc import Sequence

from corpora.errors import InputError
from emoreply.commands.flags import parse
from emoreply.pipelines.options import RerankerOptions
from runtime.console import say


def main(flags: Sequence[str]) -> None:
    options = parse(RerankerOptions, flags, "train-reranker")
    if options.resume:
        options = parse(RerankerOptions, flags, "train-reranker", defaults=options.recorded())
    if not options.data:
        raise InputError("name the filled rating sheets with --data")
    options.check()
    from emoreply.pipelines.train_reranker import train_reranker

    say(f"Talk to it:  emoreply chat --model {train_reranker(options)}")
