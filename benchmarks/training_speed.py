"""Training speed beside OpenNMT-py's: the same pairs, sizes, batch and threads, in one run.

    make peer
    python -m benchmarks.training_speed

Each toolkit trains through its own command, and is timed by its own TensorBoard log, between two
steps. That leaves out starting up, building vocabularies and saving.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import torch
import tyro
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from corpora.catalogue import load_pairs
from corpora.cleaning import clean_pairs
from corpora.files import writing
from corpora.splits import split_pairs
from corpora.tokenizers import Words
from corpora.writers import write_records
from emoreply import Judge
from gen.generator import Generator
from gen.settings import PRESETS
from runtime.device import pick_precision
from runtime.monitor import TENSORBOARD

SIZES = PRESETS["babbling"]
VOCABULARY = 20_000
BATCH = 64
WARM_UP = 40


def main(peer: Path = Path(".venv-peer"), steps: int = 300, rounds: int = 3) -> None:
    """
    Args:
        peer: The environment that holds OpenNMT-py.
        steps: Timed steps in a round, a multiple of 20.
        rounds: The toolkits take turns so many times.
    """
    precisions = dict.fromkeys([pick_precision(torch.device("cpu"), "auto"), "float32"])
    rates: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch)
        write_corpus(data)
        for _ in range(rounds):
            rates.setdefault("OpenNMT-py, float32", []).append(time_peer(peer, data, steps))
            for precision in precisions:
                rate = time_emoreply(data, steps, precision)
                rates.setdefault(f"emoreply, {precision}", []).append(rate)

    print(f"Pairs a second on {torch.get_num_threads()} threads: median, ratio, each round")
    for name, found in rates.items():
        ratio = median(found) / median(rates["OpenNMT-py, float32"])
        print(f"{name:22}{median(found):7.0f}{ratio:7.2f} x   {[round(rate) for rate in found]}")


def write_corpus(data: Path) -> None:
    """A third of `weibo` for us, and its training split, as we would cut it, for the peer."""
    pairs, _ = clean_pairs(load_pairs("weibo")[::3], replies_per_post=SIZES.replies_per_post)
    with writing(data / "pairs.jsonl") as stream:
        write_records(Judge.load().label(pairs), stream)
    train = split_pairs(pairs).train
    for side, length in (("post", SIZES.max_post_length), ("reply", SIZES.max_reply_length)):
        texts = (Words().split(getattr(pair, side))[:length] for pair in train)
        lines = (" ".join(word.replace(" ", "_") for word in words) for words in texts)
        (data / side).write_text("\n".join(lines) + "\n", encoding="utf-8")


def time_emoreply(data: Path, steps: int, precision: str) -> float:
    out = Path(tempfile.mkdtemp(dir=data))
    flags = (
        f"--preset babbling --min-count 1 --max-vocab {VOCABULARY} --batch-size {BATCH} "
        f"--max-steps {WARM_UP + steps} --eval-every {10 * steps} --precision {precision} "
        "--balance 0 --device cpu"
    )
    command = [sys.executable, "-m", "emoreply", "train", *flags.split()]
    run([*command, "--data", data / "pairs.jsonl", "--out", out])
    if min(len(words.tokens) for words in Generator.load(out).vocabularies.values()) < VOCABULARY:
        sys.exit(f"the corpus has fewer than {VOCABULARY:,} words a side")
    return pairs_per_second(out / TENSORBOARD, "train/loss", steps)


def time_peer(peer: Path, data: Path, steps: int) -> float:
    out = Path(tempfile.mkdtemp(dir=data))
    settings = {
        "data": {"weibo": {"path_src": str(data / "post"), "path_tgt": str(data / "reply")}},
        "save_data": str(out / "data"),
        "save_model": str(out / "model"),
        "src_vocab": str(out / "post.vocab"),
        "tgt_vocab": str(out / "reply.vocab"),
        "src_vocab_size": VOCABULARY,
        "tgt_vocab_size": VOCABULARY,
        "rnn_type": "GRU",
        "layers": SIZES.layers,
        "hidden_size": SIZES.hidden_size,
        "word_vec_size": SIZES.embedding_size,
        "global_attention": "mlp",
        "dropout": [SIZES.dropout],
        "optim": "adam",
        "learning_rate": 0.001,
        "batch_size": BATCH,
        "num_workers": 0,
        "train_steps": WARM_UP + steps,
        "report_every": 20,
        "tensorboard": True,
        "tensorboard_log_dir": str(out / TENSORBOARD),
    }
    config = out / "config.yaml"
    config.write_text(json.dumps(settings), encoding="utf-8")
    run([peer / "bin/onmt_build_vocab", "-config", config, "-n_sample", "-1"])
    run([peer / "bin/onmt_train", "-config", config])
    (log,) = (out / TENSORBOARD).iterdir()
    return pairs_per_second(log, "progress/xent", steps)


def pairs_per_second(log: Path, tag: str, steps: int) -> float:
    events = EventAccumulator(str(log)).Reload().Scalars(tag)
    clock = {event.step: event.wall_time for event in events}
    return BATCH * steps / (clock[WARM_UP + steps] - clock[WARM_UP])


def run(command: Sequence[str | Path]) -> None:
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    result = subprocess.run(command, env=os.environ | threads, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)


if __name__ == "__main__":
    tyro.cli(main)
