"""Where a classifier puts texts: how alike its emotions are, and a picture of that.

Shapes: N texts, C emotions, H hidden width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity

from classify.training import LabelledDialogues
from corpora.files import replacing

PICTURE = "space.svg"


@dataclass(frozen=True)
class Space:
    features: NDArray[np.float32]
    """[N, H]"""
    labels: NDArray[np.str_]
    """[N]"""
    families: dict[str, str]
    """For each emotion that occurs, with siblings side by side."""

    @classmethod
    def of(cls, data: LabelledDialogues, families: Sequence[str]) -> Self:
        labels = np.array([emotion or "" for emotion in data.emotions])
        ordered = sorted(zip(families, data.model.emotions, strict=True))
        present = {emotion: family for family, emotion in ordered if emotion in labels}
        known = np.isin(labels, list(present))
        return cls(data.model.features(data.encoded).numpy()[known], labels[known], present)

    def cosines(self) -> NDArray[np.float32]:
        """[C, C], between the emotions' mean features."""
        return cosine_similarity([self.features[self.labels == e].mean(0) for e in self.families])

    def mean_cosines(self) -> dict[str, float]:
        """The mean cosine between siblings, and between emotions of different families."""
        families = np.array(list(self.families.values()))
        same = families[:, None] == families
        kinds = {"siblings": same & ~np.eye(len(same), dtype=bool), "others": ~same}
        cosines = self.cosines()
        return {name: float(cosines[pairs].mean()) for name, pairs in kinds.items() if pairs.any()}

    def draw(self, path: Path) -> None:
        """The first two principal components, beside the heat map of `cosines`."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        # Labels stay text, in whatever font the viewer has for them.
        with rc_context({"svg.fonttype": "none", "text.parse_math": False}):
            figure = Figure(figsize=(13, 6), layout="constrained")
            plane, grid = figure.subplots(1, 2)
            points = self._projected()
            for family in dict.fromkeys(self.families.values()):
                members = [e for e, name in self.families.items() if name == family]
                spots = points[np.isin(self.labels, members)].T
                plane.scatter(*spots, s=5, alpha=0.4, label=family, rasterized=True)
            for emotion in self.families:
                plane.annotate(emotion, points[self.labels == emotion].mean(0), ha="center", size=8)
            plane.set_title("Texts, by their first two principal components")
            plane.legend(markerscale=3)
            figure.colorbar(grid.imshow(self.cosines(), cmap="RdBu_r", vmin=-1, vmax=1))
            grid.set_xticks(range(len(self.families)), list(self.families), rotation=90)
            grid.set_yticks(range(len(self.families)), list(self.families))
            grid.set_title("Cosine between the emotions' means")
            with replacing(path) as scratch, catch_warnings(action="ignore"):  # of missing glyphs
                figure.savefig(scratch, format=path.suffix[1:])

    def _projected(self) -> NDArray[np.float32]:
        if min(self.features.shape) < 2:
            return np.zeros((len(self.features), 2), np.float32)
        return PCA(2, random_state=0).fit_transform(self.features)
