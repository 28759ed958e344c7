"""The public face of a classifier."""

from pathlib import Path
from typing import Self

from classify.classifier import Classifier
from emoreply import bundled
from runtime.settings import DeviceName


class Judge(Classifier):
    """Names the emotion that a text shows."""

    @classmethod
    def load(cls, folder: str | Path | None = None, *, device: DeviceName = "auto") -> Self:
        """The classifier in a folder, or the bundled judge."""
        return super().load(bundled.resolve(folder, bundled.JUDGE), device=device)
