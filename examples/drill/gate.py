"""A short gate with one data bug, for the drill to find: it counts a null verdict as a failure."""

import json
import os
import sys
from urllib.request import urlopen

url = f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations/runs/{sys.argv[1]}/results"
with urlopen(url, timeout=2) as response:
    results = json.load(response)["data"]
verdicts = [bool(score["passed"]) for result in results for score in result["scores"]]
pass_rate = sum(verdicts) / len(verdicts) if verdicts else 0
print(f"Pass rate: {pass_rate:.1%}")
sys.exit(0 if pass_rate >= 0.8 else 1)
