"""The same as `emoreply train`. With no flags, the quick start."""

from emoreply.cli import run

if __name__ == "__main__":
    run("train")
