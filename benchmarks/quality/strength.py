"""Plot what --strength trades, on the task's dev posts.

python -m benchmarks.quality.strength
"""

from pathlib import Path

import tyro
from matplotlib.figure import Figure

from benchmarks.quality.replies import answers
from emoreply import Decoding, bundled
from emoreply.scorers import load_scorers
from gen.evaluation.references import References
from gen.evaluation.scores import ScoredReplies
from gen.generator import Generator

STRENGTHS = (0.4, 0.7, 1, 1.3, 2, 3)
LINES = {
    "emotion accuracy": "emotion_accuracy",
    "fluency": "fluency",
    "relevance": "relevance",
    "distinct without copied runs": "distinct_frames",
}


def main(model: str = "bundled", out: Path = Path("docs/strength.png")) -> None:
    scorers = load_scorers()
    runs = [ScoredReplies(answers(model, "dev", Decoding(strength=x)), scorers) for x in STRENGTHS]
    scores = [run.evaluate(References([])).overall for run in runs]
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    for title, measure in LINES.items():
        values = [getattr(each, measure) for each in scores]
        axes.plot(STRENGTHS, values, marker="o", label=title)
        print(title, *(f"{value:.3f}" for value in values))
    usual = Generator.stored_settings(bundled.generator(model)).default_strength
    axes.axvline(usual, color="grey", linestyle=":", label="the default")
    axes.set(xlabel="--strength", ylim=(0, 1))
    axes.legend(frameon=False, ncols=2, fontsize="small")
    figure.savefig(out)


if __name__ == "__main__":
    tyro.cli(main)
