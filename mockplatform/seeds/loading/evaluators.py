"""Stores the built-in evaluators, and the documents of judges and decision evaluators."""

from marshmallow import ValidationError
from msgspec.structs import replace

from mockplatform.domain import decision_rules
from mockplatform.domain.definitions import builtin
from mockplatform.domain.names import normalize_name
from mockplatform.domain.storage.models import Evaluator
from mockplatform.seeds import format_1
from mockplatform.seeds.format.codec import read_columns
from mockplatform.seeds.loading.definitions import AUDIT_COLUMNS, JUDGE_COLUMNS, create_named_row
from mockplatform.seeds.loading.references import References, derive_default_id
from mockplatform.seeds.reading.documents import Document
from mockplatform.validation.schema import flatten_messages

_ESCALATION = "escalateToEvaluatorId"


def add_evaluators(references: References, documents: list[Document]) -> None:
    if not references.store.has_value(Evaluator, "is_default", True):
        _add_built_ins(references, documents)
    escalating = []
    for document in documents:
        if document.spec.get("type") == "decision":
            if (evaluator := _add_decision(references, document)) and _ESCALATION in document.spec:
                escalating.append((evaluator, document))
        elif built_in := _find_built_in(references, document):
            _set_built_in(references, built_in, document)
        else:
            _add_judge(references, document)
    references.record_statuses(documents)
    for evaluator, document in escalating:
        _resolve_escalation(references, evaluator, document)
    references.store.transaction.flush()


def _add_built_ins(references: References, documents: list[Document]) -> None:
    candidates = (document for document in documents if document.spec.get("type") != "decision")
    documents_by_name = {normalize_name(document.name): document for document in candidates}
    rows = []
    for key, entry in builtin.BY_NAME.items():
        document = documents_by_name.get(key)
        if document and not format_1.is_built_in_evaluator(document.name, document.spec):
            continue  # the seed's judge replaces it
        id = references.claim_id(Evaluator, key, document) if document else None
        values = {"id": id or derive_default_id(Evaluator, key), "created_by": "system", "is_default": True}
        audit = read_columns(document.spec if document else {}, AUDIT_COLUMNS)
        rows.append(references.store.build_named_columns(entry._asdict() | values | audit))
    references.store.insert(Evaluator, rows)


def _find_built_in(references: References, document: Document) -> Evaluator | None:
    if not format_1.is_built_in_evaluator(document.name, document.spec):
        return None
    evaluator = references.store.find_by_name(Evaluator, document.name)
    return evaluator if evaluator and evaluator.is_default else None


def _set_built_in(references: References, evaluator: Evaluator, document: Document) -> None:
    spec = document.spec
    taken = spec.get("id", evaluator.id) != evaluator.id and not document.diagnostics
    if references.claim_name(document, taken=taken):
        evaluator.model = spec.get("model", evaluator.model)
        for column, value in read_columns(spec.get("recorded", {}), builtin.TEXT_COLUMNS).items():
            setattr(evaluator, column, value)
    if "promptTemplate" in spec or "choiceScores" in spec:
        document.skipped.append(f"the template and choices of '{document.name}', which is a built-in evaluator's name")


def _add_judge(references: References, document: Document) -> None:
    spec = document.spec
    if spec.get("type", "llm_judge") != "llm_judge":
        message = "must be llm_judge or decision. The heuristics are built in: name one in an experiment"
        document.report(("type",), message)
    elif not document.diagnostics:
        for key in JUDGE_COLUMNS.keys() - spec.keys():
            document.report((key,), "is required")
        for key in spec.keys() & decision_rules.SETTING_KEYS:
            document.report((key,), "is only for `type: decision`")
    create_named_row(references, Evaluator, document, read_columns(spec, JUDGE_COLUMNS))


def _add_decision(references: References, document: Document) -> Evaluator | None:
    """Store a decision evaluator. Its escalation target stays a name until `_resolve_escalation` has run."""
    spec = document.spec
    if normalize_name(document.name) in builtin.BY_NAME:
        document.report(("name",), "is that of a built-in evaluator", in_spec=False)
    if "model" not in spec:
        document.report(("model",), "is required")
    if "promptTemplate" in spec:
        document.report(("promptTemplate",), "is only for `type: llm_judge`")
    try:
        values = {"type": "decision", "decision": decision_rules.build_decision(spec)}
    except ValidationError as error:
        for keys, message in flatten_messages(error.messages):
            document.report(keys, message)
        return None
    return create_named_row(references, Evaluator, document, values | read_columns(spec, JUDGE_COLUMNS))


def _resolve_escalation(references: References, evaluator: Evaluator, document: Document) -> None:
    judge = references.find(Evaluator, document.spec[_ESCALATION], document, (_ESCALATION,))
    if judge and (message := decision_rules.find_escalation_error(judge)):
        document.report((_ESCALATION,), message)
    if document.is_skipped:
        references.store.delete(evaluator)
    elif judge and evaluator.decision:
        evaluator.decision = replace(evaluator.decision, escalate_to_evaluator_id=judge.id)
