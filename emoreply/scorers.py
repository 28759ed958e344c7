"""The bundled models that score replies."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from classify.classifier import Classifier
from emoreply import bundled
from gen.decoding.obscenity import LIST
from gen.evaluation.matcher import Matcher
from gen.evaluation.measures import Scorers
from runtime.folder import WEIGHTS
from runtime.settings import DeviceName


def load_scorers(device: DeviceName = "auto", *, judge: Path = bundled.JUDGE) -> Scorers:
    classifier = Classifier.load(judge, device=device)
    folders = {"judge": judge, "fluency": bundled.FLUENCY, "matcher": bundled.MATCHER}
    files = {name: folder / WEIGHTS for name, folder in folders.items()}
    digests = [
        f"{name}:{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"
        for name, path in (files | {"obscene": LIST}).items()
    ]
    return Scorers(
        judge=classifier,
        fluency=Classifier.load(bundled.FLUENCY, device=device),
        matcher=Matcher.load(bundled.MATCHER, device=device),
        signature="|".join([f"emoreply:{version('emoreply')}", *digests]),
    )
