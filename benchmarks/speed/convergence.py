"""How soon we reach the dev perplexity that OpenNMT-py reaches in ten minutes.

    python -m benchmarks.speed.convergence

It leaves both models in --out, for benchmarks.speed.replying.
"""

from pathlib import Path

import tyro

from benchmarks.speed.toolkits import SIZES, WARM_UP, Recipe, train, write_corpus
from corpora.catalogue.loading import load_pairs
from corpora.text.normalise import normalise
from corpora.text.tokenizers import Words

PEER = Recipe("OpenNMT-py", 256, "bfloat16", rate=3e-3)
OURS = Recipe("emoreply", 256, "bfloat16", attend_after=True, rate=3e-3)


def main(out: Path = Path("runs/speed"), seconds: int = 600) -> None:
    # The toolkits end a reply that is cut in different ways, so only whole ones compare.
    short = SIZES.max_reply_length
    write_corpus(
        [p for p in load_pairs("weibo") if len(Words().split(normalise(p.reply))) <= short], out
    )
    pace = train(PEER, out, out / "trial", steps=2 * WARM_UP).seconds_a_step
    every = WARM_UP * max(round(seconds / pace / WARM_UP / 6), 2)
    peer = train(PEER, out, out / "peer", steps=6 * every, eval_every=every)
    goal, taken = min(peer.perplexities.values()), 6 * every * peer.seconds_a_step
    print(f"{PEER}: perplexity {goal:.1f} in {taken:.0f} s")

    ours = train(OURS, out, out / "ours", steps=6 * every, eval_every=5 * WARM_UP)
    for step, perplexity in ours.perplexities.items():
        spent = step * ours.seconds_a_step
        verdict = f", {taken / spent:.1f} times as soon" if perplexity <= goal else ""
        print(f"{OURS}: perplexity {perplexity:.1f} in {spent:.0f} s{verdict}")


if __name__ == "__main__":
    tyro.cli(main)
