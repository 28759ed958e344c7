"""emoreply and OpenNMT-py, set up to do the same work, each through its own command."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from corpora.cleaning import clean_pairs
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import Pair
from corpora.splits import split_pairs
from corpora.text.tokenizers import Words
from gen.generator import Generator
from gen.settings import PRESETS
from runtime.training.monitor import TENSORBOARD

PEER = Path(".venv-peer/bin")
SIZES = PRESETS["babbling"]
VOCABULARY = 20_000
WARM_UP = 20
"""Steps that are not timed. Both toolkits log this often."""


class Recipe(NamedTuple):
    toolkit: str
    batch: int
    precision: str
    attend_after: bool = False
    rate: float = 1e-3

    def __str__(self) -> str:
        placement = ", --attend-after" * self.attend_after
        return f"{self.toolkit}, batch {self.batch}, {self.precision}{placement}"


class Run(NamedTuple):
    seconds_a_step: float
    """Without starting up, scoring and saving."""
    perplexities: dict[int, float]
    """By step, with UNK as one word."""


def write_corpus(pairs: Sequence[Pair], data: Path) -> None:
    """The pairs for us, and our splits and words for the peer. One label tells us no more."""
    pairs = [Pair(pair.post, pair.reply, "other", "other") for pair in pairs]
    with writing(data / "pairs.jsonl") as stream:
        write_records(pairs, stream)
    train, dev, _ = split_pairs(clean_pairs(pairs, replies_per_post=SIZES.replies_per_post)[0])
    for split, part in (("train", train), ("dev", dev)):
        for side in ("post", "reply"):
            texts = (Words().split(getattr(pair, side))[: SIZES.max_post_length] for pair in part)
            with writing(data / f"{split}.{side}") as stream:
                stream.writelines(" ".join(w.replace(" ", "_") for w in t) + "\n" for t in texts)
    call([PEER / "onmt_build_vocab", "-config", _peer_settings(data, data), "-n_sample", "-1"])


def train(recipe: Recipe, data: Path, out: Path, *, steps: int, eval_every: int = 10**6) -> Run:
    if recipe.toolkit != "emoreply":
        flags = f"""-batch_size {recipe.batch} -learning_rate {recipe.rate} -train_steps {steps}
            -valid_steps {eval_every} -config {_peer_settings(data, out)}"""
        inside_peer(recipe.precision, "train", *flags.split())
        (folder,) = (out / TENSORBOARD).iterdir()
        log = EventAccumulator(str(folder)).Reload()
        scored = log.Scalars("valid/ppl") if eval_every <= steps else []
        return Run(_step_time(log, "progress/xent", eval_every), {e.step: e.value for e in scored})

    flags = f"""--preset babbling --min-count 1 --max-vocab {VOCABULARY} --batch-size {recipe.batch}
        --max-steps {steps} --eval-every {eval_every} --precision {recipe.precision} --device cpu
        --learning-rate {recipe.rate} --data {data / "pairs.jsonl"} --out {out}"""
    more = ["--attend-after"] * recipe.attend_after
    call([sys.executable, "-m", "emoreply", "train", *flags.split(), *more])
    if min(len(words.tokens) for words in Generator.load(out).vocabularies.values()) < VOCABULARY:
        sys.exit(f"the corpus has fewer than {VOCABULARY:,} words a side")
    # Our own figure shares UNK's probability among the words behind it. The peer's does not.
    log = EventAccumulator(str(out / TENSORBOARD)).Reload()
    words = {w for path in data.glob("*.reply") for w in path.read_text(encoding="utf-8").split()}
    scores = zip(log.Scalars("dev/perplexity"), log.Scalars("dev/UNK rate"), strict=True)
    found = {e.step: e.value / math.pow(len(words) - VOCABULARY, unk.value) for e, unk in scores}
    return Run(_step_time(log, "train/loss", eval_every), found)


def _step_time(log: EventAccumulator, tag: str, eval_every: int) -> float:
    spans = ((a, b) for a, b in pairwise(log.Scalars(tag)) if a.step % eval_every)
    return fmean((b.wall_time - a.wall_time) / (b.step - a.step) for a, b in spans)


def _peer_settings(data: Path, out: Path) -> Path:
    def sides(split: str) -> dict[str, str]:
        return {"path_src": f"{data}/{split}.post", "path_tgt": f"{data}/{split}.reply"}

    settings = {
        "data": {"weibo": sides("train"), "valid": sides("dev")},
        "save_data": str(data / "peer"),
        "save_model": str(out / "model"),
        "save_checkpoint_steps": 10**6,
        "overwrite": True,
        "src_vocab": str(data / "post.vocab"),
        "tgt_vocab": str(data / "reply.vocab"),
        "src_vocab_size": VOCABULARY,
        "tgt_vocab_size": VOCABULARY,
        "rnn_type": "GRU",
        "layers": SIZES.layers,
        "hidden_size": SIZES.hidden_size,
        "word_vec_size": SIZES.embedding_size,
        "global_attention": "mlp",
        "dropout": [SIZES.dropout],
        "optim": "adam",
        "num_workers": 0,
        "report_every": WARM_UP,
        "tensorboard": True,
        "tensorboard_log_dir": str(out / TENSORBOARD),
    }
    with writing(path := out / "peer.yaml") as stream:
        json.dump(settings, stream)
    return path


def inside_peer(*arguments: str | Path) -> str:
    return call([PEER / "python", Path(__file__).with_name("inside_peer.py"), *arguments])


def call(command: Sequence[str | Path]) -> str:
    allowed = {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}  # the peer reads its own checkpoints
    result = subprocess.run(command, env=os.environ | allowed, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout
