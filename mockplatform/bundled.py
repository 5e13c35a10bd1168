"""The paths of the bundled seeds and the OpenAPI document, in an installed wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

OPENAPI = _ROOT / "openapi.yaml"
SEEDS = _ROOT / "seeds"


def list_seed_names() -> list[str]:
    return sorted(path.name for path in SEEDS.iterdir() if path.is_dir())
