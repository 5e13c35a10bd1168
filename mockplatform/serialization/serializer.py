"""Serializes the API's resources, with their keys in the platform's order."""

from mockplatform.domain import times
from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.rules import normalize_number
from mockplatform.domain.runs import snapshots
from mockplatform.domain.runs.results import ResultRow
from mockplatform.domain.storage.models import Dataset, Evaluator, Example, Experiment, NamedResource, Run, RunGroup
from mockplatform.domain.types.file_records import File
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import Score
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import RunCost
from mockplatform.serialization import v2, v2_scores, v2_snapshots, v2_values, values


class ApiSerializer:
    """The serializer of one API version.

    v1 omits empty values and serves stored JSON unchanged. In v2 every object has a `type` and all of its keys.
    """

    def __init__(self, version: str) -> None:
        self.version = version
        self.is_v1 = version == "v1"
        self._time_suffix = "At" if self.is_v1 else "Time"
        self._created_key = f"created{self._time_suffix}"

    def format_time(self, millis: int | None) -> str | None:
        if millis is None:
            return None
        return f"{times.format_naive(millis)}000+00:00" if self.is_v1 else times.format_iso(millis)

    def serialize_times(self, **millis_by_event: int | None) -> Json:
        """Serialize a timestamp for each event. The key of `created` is `createdAt` in v1 and `createdTime` in v2."""
        return {event + self._time_suffix: self.format_time(millis) for event, millis in millis_by_event.items()}

    def serialize_identity(self, id: str, type: str) -> Json:
        return {"id": id} if self.is_v1 else {"id": id, "type": type}

    def _serialize_audit(self, row: NamedResource) -> Json:
        timestamps = self.serialize_times(created=row.created_at, updated=row.updated_at)
        return {"createdBy": row.created_by, "updatedBy": row.updated_by, **timestamps}

    def _serialize_interval(self, started_at: int, completed_at: int | None) -> Json:
        start_event = "started" if self.is_v1 else "created"
        return self.serialize_times(**{start_event: started_at}, completed=completed_at)

    def serialize_dataset(self, dataset: Dataset) -> Json:
        return {
            **self.serialize_identity(dataset.id, "dataset"),
            "name": dataset.name,
            "description": dataset.description,
            "isDefault": dataset.is_default,
            "exampleCount": dataset.example_count,
            **({} if self.is_v1 else {"inputDataExampleCount": dataset.input_data_count}),
            "experimentCount": dataset.experiment_count,
            **self._serialize_audit(dataset),
        }

    def serialize_example(self, example: Example) -> Json:
        path, facts = values.encode_path(example.expected_path), values.encode_facts(example.expected_facts)
        return {
            **self.serialize_identity(example.id, "example"),
            "datasetId": example.dataset_id,
            "sequenceNumber": example.sequence_number,
            "prompt": example.prompt,
            "expectedResponse": example.expected_response or None,
            "inputData": values.encode_input_data(example.input_data),
            "expectedPath": path if self.is_v1 else v2_values.encode_path(path),
            "expectedFacts": facts if self.is_v1 else v2_values.encode_facts(facts),
            "inputArtifact": example.input_file and self.serialize_example_file(example.input_file),
            "expectedArtifact": example.expected_file and self.serialize_example_file(example.expected_file),
            **self.serialize_times(created=example.created_at, updated=example.updated_at),
        }

    def serialize_exported_example(self, example: Example) -> Json:
        """Serialize a row of the JSON export, in the format that an import reads. It is the same in both versions."""
        optional_fields = {
            "inputData": values.encode_input_data(example.input_data),
            "expectedPath": values.encode_path(example.expected_path),
            "expectedFacts": values.encode_facts(example.expected_facts),
        }
        return {
            "sequenceNumber": example.sequence_number,
            "prompt": example.prompt,
            "expectedResponse": example.expected_response,
            **{key: value for key, value in optional_fields.items() if value is not None},
        }

    def serialize_example_file(self, file: File) -> Json:
        if self.is_v1:
            return self._serialize_file(file) | {"contentHash": file.content_hash}
        return {
            "filename": file.filename,
            "mimeType": file.mime_type,
            "size": file.size_bytes,
            "version": file.version,
            "contentHash": file.content_hash,
        }

    def _serialize_file(self, file: File) -> Json:
        mime_type = file.mime_type or None
        fields = {"filename": file.filename, "mimeType": mime_type, "version": file.version, "size": file.size_bytes}
        return {key: value for key, value in fields.items() if value or key == "version"} if self.is_v1 else fields

    def serialize_evaluator(self, evaluator: Evaluator) -> Json:
        decision_fields = values.encode_decision(evaluator.decision.apply_defaults()) if evaluator.decision else {}
        return {
            **self.serialize_identity(evaluator.id, "evaluator"),
            "name": evaluator.name,
            "description": evaluator.description,
            "type" if self.is_v1 else "evaluatorType": evaluator.type,
            "heuristicType": evaluator.heuristic_type,
            "isDefault": evaluator.is_default,
            "model": evaluator.model,
            "promptTemplate": evaluator.prompt_template,
            "choiceScores": evaluator.choice_scores,
            **(decision_fields if self.is_v1 else v2_values.encode_decision(decision_fields)),
            "experimentCount": evaluator.experiment_count,
            **self._serialize_audit(evaluator),
        }

    def serialize_experiment(self, experiment: Experiment, latest_run: Run | None) -> Json:
        dataset, target = experiment.dataset, experiment.target
        return {
            **self.serialize_identity(experiment.id, "experiment"),
            "name": experiment.name,
            "description": experiment.description or None,
            "datasetId": experiment.dataset_id,
            "datasetName": dataset.name if dataset else None,
            "datasetUpdatedTime": dataset and self.format_time(dataset.updated_at),
            "targetType": target.kind,
            **{"targetAgent": "", "targetWorkflow": None} | {target.kind.key: target.name},
            "models": experiment.models if self.is_v1 else list(map(v2_snapshots.encode_model, experiment.models)),
            "runsPerExample": experiment.runs_per_example,
            "maxWorkers": experiment.max_workers,
            "evaluatorIds": experiment.evaluator_ids,
            "primaryEvaluatorId": experiment.primary_evaluator_id,
            "isDefault": experiment.is_default,
            "runAs": experiment.run_as,
            "latestRunStatus": latest_run.status if latest_run else None,
            "latestRunTime": latest_run and self.format_time(latest_run.started_at),
            **self._serialize_audit(experiment),
        }

    def serialize_run(self, run: Run) -> Json:
        return {
            **self.serialize_identity(run.id, "run"),
            "experimentId": run.experiment_id,
            "runGroupId": run.group_id,
            "status": run.status,
            "progressCurrent": run.progress_current,
            "progressTotal": run.progress_total,
            "errorMessage": run.error_message,
            **self._serialize_scores_and_snapshots(run),
            "runName": run.group.run_name,
            "source": run.source,
            "runAs": run.run_as,
            "startedBy" if self.is_v1 else "createdBy": run.started_by,
            **self._serialize_interval(run.started_at, run.completed_at),
            **self.serialize_cost(run.cost),
        }

    def _serialize_scores_and_snapshots(self, run: Run) -> Json:
        means = {id: normalize_number(mean) for id, mean in sorted(run.summary_scores.items())}
        if self.is_v1:
            return {
                "summaryScores": means,
                **({"evaluatorStats": run.evaluator_stats} if run.evaluator_stats else {}),
                "model": run.model,
                "configSnapshot": run.config_snapshot,
                "evaluatorSnapshot": run.evaluator_snapshot,
            }
        decision_ids = [entry.get("id") for entry in run.evaluator_snapshot if entry.get("type") == "decision"]
        return {
            "summaryScores": [{"evaluatorId": id, "score": mean} for id, mean in means.items()],
            "evaluatorStats": v2_scores.encode_stats(run.evaluator_stats, decision_ids),
            "model": run.model or None,
            "configSnapshot": v2_snapshots.encode_config(run.config_snapshot),
            "evaluatorSnapshot": list(map(v2_snapshots.encode_evaluator, run.evaluator_snapshot)),
        }

    def serialize_cost(self, cost: RunCost) -> Json:
        """Return the `cost` key of a run or a group, which only v2 has."""
        fields = {"total": values.encode_cost(cost.total), "trials": cost.trials, "pricedTrials": cost.priced_trials}
        return {} if self.is_v1 else {"cost": fields}

    def serialize_group(self, group: RunGroup) -> Json:
        return {
            **self.serialize_identity(group.id, "runGroup"),
            "experimentId": group.experiment_id,
            "runName": group.run_name,
            "status": group.status,
            "progressCurrent": sum(run.progress_current for run in group.runs),
            "progressTotal": sum(run.progress_total for run in group.runs),
            **self._serialize_interval(group.started_at, group.completed_at),
            "runs": [self.serialize_run(run) for run in group.runs_by_model],
            "configOutdated": group.config_outdated,
            **self.serialize_cost(group.cost),
        }

    def serialize_group_summary(self, group: RunGroup) -> Json:
        started_at, completed_at = group.started_at, group.last_completed_at
        return {
            **({"runGroupId": group.id} if self.is_v1 else self.serialize_identity(group.id, "runGroup")),
            "experimentId": group.experiment_id,
            "experimentName": group.experiment.name,
            "targetAgent": group.experiment.target.name,
            "targetType": group.experiment.target.kind,
            "runName": group.run_name,
            **self._serialize_interval(started_at, completed_at),
            "runCount": len(group.runs),
            "status": group.status,
            "durationSeconds": None if completed_at is None else normalize_number((completed_at - started_at) / 1000),
            **self.serialize_cost(group.cost),
        }

    def serialize_result(self, target: Target, row: ResultRow) -> Json:
        is_v1, created_time = self.is_v1, self.format_time(row.created_at)
        artifacts = list(map(self._serialize_file, row.artifacts or ()))
        storage_keys: Json = {}
        if is_v1:
            storage_keys = values.build_storage_keys(row.run_id, row.example_id, row.trial_index, has_log=row.has_log)
        fields = {
            **self.serialize_identity(row.id, "runResult"),
            "runId": row.run_id,
            "exampleId": row.example_id,
            "trialIndex": row.trial_index,
            "inputPrompt": row.prompt,
            "expectedResponse": row.expected_response,
            "targetAgent": target.name,
            "agentResponse": row.response,
            "resolvedModelName": None,
            **storage_keys,
            "durationSeconds": normalize_number(row.duration),
            "errorMessage": row.error_message,
            "failureKind": row.failure_kind,
            "targetType": target.kind,
            "tokenUsage": values.encode_tokens(row.tokens),
            "tokenBreakdown": values.encode_breakdown(row.token_breakdown),
            "cost": values.encode_cost(row.cost),
            "scores": [self._serialize_score(score, created_time) for score in row.scores],
            "artifacts": (artifacts or None) if is_v1 else artifacts,
            "inputArtifact": row.input_file and self._serialize_file(row.input_file),
            "expectedArtifact": row.expected_file and self._serialize_file(row.expected_file),
            self._created_key: created_time,
        }
        if row.wire_fields:
            fields.update((key, value) for key, value in row.wire_fields.items() if key in fields)
        if not is_v1:
            fields["tokenBreakdown"] = v2_values.encode_breakdown(fields["tokenBreakdown"])
        return fields

    def _serialize_score(self, score: Score, default_time: str | None) -> Json:
        fields: Json = {"id" if self.is_v1 else "key": score.id, "evaluatorId": score.evaluator_id}
        fields |= values.encode_verdict(score)
        details = values.encode_details(score.details)
        if not self.is_v1:
            fields["details"] = v2_scores.encode_details(details)
        elif details is not None:
            fields["details"] = details
        fields[self._created_key] = default_time if score.created_at is None else self.format_time(score.created_at)
        return fields

    def serialize_exported_result(self, target: Target, row: ResultRow) -> Json:
        """Serialize a row of the JSON export."""
        if not self.is_v1:
            return self.serialize_result(target, row)
        recorded_fields = row.wire_fields or {}
        return {
            "id": row.id,
            "run_id": row.run_id,
            "example_id": row.example_id,
            "trial_index": row.trial_index,
            "input_prompt": row.prompt,
            "expected_response": row.expected_response,
            "target_agent": recorded_fields.get("targetAgent", target.name),
            "agent_response": row.response,
            "resolved_model_name": recorded_fields.get("resolvedModelName"),
            "duration_seconds": normalize_number(row.duration),
            "error_message": row.error_message,
            "input_artifact": snapshots.snapshot_file(row.input_file),
            "expected_artifact": snapshots.snapshot_file(row.expected_file),
            "scores": [{"evaluator_id": score.evaluator_id, **values.encode_verdict(score)} for score in row.scores],
        }

    def serialize_execution_data(self, row: ResultRow, messages: list[Json]) -> Json:
        if not self.is_v1:
            return {
                "runId": row.run_id,
                "exampleId": row.example_id,
                "trialIndex": row.trial_index,
                "messages": list(map(v2.encode_message, messages)),
                "agentResponse": row.response,
                "durationSeconds": normalize_number(row.duration or 0) if messages else 0,
            }
        if not messages:
            raise NotFoundError("ExecutionData", row.id)
        return {
            "run_id": row.run_id,
            "example_id": row.example_id,
            "trial_index": row.trial_index,
            "messages": messages,
            "agent_response": row.response,
            "duration_seconds": normalize_number(row.duration),
        }
