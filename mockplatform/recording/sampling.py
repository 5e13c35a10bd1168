"""The sample of a recording or an import, which is loaded before writing and is compared with the server.

`decode_results` validates every row, so only the first trials of each run are loaded. Loading is the slowest step.
"""

from mockplatform.domain.types.records import Json
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading.documents import read_values

SAMPLE_SIZE = 500
_KINDS_IN_ORDER = ("evaluator", "dataset", "experiment", "run")


def validate_documents(documents: list[Json], label: str) -> list[Json]:
    """Return `documents` sorted by kind. Raise SeedError if their sample does not load."""
    documents = sorted(documents, key=lambda document: _KINDS_IN_ORDER.index(document["kind"]))
    loader.build_database(read_values(sample_documents(documents), label, strict=True))
    return documents


def sample_documents(documents: list[Json]) -> list[Json]:
    """Return `documents` with only the first SAMPLE_SIZE trials of each run."""
    return [_truncate_trials(document) if document["kind"] == "run" else document for document in documents]


def _truncate_trials(run: Json) -> Json:
    return run | {"spec": run["spec"] | {"trials": run["spec"]["trials"][:SAMPLE_SIZE]}}
