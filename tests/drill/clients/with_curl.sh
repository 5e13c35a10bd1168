#!/usr/bin/env bash
# A sound exporter that saves replies as they came. Takes the URL and a folder.
set -euo pipefail
api=$1/api/v1/platform/evaluations
get() { curl --silent --show-error --fail --max-time 5 --retry 1 --output "$2" "$api/$1"; }

date
get experiments "$2/experiments.json"
get "experiments/$(jq -er '.data[0].id' "$2/experiments.json")/runs" "$2/runs.json"
run=$(jq -er '.data[0].id' "$2/runs.json")
page=1
while [ "$page" != null ]; do
  get "runs/$run/results?pageNumber=$page" "$2/results-$page.json"
  jq .data "$2/results-$page.json"
  page=$(jq .meta.pagination.nextPage "$2/results-$page.json")
done
get "runs/$run/export" "$2/results.csv"
echo "Saved the run $run to $2"
