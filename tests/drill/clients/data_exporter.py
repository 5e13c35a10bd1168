"""An incremental exporter that is correct unless one data bug is enabled. Usage: data_exporter.py EXPERIMENT_ID [BUG].

It writes results.csv, responses.jsonl and the files of each finished run, and lists the exported runs in state.json.
"""

import csv
import json
import os
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

API = f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations"
OUTPUT_DIRECTORY = Path(os.environ["MOCKPLATFORM_OUT"])
STATE_PATH = OUTPUT_DIRECTORY / "state.json"
EXPERIMENT_ID, BUG = [*sys.argv[1:], None][:2]


def fetch_bytes(path):
    with urlopen(f"{API}/{path}", timeout=5) as response:
        return response.read()


def iter_rows(path):
    page_number = 1
    while page_number:
        content = fetch_bytes(f"{path}?pageSize=100&pageNumber={page_number}")
        body = json.loads(content.decode("latin-1" if BUG == "decodes-as-latin-1" else "utf-8"))
        yield from body["data"]
        page_number = None if BUG == "reads-first-page" else body["meta"]["pagination"]["nextPage"]


def download_file(result, route, file):
    name = file["filename"].replace(" ", "%20") if BUG == "does-not-encode-filenames" else quote(file["filename"], "")
    version = 0 if BUG == "requests-version-0" else file["version"]
    try:
        content = fetch_bytes(f"runResults/{result['id']}/{route}/{name}?version={version}")
    except HTTPError as error:
        if error.code != 404:
            raise
        if BUG != "stores-404-body":
            print(f"{file['filename']} is no longer available.", file=sys.stderr)
            return
        content = error.read()
    if BUG == "decodes-binary-files":
        content = content.decode(errors="replace").encode()
    directory = OUTPUT_DIRECTORY / ("files" if BUG == "overwrites-equal-filenames" else f"{result['id']}/{route}")
    directory.mkdir(parents=True, exist_ok=True)
    (directory / (file["filename"] if BUG == "trusts-filenames" else quote(file["filename"], ""))).write_bytes(content)


def download_files(result):
    for route in ("inputArtifact", "expectedArtifact"):
        if result[route]:
            download_file(result, route, result[route])
    for file in result["artifacts"] or []:
        download_file(result, "artifacts", file)


def build_row(result):
    scores = [score["score"] for score in sorted(result["scores"], key=lambda score: score["evaluatorId"])]
    if BUG == "truncates-scores":
        scores = [int(score) for score in scores]
    return [result["id"], result["trialIndex"], result["agentResponse"], " ".join(map(str, scores))]


def append_rows(results):
    with (OUTPUT_DIRECTORY / "results.csv").open("a", encoding="utf-8", newline="") as file:
        if not file.tell():
            file.write("id,trial_index,response,scores\r\n")
        if BUG == "joins-csv-without-quoting":
            file.writelines(",".join(map(str, build_row(result))) + "\r\n" for result in results)
        else:
            csv.writer(file).writerows(map(build_row, results))
    with (OUTPUT_DIRECTORY / "responses.jsonl").open("a", encoding="utf-8") as file:
        for result in results:
            response = result["agentResponse"]
            literal = f'"{response}"' if BUG == "formats-json-without-escaping" else json.dumps(response)
            file.write(f'{{"id": "{result["id"]}", "response": {literal}}}\n')


def export_run(run):
    results = list(iter_rows(f"runs/{run['id']}/results"))
    if BUG == "drops-trial-index-0":
        results = [result for result in results if result["trialIndex"]]
    if BUG == "appends-before-downloading":
        append_rows(results)
    for result in results:
        download_files(result)
    if BUG != "appends-before-downloading":
        append_rows(results)
    print(f"Exported {len(results)} results of run {run['id']}")


def is_pending_export(run, exported_runs):
    if BUG == "uses-start-time-as-cursor" and (run["startedAt"] or "") < max(exported_runs.values(), default=""):
        return False
    is_active = run["status"] in ("pending", "running")
    return run["id"] not in exported_runs and (not is_active or BUG == "checkpoints-unfinished-runs")


def main():
    exported_runs = json.loads(STATE_PATH.read_text()) if STATE_PATH.exists() else {}
    runs = [run for run in iter_rows(f"experiments/{EXPERIMENT_ID}/runs") if is_pending_export(run, exported_runs)]
    for run in runs:
        exported_runs[run["id"]] = run["startedAt"] or ""
        if BUG == "checkpoints-before-exporting":
            STATE_PATH.write_text(json.dumps(exported_runs))
        export_run(run)
        STATE_PATH.write_text(json.dumps(exported_runs))


if __name__ == "__main__":
    main()
