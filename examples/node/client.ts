// A small client of the evaluations API: the code under test in this example. It knows nothing of the mock.
import { setTimeout as sleep } from "node:timers/promises";

interface Run {
  id: string;
  status: string;
  errorMessage: string | null;
}

interface Result {
  id: string;
  scores: { passed: boolean | null }[];
}

interface Page<Row> {
  data: Row[];
  meta: { pagination: { count: number; nextPage: number | null } };
}

const ATTEMPTS = 3;

export class Client {
  private readonly url: string;
  private readonly token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url;
    this.token = token;
  }

  /** Returns each result once. An insertion between two pages repeats a row, and a deletion can skip one. */
  async results(runId: string): Promise<Result[]> {
    const rowsById = new Map<string, Result>();
    let rowCount = 0;
    for (let number: number | null = 1; number; ) {
      const page: Page<Result> = await this.call("GET", `runs/${runId}/results?pageSize=100&pageNumber=${number}`);
      if (page.meta.pagination.count < rowCount) throw new Error("A result was deleted between two pages.");
      for (const row of page.data) rowsById.set(row.id, row);
      rowCount = page.meta.pagination.count;
      number = page.meta.pagination.nextPage;
    }
    return [...rowsById.values()];
  }

  /** The share of verdicts that passed. A blocked trial has none: it is missing, not failed. */
  async passRate(runId: string): Promise<number | null> {
    const scores = (await this.results(runId)).flatMap((result) => result.scores);
    const verdicts = scores.filter((score) => score.passed !== null);
    return verdicts.length > 0 ? verdicts.filter((score) => score.passed).length / verdicts.length : null;
  }

  /** Triggers an experiment of one model, and waits until its run has ended. */
  async runExperiment(experimentId: string, intervalMs = 5000): Promise<Run> {
    let [run] = (await this.call<{ data: Run[] }>("POST", `experiments/${experimentId}/trigger`)).data;
    while (run.status === "pending" || run.status === "running") {
      await sleep(intervalMs);
      run = (await this.call<{ data: Run }>("GET", `runs/${run.id}`)).data;
    }
    return run;
  }

  /** Only a GET is repeated: a second trigger would start a second run. */
  private async call<Body>(method: string, path: string): Promise<Body> {
    const address = `${this.url}/api/v1/platform/evaluations/${path}`;
    const headers: Record<string, string> = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(address, { method, headers, signal: AbortSignal.timeout(10_000) });
      const text = await response.text();
      if (response.ok) return JSON.parse(text);
      if (method !== "GET" || attempt === ATTEMPTS || ![429, 502, 503].includes(response.status)) {
        throw new Error(`${method} ${path} answered ${response.status}`);
      }
      await sleep(1000 * Number(response.headers.get("Retry-After") ?? 0.05));
    }
  }
}
