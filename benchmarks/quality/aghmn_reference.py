"""Our metrics on the MELD predictions that AGHMN's authors saved. They report 60.73, 59.03, 39.64.

python -m benchmarks.quality.aghmn_reference
"""

import json

from classify.metrics import agreement
from corpora.catalogue.downloads import fetch


def main() -> None:
    path = fetch("en-emotion/meld/aghmn_reference") / "BiF_AGRU_Case.json"
    turns = [turn for dialogue in json.loads(path.read_bytes()) for turn in dialogue]
    score = agreement([str(given) for given, _ in turns], [str(found) for _, found in turns])
    figures = ", ".join(f"{name} {100 * value:.2f}" for name, value in score.figures.items())
    print(f"{score.count:,} utterances: {figures}")


if __name__ == "__main__":
    main()
