#!/usr/bin/env bash
# Checks an existing run (v1). Exit code: 0 passed, 1 failed, 2 error.
set -Eeuo pipefail
trap 'echo "error: command failed at line $LINENO" >&2; exit 2' ERR
run_id=${1:?usage: gate_run.sh RUN_ID [MINIMUM_PERCENT]}
minimum_percent=${2:-90}
api_url=${MOCKPLATFORM_URL:?}/api/v1/platform/evaluations

get_json() {
  curl --silent --show-error --fail --max-time 2 "$api_url/$1"
}

status=$(get_json "runs/$run_id" | jq -er .data.status)
if [[ $status != completed && $status != completed_with_warnings ]]; then
  echo "FAIL: run $run_id has status $status"
  exit 1
fi

pass_count=0 verdict_count=0 unscored_count=0 page_number=1
while [[ $page_number != null ]]; do
  page=$(get_json "runs/$run_id/results?pageSize=100&pageNumber=$page_number")
  counts=$(jq -r '[.data[].scores[].passed | booleans] as $verdicts
    | "\($verdicts | map(select(.)) | length) \($verdicts | length) \(.data | map(select(.scores == [])) | length)"' <<<"$page")
  [[ -n $counts ]] # An empty response body is an error.
  read -r page_passes page_verdicts page_unscored <<<"$counts"
  pass_count=$((pass_count + page_passes))
  verdict_count=$((verdict_count + page_verdicts))
  unscored_count=$((unscored_count + page_unscored))
  page_number=$(jq -r .meta.pagination.nextPage <<<"$page")
done

summary="$pass_count of $verdict_count verdicts passed, minimum $minimum_percent%, $unscored_count trials unscored"
if ((verdict_count > 0 && pass_count * 100 >= verdict_count * minimum_percent)); then
  echo "PASS: $summary"
else
  echo "FAIL: $summary"
  exit 1
fi
