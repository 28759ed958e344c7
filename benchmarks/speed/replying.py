"""Replies a second and the wait for one, beside OpenNMT-py, in one run.

python -m benchmarks.speed.convergence      # trains the two models
python -m benchmarks.speed.replying
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import tyro

from benchmarks.speed.timing import seconds
from benchmarks.speed.toolkits import inside_peer
from corpora.files import writing
from emoreply import Bot
from emoreply.conversation.guard.settings import UNGUARDED
from emoreply.reports.tables import print_table
from gen.generator import Generator

_STEPS = 8


def main(out: Path = Path("runs/speed"), count: int = 1000) -> None:
    lines = (out / "dev.post").read_text(encoding="utf-8").splitlines()
    spaced = list(dict.fromkeys(lines))[:count]
    with writing(out / "posts") as stream:
        stream.writelines(f"{post}\n" for post in spaced)
    (model,) = (out / "peer").glob("model_step_*.pt")
    times = {}
    for precision in ("float32", "bfloat16"):
        for batch in (32, 128):
            flags = f"-model {model} -src {out / 'posts'} -beam_size 5 -max_length {_STEPS}"
            printed = inside_peer(precision, "reply", *flags.split(), "-batch_size", str(batch))
            whole, one = map(float, printed.split())
            times[f"OpenNMT-py, beam 5, batch {batch}, {precision}"] = count / whole, one

    posts, same_work = [post.replace(" ", "") for post in spaced], Generator.load(out / "ours")
    same_work.settings = replace(same_work.settings, max_reply_length=_STEPS - 1)  # and END
    times["emoreply, beam 5"] = timed(Bot(same_work, UNGUARDED), posts, "other")
    times["emoreply, the bundled model's defaults"] = timed(Bot.load(), posts[: count // 5], "all")
    rows = [[name, f"{rate:,.0f}", f"{1000 * one:.1f}"] for name, (rate, one) in times.items()]
    print_table([["", "replies a second", "one reply, ms"], *rows])


def timed(bot: Bot, posts: Sequence[str], emotion: str) -> tuple[float, float]:
    emotions = bot.select(emotion)
    one = median(seconds(partial(bot.reply, post, emotions[0])) for post in posts[:50])
    return len(posts) * len(emotions) / seconds(partial(bot.replies, posts, emotion)), one


if __name__ == "__main__":
    tyro.cli(main)
