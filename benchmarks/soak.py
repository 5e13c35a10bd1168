"""Reads, writes, scripted runs, faults, resets and new sandboxes from 32 clients, some of which disconnect early."""

import http.client
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.harness import V1, V2, Http, build_serve_command, print_table, start_server
from benchmarks.soak_scripts import Scripter

CLIENTS = 32


class Client:
    """Tracks and verifies its own writes, in a private sandbox and in the shared state."""

    def __init__(self, port, number, catalog):
        self.port, self.number, self.catalog, self.rng = port, number, catalog, Random(number)
        self.shared, self.counts = Http(port), Counter()
        self.scripter = Scripter(port, self.rng)
        self.own = self.name = None
        self.replace_sandbox()

    def run_steps(self, until):
        steps = [self.read] * 10 + [self.write, self.write_shared, self.run, self.inject_fault] * 2
        steps += [self.reset, self.replace_sandbox, self.disconnect_early, *self.scripter.steps]
        while time.monotonic() < until:
            step = self.rng.choice(steps)
            step()
            self.counts[step.__name__] += 1
        return self.counts

    def read(self):
        run = self.rng.choice(list(self.catalog["runs"].values()))["id"]
        path = self.rng.choice([f"{V1}/runs/{run}/export", f"{V2}/runs/{run}", f"{V2}/runs/{run}/results"])
        self.rng.choice([self.own, self.shared]).send_checked("GET", f"{path}?miss={self.rng.randrange(50)}")

    def write(self):
        self.written += 1
        self.own.send_checked("POST", f"{V2}/datasets", {"name": f"soak {self.written}"})
        assert self.own.get_json("GET", f"{V1}/datasets?name=soak")["meta"]["pagination"]["count"] == self.written

    def write_shared(self):
        made = self.shared.get_json("POST", f"{V1}/datasets", {"name": f"client {self.number}."})["data"]
        assert self.shared.get_json("GET", f"{V1}/datasets?name=client+{self.number}.")["data"] == [made]
        self.shared.send_checked("DELETE", f"{V1}/datasets/{made['id']}")

    def run(self):
        experiment = self.catalog["experiments"]["support-smoke"]["id"]
        (run,) = self.own.get_json("POST", f"{V1}/experiments/{experiment}/trigger")["data"]
        statuses = [self.own.get_json("GET", f"{V2}/runs/{run['id']}")["data"]["status"] for _ in range(4)]
        assert statuses == ["pending", "running", "running", "completed"]

    def inject_fault(self):
        effect = self.rng.choice([{"status": 503}, {"drop": "reset"}, {"drop": "truncate"}, {"delayMs": 50}])
        self.own.send_checked("POST", "/_mock/faults", {"operation": "listEvaluators", **effect})
        try:
            status = Http(self.port, self.own.prefix).send("GET", f"{V1}/evaluators")[0]
        except ConnectionError, http.client.IncompleteRead:
            status = None
        assert status == (None if "drop" in effect else effect.get("status", 200))

    def reset(self):
        self.own.send_checked("POST", "/_mock/reset")
        self.written = 0

    def replace_sandbox(self):
        if self.name:
            self.own.send_checked("GET", "/")
            assert self.own.send("POST", f"{V2}/datasets", {"name": " "})[0] == 422
            self.shared.send_checked("DELETE", f"/_mock/sandboxes/{self.name}")
        self.name = self.shared.get_json("POST", "/_mock/sandboxes")["name"]
        self.own, self.written = Http(self.port, f"/_sandbox/{self.name}"), 0

    def disconnect_early(self):
        half = f"POST {V1}/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{{"
        whole = f"GET {V1}/runGroups HTTP/1.1\r\nHost: localhost\r\n\r\n"
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(self.rng.choice([half, whole]).encode())
            time.sleep(self.rng.choice([0, 0.1]))


def run_benchmark(scratch, options):
    length, log = options.soak_seconds or (30 if options.quick else 600), scratch / "stderr"
    with (
        log.open("w") as stderr,
        start_server(build_serve_command(), stderr=stderr) as server,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        catalog, until = Http(server.port).get_json("GET", "/_mock/catalog"), time.monotonic() + length
        clients = [pool.submit(Client(server.port, number, catalog).run_steps, until) for number in range(CLIENTS)]
        memory = [time.sleep(length / 10) or f"{server.get_memory_mb():.0f}" for _ in range(10)]
        counts = sum((client.result() for client in clients), Counter())  # raises on any wrong response or lost write
    assert not log.read_text(), log.read_text()[:3000]
    print_table(["Step", "Times"], [[step, f"{count:,}"] for step, count in counts.most_common()])
    print(f"No unplanned error and no lost write. Memory in MB, every {length // 10} s: {', '.join(memory)}.")
