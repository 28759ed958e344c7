"""A reranker's run from end to end: read the sheets, split them by post, and train."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import torch

from corpora.errors import log
from corpora.records import Pair
from corpora.splits import is_reserved, split_pairs
from emoreply import bundled
from emoreply.pipelines.options import RerankerOptions
from gen.evaluation.rating_sheets import read_rated_pairs
from gen.generator import Generator
from gen.training.reranker_task import RatedPair, RerankerTask, moved_replies
from runtime.console import say
from runtime.folder import save_weights
from runtime.training import distributed
from runtime.training.loop import fit


def train_reranker(options: RerankerOptions) -> Path:
    generator = Generator.load(bundled.generator(options.init), device="cpu")
    qualities = _qualities(options, generator.emotions)
    splits = split_pairs(list(qualities))
    train = [RatedPair(pair, qualities[pair]) for pair in splits.train]
    dev = [RatedPair(pair, qualities[pair]) for pair in splits.dev + splits.test]
    moved = moved_replies(train)
    log.warning(
        f"Split by post: {len(train):,} rated replies train, and {len(dev):,} dev. "
        f"{len(moved):,} good replies were also moved to other posts, as bad ones."
    )
    torch.manual_seed(options.training.seed)
    task = RerankerTask(generator, train + moved, dev)
    with options.running() as folder:
        say(f"Training a reranker into {folder}")
        if distributed.is_main() and not options.continued:
            generator.save_description(folder)
            save_weights(generator.network.state_dict(), folder)
        fit(task, options.training, options.trained_in(folder))
    return folder


def _qualities(options: RerankerOptions, emotions: list[str]) -> dict[Pair, float]:
    """Each reply's mean over its raters."""
    ratings = defaultdict(list)
    for sheet in options.data:
        for pair, rating in read_rated_pairs(sheet, emotions, options.files):
            ratings[pair].append(rating.quality)
    kept = {pair: fmean(each) for pair, each in ratings.items() if not is_reserved(pair.post)}
    if reserved := len(ratings) - len(kept):
        log.warning(f"Skipped {reserved:,} replies to the task's judged posts.")
    return kept
