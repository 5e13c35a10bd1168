// Writes each finished run through v2 as gzipped JSON Lines. The rename is atomic, so an existing file is complete.
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const api = `${process.env.MOCKPLATFORM_URL}/api/v2/platform/evaluations`;

async function* iterateRows(path) {
  for (let pageNumber = 1; pageNumber; ) {
    const url = `${api}/${path}?pageSize=50&pageNumber=${pageNumber}`;
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    if (!response.ok) throw new Error(`GET ${path} returned ${response.status}`);
    const { data, meta } = await response.json();
    yield* data;
    pageNumber = meta.pagination.nextPage;
  }
}

const [experiment] = await Array.fromAsync(iterateRows("experiments"));
for await (const run of iterateRows(`experiments/${experiment.id}/runs`)) {
  const path = `${process.env.MOCKPLATFORM_OUT}/${run.id}.jsonl.gz`;
  if (existsSync(path) || ["pending", "running"].includes(run.status)) continue;
  const lines = await Array.fromAsync(iterateRows(`runs/${run.id}/results`), (row) => `${JSON.stringify(row)}\n`);
  writeFileSync(`${path}.tmp`, gzipSync(lines.join("")));
  renameSync(`${path}.tmp`, path);
}
