"""What the guard adds to the time of a reply.

python -m benchmarks.speed.guard
"""

from functools import partial
from statistics import median

from benchmarks.data.guard_posts import real
from benchmarks.speed.timing import seconds
from corpora.splits import stable_hash
from emoreply import Bot
from emoreply.reports.tables import print_table


def main() -> None:
    bots = {"with the guard": Bot.load(), "without": Bot.load(guard=False)}
    some = sorted((post.text for post in real("dev")), key=stable_hash)[:100]
    responses = bots["with the guard"].screen(some)
    posts = [post for post, response in zip(some, responses, strict=True) if not response]
    alone = [[seconds(partial(bot.reply, p, "anger")) for bot in bots.values()] for p in posts]
    batched = [[seconds(partial(bot.replies, posts)) for bot in bots.values()] for _ in range(5)]
    rows = [["ms a reply", *bots]]
    for name, times, count in (("alone", alone, 1), ("in a batch", batched, 5 * len(posts))):
        rows.append([name, *(f"{1000 * median(t) / count:.2f}" for t in zip(*times, strict=True))])
    print_table(rows)


if __name__ == "__main__":
    main()
