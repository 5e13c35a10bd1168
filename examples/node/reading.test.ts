import { Client } from "./client.js";
import { test } from "./mockplatform.js";

test.concurrent("reads each row once", async ({ mock, expect }) => {
  const run = await mock.addRun({ trials: Array(250).fill({ score: 1 }) });
  const rows = await new Client(mock.url, mock.token).results(run.id);
  expect(rows.map((row) => row.id)).toEqual(run.resultIds);
});

test.concurrent("does not count a blocked trial as a zero", async ({ mock, expect }) => {
  const run = await mock.addRun({ trials: [{ score: 1 }, { score: 0.49 }, { blocked: true }] });
  expect(await new Client(mock.url, mock.token).passRate(run.id)).toBe(0.5);
});

test.concurrent("retries after a proxy's error page", async ({ mock, expect }) => {
  const run = await mock.addRun({ trials: [{ score: 1 }] });
  const headers = { "Content-Type": "text/html" };
  await mock.fail({ operation: "listRunResults", status: 502, headers, body: "<h1>Bad Gateway</h1>" });
  expect(await new Client(mock.url, mock.token).passRate(run.id)).toBe(1);
  expect((await mock.requests()).map((request) => request.status)).toEqual([502, 200]);
  expect(await mock.requests({ status: 502, path: undefined })).toHaveLength(1);
});
