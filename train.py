"""The same as `emoreply train`. Without arguments, the quick start."""

import sys

from emoreply.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
