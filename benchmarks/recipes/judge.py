"""Rebuild the bundled judge: fine-tune a teacher, have it judge many texts, and distil those.

    python -m benchmarks.recipes.judge
    python -m benchmarks.recipes.bundle judge runs/judge/student

Started again, it goes on from where it stopped.
"""

import re
from pathlib import Path

import tyro
from safetensors import safe_open

from benchmarks.commands import emoreply, train
from benchmarks.data.sentences import key, nlpcc
from corpora.catalogue.loading import load_pairs, load_utterances
from corpora.files import writing
from corpora.formats.writers import write_records
from corpora.records import Utterance
from corpora.text.normalise import normalise
from runtime.folder import save_weights
from runtime.training.trainer import CHECKPOINT

TEACHER = """--encoder google-bert/bert-base-chinese --tuned-layers 12 --balance 0.25
    --max-steps 1500 --eval-every 500"""
STUDENT = """--vectors google-bert/bert-base-chinese --tokenizer subwords --min-count 2
    --embedding-size 256 --hidden-size 256 --dropout 0.3 --token-dropout 0.05 --adversarial 0
    --balance 0.2 --batch-size 128 --learning-rate 2e-3 --max-steps 8000 --eval-every 1000
    --patience 4"""

_SENTENCE = re.compile(r"[^。！？]+[。！？]*")
_LONGEST = 40  # characters; the teacher's time goes by length, and replies are short


def transfer_texts() -> list[str]:
    """Chat, like what the judge will read, and Weibo sentences, which show far more emotion."""
    pairs = load_pairs("stc") + load_pairs("guyu")
    chat = [pair.post for pair in pairs] + [pair.reply for pair in pairs + load_pairs("lccc")]
    posts = [
        normalise(row.text) for name in ("ewect", "ocemotion") for row in load_utterances(name)
    ]
    sentences = [sentence for post in posts for sentence in _SENTENCE.findall(post)]
    ordinary = [sentence.text for sentence in nlpcc()["train"]]
    held_out = {key(sentence.text) for sentence in nlpcc()["dev"] + nlpcc()["test"]}
    texts = dict.fromkeys(map(normalise, dict.fromkeys([*ordinary, *sentences, *chat])))
    return [text for text in texts if 0 < len(text) <= _LONGEST and key(text) not in held_out]


def blend_checkpoints(run: Path) -> None:
    """Publish the mean of a run's best and last weights, which beats both on dev."""
    with safe_open(run / CHECKPOINT, "pt") as stored:
        keys = stored.keys()
        names = [name.removeprefix("best.") for name in keys if name.startswith("best.")]
        both = {
            n: (stored.get_tensor(f"best.{n}"), stored.get_tensor(f"average.{n}")) for n in names
        }
    save_weights({name: (best + last) / 2 for name, (best, last) in both.items()}, run)


def main(out: Path = Path("runs/judge")) -> None:
    texts, verdicts = out / "texts.jsonl", out / "verdicts.jsonl"
    if not verdicts.exists():
        train("train-classifier", f"--data ecg-sentences {TEACHER}".split(), out / "teacher")
        blend_checkpoints(out / "teacher")
        with writing(texts) as stream:
            write_records(map(Utterance, transfer_texts()), stream)
        emoreply("classify", texts, "--model", out / "teacher", "--out", verdicts)
    flags = ["--data", "ecg-sentences", "--distil", str(verdicts), *STUDENT.split()]
    train("train-classifier", flags, out / "student")


if __name__ == "__main__":
    tyro.cli(main)
