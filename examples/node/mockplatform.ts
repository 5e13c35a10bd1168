// Copy this file into your project, and import `test` from it in place of vitest's own. Each test that asks for
// `mock` gets a sandbox of its own. Run the tests with: mockplatform exec -- npx vitest run
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { test as base } from "vitest";

export interface Trial {
  example?: number | string;
  score?: number;
  scores?: Record<string, number | string | { error: string } | { score: number; passed?: boolean | null }>;
  response?: string;
  error?: string;
  blocked?: true | { tool: string; credential: string; peer?: string };
  prompt?: string;
  expectedResponse?: string;
  durationSeconds?: number;
}

export interface Script {
  trials?: Trial[];
  ending?: "cancelled" | "timed-out" | "agent-lost" | "failed" | "not-started" | "never";
  after?: number;
  judgeDown?: boolean | string[];
  quality?: number;
  model?: string;
}

export interface Experiment {
  examples?: number | { prompt: string; expectedResponse?: string }[];
  evaluatorIds?: string[];
  runsPerExample?: number;
  models?: { modelConfigId: string }[];
}

export interface Fault {
  operation?: string;
  path?: string;
  method?: string;
  query?: Record<string, string | number>;
  skip?: number;
  times?: number | null;
  status?: number;
  retryAfter?: number;
  headers?: Record<string, string>;
  body?: unknown;
  delayMs?: number;
  drop?: "reset" | "truncate" | "hang";
  after?: boolean;
}

export interface AddedRun {
  id: string;
  status: string;
  runGroupId: string;
  experimentId: string;
  datasetId: string;
  resultIds: string[];
}

export interface Catalog {
  runs: Record<string, { id: string; status: string; runGroupId: string; experimentId: string }>;
  experiments: Record<string, { id: string; datasetId: string | null; queuedRuns: number }>;
}

export interface LoggedRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  operation: string | null;
  status: number | null;
  fault: number | null;
  body: unknown;
}

export interface RequestFilter {
  operation?: string;
  path?: string;
  method?: string;
  status?: number;
  last?: number;
}

interface Violation {
  severity: "error" | "warning";
  method: string | null;
  path: string | null;
  reason: string;
}

/** One sandbox. Point the client under test at `url`; `token` has every scope there. */
export class Mock {
  readonly url: string;
  readonly token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url;
    this.token = token;
  }

  /** Any route under /_mock. They are described at /_mock/openapi.yaml. */
  async control<Body = void>(method: string, route: string, body?: unknown): Promise<Body> {
    const url = new URL(`${this.url}/_mock/${route}`);
    const headers: Record<string, string> = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    // Not `fetch`, which a test may spy on or replace.
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = (url.protocol === "https:" ? https : http).request(url, { method, headers }, resolve);
      request.on("error", reject).end(JSON.stringify(body));
    });
    const content = await text(response);
    if (response.statusCode! >= 300) throw new Error(`${method} /_mock/${route}: ${content}`);
    return (response.statusCode === 204 ? undefined : JSON.parse(content)) as Body;
  }

  catalog(): Promise<Catalog> {
    return this.control("GET", "catalog");
  }

  addRun(run: Script & { experiment?: string } = {}): Promise<AddedRun> {
    return this.control("POST", "runs", run);
  }

  addExperiment(experiment: Experiment = {}): Promise<{ id: string; datasetId: string }> {
    return this.control("POST", "experiments", experiment);
  }

  nextRun(experimentId: string, script: Script | { like: string }): Promise<void> {
    return this.control("POST", `experiments/${encodeURIComponent(experimentId)}/next-run`, script);
  }

  fail(fault: Fault): Promise<{ id: number }> {
    return this.control("POST", "faults", fault);
  }

  /** What the API was asked, oldest first. */
  async requests(filter: RequestFilter = {}): Promise<LoggedRequest[]> {
    const entries = Object.entries(filter).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(entries.map(([key, value]) => [key, String(value)]));
    return (await this.control<{ requests: LoggedRequest[] }>("GET", `requests?${query}`)).requests;
  }

  /** The faults and scripts that the test never met, and the requests that broke the API's contract. */
  async problems(): Promise<string[]> {
    const { faults } = await this.control<{ faults: (Fault & { fired: number })[] }>("GET", "faults");
    const { violations } = await this.control<{ violations: Violation[] }>("GET", "violations");
    const { experiments } = await this.catalog();
    return [
      ...faults
        .filter((fault) => fault.times !== null && fault.fired === 0)
        .map((fault) => `A fault never fired: ${fault.operation ?? fault.path}`),
      ...Object.entries(experiments)
        .filter(([, experiment]) => experiment.queuedRuns > 0)
        .map(([name]) => `A scripted run was never triggered: ${name}`),
      ...violations
        .filter((violation) => violation.severity === "error")
        .map(({ method, path, reason }) => `The client broke the contract: ${method ?? ""} ${path ?? ""} ${reason}`),
    ];
  }
}

function describeRequest({ method, path, query, status, fault }: LoggedRequest): string {
  const search = new URLSearchParams(query).toString();
  return `${method} ${path}${search && `?${search}`} -> ${status ?? "dropped"}${fault ? ` (fault ${fault})` : ""}`;
}

export const test = base.extend<{ mock: Mock }>({
  mock: async ({ task }, use) => {
    const address = process.env.MOCKPLATFORM_URL;
    if (!address) throw new Error("MOCKPLATFORM_URL is not set. Run: mockplatform exec -- npx vitest run");
    // `mockplatform exec` sets this variable to its first --token, or removes it.
    const server = new Mock(address, process.env.SAM_AUTH_TOKEN);
    const { name, url, token } = await server.control<{ name: string; url: string; token: string }>("POST", "sandboxes");
    const mock = new Mock(url, token);
    try {
      await use(mock);
      const failed = task.result?.state === "fail";
      const problems = failed || task.result?.state === "skip" ? [] : await mock.problems();
      if (failed || problems.length > 0) {
        const requests = await mock.requests({ last: 20 });
        console.error([`The last requests of "${task.name}":`, ...requests.map(describeRequest)].join("\n"));
      }
      if (problems.length > 0) throw new Error(problems.join("\n"));
    } finally {
      await mock.control("DELETE", `sandboxes/${name}`);
    }
  },
});
