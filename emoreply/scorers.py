"""The bundled models that score replies."""

import hashlib
from importlib.metadata import version

from classify.classifier import Classifier
from emoreply import bundled
from gen.evaluation.marks import Scorers
from gen.evaluation.matcher import Matcher
from gen.obscenity import LIST
from runtime.folder import WEIGHTS
from runtime.settings import DeviceName


def load_scorers(device: DeviceName = "auto") -> Scorers:
    files = {f.name: f / WEIGHTS for f in (bundled.JUDGE, bundled.FLUENCY, bundled.MATCHER)}
    digests = [
        f"{name}:{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"
        for name, path in (files | {"obscene": LIST}).items()
    ]
    return Scorers(
        judge=Classifier.load(bundled.JUDGE, device=device),
        fluency=Classifier.load(bundled.FLUENCY, device=device),
        matcher=Matcher.load(bundled.MATCHER, device=device),
        signature="|".join([f"emoreply:{version('emoreply')}", *digests]),
    )
