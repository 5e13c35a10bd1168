"""Loads a seed into a database atomically, or raises a SeedError with every diagnostic."""

from collections.abc import Callable
from dataclasses import replace

from mockplatform.domain import ids
from mockplatform.domain.storage.database import Database
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.records import Json
from mockplatform.errors import UserError
from mockplatform.seeds.diagnostics import SeedDiagnostic, SeedError
from mockplatform.seeds.format import schemas
from mockplatform.seeds.loading import definitions, evaluators
from mockplatform.seeds.loading.references import References
from mockplatform.seeds.loading.run_loader import RunLoader
from mockplatform.seeds.reading import documents
from mockplatform.seeds.reading.documents import Document, Seed, Sources


def load_seed(sources: Sources, *, strict: bool = False) -> tuple[Database, Seed]:
    seed = documents.read_seed(sources, strict=strict)
    return build_database(seed), seed


def build_database(seed: Seed) -> Database:
    database = Database.create_blank()
    with database.open_transaction() as transaction:
        add_seed(Store(transaction, definitions.DEFINED_AT), seed, is_initial=True)
    return database


def upload_seed(seed: Seed, put: Callable[[bytes], Json]) -> Json:
    """Upload `seed` with `put`, and return the response.

    The seed is also loaded locally if it has errors or a notice, since only local diagnostics have line numbers.
    """
    if seed.all_diagnostics or seed.notice:
        build_database(seed)
        return put(seed.as_bytes())
    try:
        response = put(seed.as_bytes())
    except UserError:
        build_database(seed)
        raise
    if response.get("notice"):
        build_database(seed)
    return response


def add_seed(store: Store, seed: Seed, *, is_initial: bool = False) -> None:
    """Store a seed's documents. After a SeedError, the caller must roll back the transaction.

    A run without `startedAt` starts at `store.now`, or at a fixed time if the seed `is_initial`.
    """
    default_start_time = None if is_initial else store.now
    store = replace(store, now=definitions.DEFINED_AT)
    references = References(store)
    references.record_statuses(seed.documents)

    def list_documents(kind: str) -> list[Document]:
        of_kind = (document for document in seed.documents if document.kind == kind)
        usable = (document for document in of_kind if document.name and not document.is_skipped)
        return sorted(usable, key=lambda document: document.spec.get("createdAt", definitions.DEFINED_AT))

    evaluators.add_evaluators(references, list_documents("evaluator"))
    runs = RunLoader(references, default_start_time)
    # Each kind comes after the kinds that its documents refer to.
    steps: dict[str, Callable[[References, Document], None]] = {
        "agent": definitions.add_agent,
        "model": definitions.add_model,
        "workflow": definitions.add_workflow,
        "dataset": definitions.add_dataset,
        "experiment": definitions.add_experiment,
        "simulation": definitions.add_simulation,
        "watchlist": definitions.add_watchlist,
        "run": lambda _, document: runs.check(document),
    }
    for kind, step in steps.items():
        references.record_statuses(seed.documents)
        for document in list_documents(kind):
            step(references, document)
    diagnostics = seed.all_diagnostics
    if not diagnostics and not any(document.kind in schemas.SPECS for document in seed.documents):
        message = f"There is no document of a known kind: {', '.join(schemas.SPECS)}."
        diagnostics = [SeedDiagnostic("seed", None, message)]
    if diagnostics:
        raise SeedError(diagnostics)
    definitions.add_placeholder_workflows(store)
    runs.save()
    # New ids derive from `last_id`, so a server that loads a dump never repeats an id in it.
    specs = [document.spec for document in seed.documents]
    seeded_ids = [str(item.get("id")) for spec in specs for item in (spec, *spec.get("examples", ()))]
    store.set_counters(last_id=ids.hash_text("".join([store.get_counters().last_id, *seeded_ids])))
