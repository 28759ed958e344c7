"""Plot the large generator's dev perplexity against the real posts that it has learned from.

python -m benchmarks.recipes.large
python -m benchmarks.quality.learning_curve
"""

from pathlib import Path

import torch
import tyro
from matplotlib.figure import Figure

from benchmarks.data.written_replies import written
from benchmarks.recipes.large import STAGES
from corpora.cleaning import clean_pairs
from corpora.splits import split_pairs
from gen.generator import Generator
from gen.training.generator_task import GeneratorTask


def main(runs: Path = Path("runs/large"), out: Path = Path("docs/learning-curve.png")) -> None:
    posts = written("posts")
    pairs, _ = clean_pairs([pair for each in posts for pair in each.pairs()], replies_per_post=1)
    dev = split_pairs(pairs).dev[:900]  # the lowest hashes, which no stage trains on
    amounts, perplexities = [], []
    for number, stage in STAGES.items():
        if stage.own_replies:  # which narrow the model, at a cost in perplexity
            break
        with torch.no_grad():
            scored = GeneratorTask(Generator.load(runs / str(number)), dev, dev).validate()
        amounts.append(stage.posts.stop)
        perplexities.append(scored.figures["perplexity"])
        print(f"{amounts[-1]:,} posts: {perplexities[-1]:.2f}")
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    axes.plot(amounts, perplexities, marker="o")
    axes.set(xscale="log", xlabel="real posts", ylabel="dev perplexity")
    axes.set_xticks(amounts, [f"{amount / 1000:.0f}k" for amount in amounts])
    axes.minorticks_off()
    figure.savefig(out)


if __name__ == "__main__":
    tyro.cli(main)
