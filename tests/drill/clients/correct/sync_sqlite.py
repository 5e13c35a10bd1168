"""Incrementally copy an experiment's finished runs (v2) to SQLite, one transaction per run."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

API_URL = os.environ["MOCKPLATFORM_URL"] + "/api/v2/platform/evaluations"
TERMINAL_STATUSES = {"completed", "completed_with_warnings", "failed", "cancelled"}
SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (id TEXT PRIMARY KEY, status TEXT, model TEXT, error TEXT);
CREATE TABLE IF NOT EXISTS results (id TEXT PRIMARY KEY, run_id TEXT, example_id TEXT,
    trial_index INTEGER, prompt TEXT, response TEXT, error TEXT, failure_kind TEXT);
CREATE TABLE IF NOT EXISTS scores (key TEXT PRIMARY KEY, result_id TEXT, evaluator_id TEXT,
    score REAL, passed INTEGER, reasoning TEXT);
"""


def fetch_items(path):
    items, page_number = {}, 1
    while page_number:
        url = f"{API_URL}/{path}?pageNumber={page_number}"
        try:
            with urlopen(url, timeout=2) as response:
                page = json.load(response)
        except Exception as error:
            error.add_note(f"GET {url}")
            raise
        items |= {item["id"]: item for item in page["data"]}
        pagination = page["meta"]["pagination"]
        page_number = pagination["nextPage"]
    if len(items) != pagination["count"]:
        raise RuntimeError(f"{path}: expected {pagination['count']} items, received {len(items)}")
    return items.values()


def store_run(connection, run):
    results = fetch_items(f"runs/{run['id']}/results")
    with connection:
        connection.execute("INSERT INTO runs VALUES (:id, :status, :model, :errorMessage)", run)
        for result in results:
            connection.execute(
                """INSERT INTO results VALUES (:id, :runId, :exampleId, :trialIndex,
                :inputPrompt, :agentResponse, :errorMessage, :failureKind)""",
                result,
            )
            connection.executemany(
                "INSERT INTO scores VALUES (:key, :resultId, :evaluatorId, :score, :passed, :reasoning)",
                (score | {"resultId": result["id"]} for score in result["scores"]),
            )
    print(f"{run['id']}: stored {len(results)} results")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: sync_sqlite.py EXPERIMENT_ID")
    with closing(sqlite3.connect(Path(os.environ["MOCKPLATFORM_OUT"], "evaluations.db"))) as connection:
        connection.executescript(SCHEMA)
        stored_ids = {row[0] for row in connection.execute("SELECT id FROM runs")}
        for run in fetch_items(f"experiments/{sys.argv[1]}/runs"):
            if run["status"] not in TERMINAL_STATUSES:
                print(f"{run['id']}: deferred, status is {run['status']}")
            elif run["id"] not in stored_ids:
                store_run(connection, run)
