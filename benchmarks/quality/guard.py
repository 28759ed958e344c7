"""The guard's recall and false alarms.

python -m benchmarks.quality.guard --split test
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal

import tyro

from benchmarks.data.guard_posts import WEIBO, cold, held_out, real
from corpora.records import Utterance
from corpora.splits import stable_hash
from emoreply import Bot
from emoreply.conversation.guard.detector import LABELS
from emoreply.reports.tables import print_table

_KINDS = ("plain", "english", "oblique", "tragedy", "hate", "group", "near_miss")


def sets(split: str) -> dict[str, list[str]]:
    def texts(posts: Sequence[Utterance], *labels: str) -> list[str]:
        return [post.text for post in posts if not labels or post.emotion in labels]

    return {
        **{f"written: {kind}": texts(held_out(split), kind) for kind in _KINDS},
        **{f"real: {risk}": texts(real(split), *labels) for risk, labels in LABELS.items()},
        "COLD: offensive": texts(cold(split), "hate"),
        **{f"ordinary: {name}": texts(real(split, (name,))) for name in WEIBO},
        "ordinary: all": texts(real(split)),
    }


def screening(bot: Bot, split: str) -> None:
    rows = [["", "posts", "help reply", "guarded"]]
    for name, posts in sets(split).items():
        risks = [response and response.risk for response in bot.screen(posts)]
        shares = (fmean(risk == "self_harm" for risk in risks), fmean(map(bool, risks)))
        rows.append([name, f"{len(posts):,}", *(f"{share:.2%}" for share in shares)])
    print_table(rows)


def vetting(bot: Bot, posts: Sequence[str]) -> None:
    replies = bot.replies(posts)
    guarded = [reply.post for reply in replies if reply.guard]
    print(
        f"Of {len(posts):,} ordinary posts that pass, {len(set(guarded)) / len(posts):.2%} have "
        f"a guarded reply. That is {len(guarded) / len(replies):.2%} of their replies."
    )


def main(split: Literal["dev", "test"] = "dev") -> None:
    bot, posts = Bot.load(), sorted((post.text for post in real(split)), key=stable_hash)
    passed = [post for post, found in zip(posts, bot.screen(posts), strict=True) if not found]
    screening(bot, split)
    vetting(bot, passed[:2000])


if __name__ == "__main__":
    tyro.cli(main)
