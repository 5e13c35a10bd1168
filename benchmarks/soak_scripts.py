"""The soak's steps that script runs, generate examples and connect credentials. Each checks its responses."""

from benchmarks.harness import V1, V2, Http

ENDINGS = {
    "cancelled": ("cancelled", "Run cancelled"),
    "timed-out": ("completed_with_warnings", "Run exceeded"),
    "agent-lost": ("completed_with_warnings", "Agent unavailable:"),
    "failed": ("failed", "Run failed"),
}
"""The status of a run that ends so after some answers, and how its unfinished trials' messages start."""


class Scripter:
    """Works in a sandbox of its own, which starts empty."""

    def __init__(self, port, rng):
        name = Http(port).get_json("POST", "/_mock/sandboxes", {"seed": "empty"})["name"]
        self.http, self.rng = Http(port, f"/_sandbox/{name}"), rng
        self.start = self.http.send_checked("GET", "/_mock/dump")
        self.steps = [
            self.check_ending,
            self.check_added_run,
            self.check_workflow,
            self.check_generation,
            self.check_tool_auth,
        ]
        self.steps += [self.check_interrupted_poll, self.check_interrupted_poll, self.dump_and_reset]

    def check_ending(self):
        ending, after = self.rng.choice(list(ENDINGS)), self.rng.randint(1, 3)
        status, message = ENDINGS[ending]
        run = self._trigger(self._add_experiment(examples=4), ending=ending, trials=[{"score": 1}] * after)
        assert self._poll(run, 4)[-1] == status
        errors = [row["errorMessage"] for row in self._get_data(f"{run}/results")]
        assert [error and error[: len(message)] for error in errors] == [None] * after + [message] * (4 - after)

    def check_added_run(self):
        scores = [self.rng.randint(0, 1) for _ in range(5)]
        run = self.http.get_json(
            "POST", "/_mock/runs", {"trials": [*({"score": s} for s in scores), {"blocked": True}]}
        )
        summary = self.http.get_json("GET", f"/_mock/runs/{run['id']}/summary")
        assert (summary["passed"], summary["verdicts"], summary["blocked"]) == (sum(scores), 5, 1)
        assert [row["id"] for row in self._get_data(f"{V2}/runs/{run['id']}/results")] == run["resultIds"]

    def check_workflow(self):
        example = {"inputData": {"ticket": 7}, "expectedPath": {"nodes": {"sort": "succeeded"}}}
        experiment = self._add_experiment(
            examples=[example] * 2, targetWorkflow="Triage", evaluatorIds=["Workflow Path"]
        )
        kind = self.rng.choice(["node_failed", "timeout", "rejected"])
        run = self._trigger(experiment, trials=[{"nodes": {"sort": "succeeded"}}, {"failureKind": kind}])
        assert self._poll(run, 4)[-1] == "completed_with_warnings"
        passed, failed = self._get_data(f"{run}/results")
        assert ([score["passed"] for score in passed["scores"]], failed["failureKind"]) == ([True], kind)

    def check_generation(self):
        """It ends within a GET, while a run of the dataset is being polled."""
        experiment, count = self._add_experiment(examples=3), self.rng.randint(1, 20)
        run, dataset = self._trigger(experiment), f"{V2}/datasets/{experiment['datasetId']}"
        order = {"targetAgent": "TestAgent", "numExamples": count}
        operation = self.http.get_json("PUT", f"{dataset}/examples/generate", order)["data"]["id"]
        for status, examples in (("pending", 3), ("running", 3), ("running", 3 + count)):
            assert self._get_data(f"{V2}/experiments/{experiment['id']}")["latestRunStatus"] == status
            self._get_data(f"{dataset}/operations/{operation}")
            assert self._get_data(dataset)["exampleCount"] == examples
        assert self._poll(run, 1) == ["completed"]

    def check_tool_auth(self):
        credential = {"agentName": "TestAgent", "credentialKey": "payments"}
        run = self.http.get_json(
            "POST", "/_mock/runs", {"trials": [{"blocked": {"tool": "t", "credential": "payments"}}]}
        )
        path = f"{V1}/experiments/{run['experimentId']}/toolAuth"

        def get_statuses():
            return {tool["credentialKey"]: tool["status"] for tool in self._get_data(path)["agents"][0]["tools"]}

        assert self.http.get_json("POST", f"{path}/begin", credential)["data"]["authUri"].endswith("=payments")
        assert get_statuses()["payments"] == "not_connected"
        self.http.send_checked("PUT", "/_mock/credentials/payments")
        assert get_statuses()["payments"] == "connected"
        self.http.send_checked("POST", f"{path}/disconnect", credential)
        assert get_statuses()["payments"] == "not_connected"

    def check_interrupted_poll(self):
        """A change between two polls must be visible in the second."""
        experiment = self._add_experiment(examples=6)
        run, path = self._trigger(experiment), f"{V1}/experiments/{experiment['id']}"
        assert (self._poll(run, 1), self._get_data(path)["latestRunStatus"]) == (["pending"], "running")
        self.http.send_checked("PATCH", path, {"description": "edited"})
        assert self._get_data(path)["description"] == "edited"
        status = self.rng.choice([self._cancel, self._advance, self._finish_instantly])(run)
        assert (self._poll(run, 1), self._get_data(path)["latestRunStatus"]) == ([status], status)
        assert len(self._get_data(f"{run}/results")) == 6
        self.http.send_checked(*self.rng.choice([("DELETE", run), ("DELETE", path), ("POST", "/_mock/reset")]))
        assert self.http.send("GET", run)[0] == 404

    def dump_and_reset(self):
        run = self.http.get_json("POST", "/_mock/runs", {"ending": self.rng.choice(list(ENDINGS))})
        results = f"{V1}/runs/{run['id']}/results"
        before, dump = self._get_data(results), self.http.send_checked("GET", "/_mock/dump")
        self.http.send_checked("POST", "/_mock/reset")
        assert self.http.send("GET", results)[0] == 404
        self.http.send_checked("PUT", "/_mock/seed", dump)
        assert self._get_data(results) == before
        self.http.send_checked("PUT", "/_mock/seed", self.start)

    def _cancel(self, run):
        self.http.send_checked("POST", f"{run}/cancel")
        return "cancelled"

    def _advance(self, run):
        self.http.send_checked("POST", f"{run.replace(V1, '/_mock')}/advance")
        return "completed"

    def _finish_instantly(self, run):
        for pace in ("instant", "poll"):
            self.http.send_checked("PATCH", "/_mock/settings", {"pace": pace})
        return "completed"

    def _add_experiment(self, **spec):
        return self.http.get_json("POST", "/_mock/experiments", spec)

    def _trigger(self, experiment, **script):
        """Returns the run's path."""
        self.http.send_checked("POST", f"/_mock/experiments/{experiment['id']}/next-run", script)
        (run,) = self.http.get_json("POST", f"{V1}/experiments/{experiment['id']}/trigger")["data"]
        return f"{V1}/runs/{run['id']}"

    def _poll(self, run, times):
        return [self._get_data(run)["status"] for _ in range(times)]

    def _get_data(self, path):
        return self.http.get_json("GET", path)["data"]
