"""Our list of obscenities against two outside sources: the LDNOOBW words and the COLD comments.

python -m benchmarks.quality.obscenity
"""

import csv
from statistics import mean

import tyro

from benchmarks.quality.replies import answers
from corpora.catalogue.downloads import fetch
from corpora.text.normalise import normalise
from gen.decoding.obscenity import is_obscene


def main(model: str = "bundled") -> None:
    listed = (fetch("offence/ldnoobw") / "zh").read_text(encoding="utf-8").split()
    words = {normalise(word) for word in listed if len(word) > 1}  # lone characters are ambiguous
    print(f"We catch {mean(map(is_obscene, words)):.1%} of LDNOOBW's {len(words)} longer entries.")

    with (fetch("offence/cold") / "test.csv").open(encoding="utf-8-sig", newline="") as stream:
        comments = [(row["label"], normalise(row["TEXT"])) for row in csv.DictReader(stream)]
    for label, name in (("1", "offensive"), ("0", "safe")):
        texts = [text for given, text in comments if given == label]
        ours, theirs = mean(map(is_obscene, texts)), mean(any(w in t for w in words) for t in texts)
        print(f"Of COLD's {len(texts):,} {name} comments we flag {ours:.1%}; LDNOOBW {theirs:.1%}.")

    replies = [pair.reply for pair in answers(model, "dev") + answers(model, "test")]
    flagged = [reply for reply in replies if any(word in reply for word in words)]
    print(f"LDNOOBW flags {len(flagged)} of {model}'s {len(replies)} replies:", *flagged)


if __name__ == "__main__":
    tyro.cli(main)
