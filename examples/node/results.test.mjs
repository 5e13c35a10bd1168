// Needs Node 26 or later, no package, and a running server: node --test examples/node/results.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";

const server = process.env.PLATFORM_URL ?? "http://127.0.0.1:8700";

// The code under test: reads every page of a run's results, and tries a page twice.
async function fetchResults(url, runId) {
  const rows = [];
  for (let page = 1; page; ) {
    const address = `${url}/api/v1/platform/evaluations/runs/${runId}/results?pageSize=100&pageNumber=${page}`;
    let response = await fetch(address);
    if (response.status === 503) response = await fetch(address);
    const body = await response.json();
    if (!response.ok) throw new Error(`${response.status}: ${body.message}`);
    rows.push(...body.data);
    page = body.meta.pagination.nextPage;
  }
  return rows;
}

async function callControl(url, method, route, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${url}/_mock/${route}`, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} /_mock/${route}: ${await response.text()}`);
  return response.status === 204 ? null : response.json();
}

// A private copy of the demo for one test, so that tests can share a server.
async function createSandbox(t) {
  const { name, url } = await callControl(server, "POST", "sandboxes", { seed: "demo" });
  t.after(() => callControl(server, "DELETE", `sandboxes/${name}`));
  const { runs } = await callControl(url, "GET", "catalog");
  return { url, runs };
}

test("reads each row once", async (t) => {
  const { url, runs } = await createSandbox(t);
  const ids = (await fetchResults(url, runs["many-pages"].id)).map((row) => row.id);
  assert.deepEqual([ids.length, new Set(ids).size], [250, 250]);
});

test("retries the page that failed", async (t) => {
  const { url, runs } = await createSandbox(t);
  await callControl(url, "POST", "faults", { operation: "listRunResults", query: { pageNumber: "2" }, status: 503 });
  assert.equal((await fetchResults(url, runs["many-pages"].id)).length, 250);
  const { requests } = await callControl(url, "GET", "requests?operation=listRunResults");
  assert.deepEqual(requests.map((request) => request.status), [200, 503, 200, 200]);
});

test("reports an outage", async (t) => {
  const { url, runs } = await createSandbox(t);
  await callControl(url, "POST", "faults", { operation: "listRunResults", status: 503, times: null });
  await assert.rejects(fetchResults(url, runs["all-passed"].id), /503/);
});
