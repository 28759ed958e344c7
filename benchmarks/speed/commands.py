"""Start-up beside `import torch`, and each command and call on one line and on many.

python -m benchmarks.speed.commands
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import tyro

from benchmarks.speed.timing import cost, seconds
from corpora.catalogue.loading import load_pairs
from corpora.emotions import EMOTIONS
from corpora.files import writing
from corpora.formats.writers import write_records
from emoreply import Bot, Judge
from emoreply.reports.tables import print_table

_FAST = "--emotion like --search sample --strength 1 --focus 1"


def start_up() -> None:
    starts = {
        "import torch": partial(cost, "-c 'import torch; print(1)'", until="1"),
        "--help": partial(cost, "-m emoreply --help"),
        "train --help": partial(cost, "-m emoreply train --help"),
        "chat, to the first reply": partial(cost, "-m emoreply chat", until="->", typed="下雨了\n"),
    }
    times = {name: median(run().seconds for _ in range(5)) for name, run in starts.items()}
    print_table([n, f"{s:.2f} s", f"{s / times['import torch']:.2f} x"] for n, s in times.items())


def commands(sizes: tuple[int, ...]) -> None:
    pairs = load_pairs("weibo")[::2]
    asked = [replace(pair, emotion=EMOTIONS[1 + n % 5]) for n, pair in enumerate(pairs)]
    jobs = {"data": pairs, "classify": pairs, "label": pairs, "evaluate": asked}
    rows = []
    with TemporaryDirectory() as scratch:
        for command, records in (jobs | {f"generate {_FAST}": pairs}).items():
            rows.append([command])
            for size in sizes:
                with writing(path := Path(scratch, "input")) as stream:
                    write_records(records[:size], stream)
                name, _, flags = command.partition(" ")
                spent, megabytes = cost(f"-m emoreply {name} {path} {flags}")
                rows[-1].append(f"{spent:.1f} s, {megabytes:,.0f} MB")
    print_table([["lines", *(f"{size:,}" for size in sizes)], *rows])


def calls() -> None:
    bot, judge, posts = Bot.load(), Judge.load(), [p.post for p in load_pairs("guyu")[:100]]
    functions: dict[str, Callable[[str], object]] = {
        "Bot.reply(post)": bot.reply,
        "Bot.replies([post])": lambda post: bot.replies([post]),
        "Judge.classify([text])": lambda post: judge.classify([post]),
        "a turn of a streaming AGHMN": bot.mood_model.stream(),
    }

    print_table(
        [name, f"{1000 * median(seconds(partial(call, p)) for p in posts):.1f} ms"]
        for name, call in functions.items()
    )


def main(sizes: tuple[int, ...] = (1, 10_000, 100_000)) -> None:
    start_up()
    calls()
    commands(sizes)


if __name__ == "__main__":
    tyro.cli(main)
