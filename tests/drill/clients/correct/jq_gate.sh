#!/usr/bin/env bash
# Triggers the first experiment, and requires that no trial is blocked and that 25% of the verdicts are true.
set -euo pipefail
call_api() { curl --silent --show-error --fail --max-time 5 "$MOCKPLATFORM_URL/api/v1/platform/evaluations/$1" "${@:2}"; }

experiment_id=$(call_api experiments | jq -er '.data[0].id')
run_id=$(call_api "experiments/$experiment_id/trigger" -X POST | jq -er '.data[0].id')
status=pending
while [[ $status == pending || $status == running ]]; do
  status=$(call_api "runs/$run_id" | jq -er .data.status)
done
[[ $status == completed* ]] || { echo "::error::The run is $status"; exit 1; }
counts=$(call_api "runs/$run_id/results" | jq -r '.data | [.[].scores[].passed | values] as $verdicts
  | [($verdicts | map(select(.)), .), map(select(.failureKind == "auth_required"))] | map(length) | @tsv')
read -r passed_count verdict_count blocked_count <<<"$counts"
echo "passed=$passed_count/$verdict_count blocked=$blocked_count"
((blocked_count == 0 && verdict_count > 0 && passed_count * 4 >= verdict_count))
