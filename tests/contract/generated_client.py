"""Reads the demo through the five documented endpoints with a generated client, which must be importable as `sam`."""

import json
import sys
from uuid import UUID

from sam import Client
from sam.api.v1_results import (
    export_run,
    get_result_expected_artifact,
    get_result_input_artifact,
    list_run_results,
    list_task_events,
)

client, run_id = Client(sys.argv[1], raise_on_unexpected_status=True), UUID(sys.argv[2])
row = list_run_results.sync(run_id, client=client).data[0]
read = {
    "passed": [score.passed for score in row.scores],
    "csv": export_run.sync(run_id, client=client)[:22],
    "lastEvent": list_task_events.sync(row.id, client=client).data[-1].debug_type,
    "input": get_result_input_artifact.sync(row.id, row.input_artifact.filename, client=client, version=2),
    "expected": get_result_expected_artifact.sync(row.id, row.expected_artifact.filename, client=client),
}
print(json.dumps(read, default=lambda file: file.payload.read().decode()))
