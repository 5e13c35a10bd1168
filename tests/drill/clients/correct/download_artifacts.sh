#!/usr/bin/env bash
# Incrementally downloads the files that the agent produced in a finished run (v2).
set -euo pipefail
run_id=${1:?usage: download_artifacts.sh RUN_ID}
api_url=${MOCKPLATFORM_URL:?}/api/v2/platform/evaluations
cd "${MOCKPLATFORM_OUT:?}"
temporary_file=$(mktemp ./.download.XXXXXX)
trap 'rm -f "$temporary_file"' EXIT

exit_with_error() {
  echo "error: $*" >&2
  exit 1
}

# With -o, curl truncates the partial response before each retry.
fetch_resource() {
  curl -fsS --max-time 2 --retry 2 -o "$temporary_file" "$api_url/$1" || exit_with_error "GET $1 failed"
}

fetch_resource "runs/$run_id"
status=$(jq -er .data.status "$temporary_file")
case $status in
  completed | completed_with_warnings | failed | cancelled) ;;
  *) exit_with_error "run $run_id has status '$status', expected a terminal status" ;;
esac

page_number=1 download_count=0
while [[ $page_number != null ]]; do
  fetch_resource "runs/$run_id/results?pageNumber=$page_number"
  [[ -s $temporary_file ]] || exit_with_error "results page $page_number is empty"
  page_number=$(jq -r .meta.pagination.nextPage "$temporary_file")
  artifacts=$(jq -r '.data[] | .id as $id | (.artifacts // [])[]
    | @uri "\($id) \(.version) \(.filename)"' "$temporary_file")
  while read -r result_id version filename; do
    output_path=./$result_id/v$version-$filename
    [[ -n $result_id && ! -f $output_path ]] || continue
    fetch_resource "runResults/$result_id/artifacts/$filename?version=$version"
    mkdir -p "./$result_id"
    mv "$temporary_file" "$output_path"
    download_count=$((download_count + 1))
  done <<<"$artifacts"
done
echo "run $run_id: downloaded $download_count new files"
