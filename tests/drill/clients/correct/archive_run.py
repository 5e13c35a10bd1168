"""Write a finished run (v1), its results and its files to a ZIP archive."""

import json
import os
import sys
import uuid
import zipfile
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen


def fetch_bytes(path: str) -> bytes:
    with urlopen(f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations/{path}", timeout=2) as response:
        return response.read()


def write_archive(archive: zipfile.ZipFile, run_id: uuid.UUID) -> None:
    run = json.loads(fetch_bytes(f"runs/{run_id}"))["data"]
    if run["status"] in ("pending", "running"):
        raise ValueError(f"status is {run['status']}, expected a terminal status")
    page = json.loads(fetch_bytes(f"runs/{run_id}/results"))
    results, missing_files = page["data"], []
    while page_number := page["meta"]["pagination"]["nextPage"]:
        page_size = page["meta"]["pagination"]["pageSize"]
        page = json.loads(fetch_bytes(f"runs/{run_id}/results?pageNumber={page_number}&pageSize={page_size}"))
        results += page["data"]
    for result in results:
        files = [("artifacts", file) for file in result["artifacts"] or []]
        files += [(kind, result[kind]) for kind in ("inputArtifact", "expectedArtifact") if result.get(kind)]
        for kind, file in files:
            prefix, filename = f"{result['id']}/{kind}", quote(file["filename"], safe="")
            try:
                content = fetch_bytes(f"runResults/{prefix}/{filename}?version={file['version']}")
            except HTTPError as error:
                # An example's file returns 404 after it has been replaced or removed.
                if error.code != 404 or kind == "artifacts":
                    raise
                print(f"warning: {prefix}/{filename} returned 404", file=sys.stderr)
                missing_files.append(f"{prefix}/{filename}")
            else:
                archive.writestr(f"{prefix}/v{file['version']}-{filename}", content)
    for name, value in {"run": run, "results": results, "missing_files": missing_files}.items():
        archive.writestr(f"{name}.json", json.dumps(value, indent=2))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: archive_run.py RUN_ID")
    run_id = uuid.UUID(sys.argv[1])
    temporary_path = Path(os.environ["MOCKPLATFORM_OUT"], f"{run_id}.tmp")
    try:
        with zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_DEFLATED) as archive:
            write_archive(archive, run_id)
        print(temporary_path.replace(temporary_path.with_suffix(".zip")))
    except (OSError, ValueError, HTTPException) as error:
        sys.exit(f"cannot archive run {run_id}: {error}")
    finally:
        temporary_path.unlink(missing_ok=True)
