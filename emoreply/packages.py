"""The packages that are installed beside this one, whose names a user's file may have too."""

from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("gen", "classify", "runtime", "corpora")
ROOT = Path(__file__).resolve().parents[1]


def check_not_shadowed() -> None:
    """Python looks beside the user's script first."""
    for name in PACKAGES:
        spec = find_spec(name)
        found = Path(spec.origin) if spec and spec.origin else None
        if found and found.resolve() != (ROOT / name / "__init__.py").resolve():
            culprit = found.parent if found.stem == "__init__" else found
            raise ImportError(f"{culprit} hides emoreply's own package {name!r}; rename or move it")
