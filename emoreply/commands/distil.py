"""emoreply distil"""

from collections.abc import Sequence

from corpora.errors import InputError
from emoreply.commands.flags import parse
from emoreply.commands.outputs import check_outputs
from emoreply.pipelines.options import DistilOptions
from runtime.console import say


def main(flags: Sequence[str]) -> None:
    options = parse(DistilOptions, flags, "distil")
    check_outputs([options.out], options.posts)
    if not options.posts:
        raise InputError("name a file of posts, or a corpus")
    from emoreply.pipelines.distil import distil

    say(f"Wrote {distil(options):,} pairs to {options.out}.")
    say(f"Train a small model on them:  python train.py --data {options.out}")
