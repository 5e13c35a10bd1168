"""Archives the newest run in a zip file: the CSV export, a manifest, and the input files under their SHA-256."""

import hashlib
import json
import os
import zipfile
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

API = f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations"


def fetch_bytes(path):
    with urlopen(f"{API}/{path}", timeout=5) as response:
        return response.read()


def fetch_data(path):
    return json.loads(fetch_bytes(path))["data"]


run = fetch_data(f"experiments/{fetch_data('experiments')[0]['id']}/runs")[0]
members, manifest = {"results.csv": fetch_bytes(f"runs/{run['id']}/export")}, {}
for result in fetch_data(f"runs/{run['id']}/results"):
    if not (file := result["inputArtifact"]):
        continue
    try:
        content = fetch_bytes(f"runResults/{result['id']}/inputArtifact/{quote(file['filename'], safe='')}")
    except HTTPError as error:
        if error.code != 404:
            raise
        manifest[result["id"]] = {"filename": file["filename"], "replaced": True}
    else:
        digest = hashlib.sha256(content).hexdigest()
        members[f"blobs/{digest}"] = content
        manifest[result["id"]] = {"filename": file["filename"], "sha256": digest}
members["manifest.json"] = json.dumps(manifest, indent=2)
with zipfile.ZipFile(f"{os.environ['MOCKPLATFORM_OUT']}/{run['id']}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for name, content in members.items():
        archive.writestr(name, content)
