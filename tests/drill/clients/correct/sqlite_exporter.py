"""Upserts the results of every finished run into SQLite through v2, with one transaction for each run."""

import json
import os
import sqlite3
from contextlib import closing
from urllib.request import urlopen

API = f"{os.environ['MOCKPLATFORM_URL']}/api/v2/platform/evaluations"


def iter_rows(path):
    page_number = 1
    while page_number:
        with urlopen(f"{API}/{path}?pageNumber={page_number}", timeout=5) as response:
            body = json.load(response)
        yield from body["data"]
        page_number = body["meta"]["pagination"]["nextPage"]


with closing(sqlite3.connect(f"{os.environ['MOCKPLATFORM_OUT']}/results.db")) as database:
    database.executescript("""
        CREATE TABLE IF NOT EXISTS runs (id PRIMARY KEY, exported_at DEFAULT CURRENT_TIMESTAMP);
        CREATE TABLE IF NOT EXISTS results (id PRIMARY KEY, trial_index, response);
        CREATE TABLE IF NOT EXISTS scores (result_id, evaluator_id, score, passed, UNIQUE (result_id, evaluator_id));
    """)
    exported_ids = {run_id for (run_id,) in database.execute("SELECT id FROM runs")}
    for run in iter_rows(f"experiments/{next(iter_rows('experiments'))['id']}/runs"):
        if run["id"] in exported_ids or run["status"] in ("pending", "running"):
            continue
        with database:
            for result in iter_rows(f"runs/{run['id']}/results"):
                database.execute("REPLACE INTO results VALUES (:id, :trialIndex, :agentResponse)", result)
                for score in result["scores"]:
                    values = (result["id"], score["evaluatorId"], score["score"], score["passed"])
                    database.execute("REPLACE INTO scores VALUES (?, ?, ?, ?)", values)
            database.execute("INSERT INTO runs (id) VALUES (:id)", run)
