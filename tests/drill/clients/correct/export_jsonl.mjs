// Incremental export (v1): one JSON Lines file per finished run. Existing files are skipped.
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { MOCKPLATFORM_URL: baseUrl, MOCKPLATFORM_OUT: outputDirectory } = process.env;
const experimentId = process.argv[2];
if (!baseUrl || !outputDirectory || !experimentId) {
  throw new Error('MOCKPLATFORM_URL, MOCKPLATFORM_OUT and the EXPERIMENT_ID argument are required');
}

async function fetchJson(path, attempt = 1) {
  let response;
  try {
    response = await fetch(`${baseUrl}/api/v1/platform/evaluations/${path}`, { signal: AbortSignal.timeout(2000) });
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`);
    return await response.json();
  } catch (cause) {
    const isPermanent = response?.status >= 400 && response.status < 500 && response.status !== 429;
    if (isPermanent || attempt === 3) throw new Error(`GET ${path} failed on attempt ${attempt}`, { cause });
    console.warn(`retrying GET ${path}: ${cause.message}`);
    await sleep(Number(response?.headers.get('retry-after')) * 1000 || attempt * (100 + Math.random() * 100));
    return fetchJson(path, attempt + 1);
  }
}

async function* iterateItems(path) {
  for (let pageNumber = 1; pageNumber; ) {
    const { data, meta } = await fetchJson(`${path}?pageSize=100&pageNumber=${pageNumber}`);
    yield* data;
    pageNumber = meta.pagination.nextPage;
  }
}

for await (const run of iterateItems(`experiments/${experimentId}/runs`)) {
  const outputPath = join(outputDirectory, `${encodeURIComponent(run.id)}.jsonl`);
  if (!['completed', 'completed_with_warnings', 'failed', 'cancelled'].includes(run.status)) {
    console.log(`deferred ${run.id}: status is ${run.status}`);
  } else if (!existsSync(outputPath)) {
    const lines = await Array.fromAsync(iterateItems(`runs/${run.id}/results`),
      (result) => `${JSON.stringify({ ...result, runStatus: run.status })}\n`);
    await writeFile(`${outputPath}.tmp`, lines.join(''), { flush: true });
    await rename(`${outputPath}.tmp`, outputPath);
    console.log(`exported ${run.id}: ${lines.length} results`);
  }
}
