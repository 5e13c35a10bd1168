"""Attaches the input files and expected files that a case's trials carry to their examples."""

from collections.abc import Sequence

from msgspec.structs import replace

from mockplatform.domain.definitions import files
from mockplatform.domain.storage.models import Example
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.file_records import NewFile
from mockplatform.domain.types.records import Json
from mockplatform.drill.data.trials import TRIALS_PER_EXAMPLE
from mockplatform.seeds.format.fields import get_content

_ROLES: dict[str, files.Role] = {"inputArtifact": "input_file", "expectedArtifact": "expected_file"}


def attach_example_files(store: Store, examples: Sequence[Example], trials: Sequence[Json]) -> list[Json]:
    """Attach each file that has content, and return `trials` without them. A file without content is a replaced one."""
    stripped_trials = [dict(trial) for trial in trials]
    for index, trial in enumerate(stripped_trials):
        for key, role in _ROLES.items():
            if trial.get(key, {}).keys() & {"content", "base64"}:
                example, spec = examples[index // TRIALS_PER_EXAMPLE], trial.pop(key)
                upload = NewFile(spec["filename"], get_content(spec), spec["mimeType"])
                file = files.attach_file(store, example, role, upload, count_versions=False)
                setattr(example, role, replace(file, version=spec.get("version", 0)))
    return stripped_trials
