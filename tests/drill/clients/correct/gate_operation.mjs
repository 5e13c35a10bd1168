// Triggers an experiment (v2) and requires a pass rate of 0.9 in each run. Logs JSON Lines.
import { setTimeout as sleep } from 'node:timers/promises';

const apiUrl = `${process.env.MOCKPLATFORM_URL}/api/v2/platform/evaluations`;
const logEvent = (event, fields) => console.log(JSON.stringify({ event, ...fields }));

async function requestJson(path, options) {
  const response = await fetch(`${apiUrl}/${path}`, { ...options, signal: AbortSignal.timeout(2000) });
  if (!response.ok) throw new Error(`${path}: HTTP ${response.status}: ${await response.text()}`);
  return response.json();
}

async function checkRun({ id, status }) {
  const results = [];
  for (let pageNumber = 1; pageNumber; ) {
    const { data, meta } = await requestJson(`runs/${id}/results?pageSize=50&pageNumber=${pageNumber}`);
    results.push(...data);
    pageNumber = meta.pagination.nextPage;
  }
  const verdicts = results.flatMap((result) => result.scores).filter((score) => score.passed !== null);
  const passRate = verdicts.length ? verdicts.filter((score) => score.passed).length / verdicts.length : null;
  const unscoredCount = results.filter((result) => !result.scores.length).length;
  const passed = ['completed', 'completed_with_warnings'].includes(status) && passRate !== null && passRate >= 0.9;
  logEvent('run', { id, status, passRate, unscoredCount, passed });
  return passed;
}

try {
  const experimentId = process.argv[2];
  if (!experimentId) throw new Error('usage: gate_operation.mjs EXPERIMENT_ID');
  let { data: operation } = await requestJson(`experiments/${experimentId}/trigger`, {
    method: 'PUT', headers: { 'content-type': 'application/json' }, body: '{}',
  });
  const deadline = performance.now() + 600_000;
  while (['pending', 'inProgress'].includes(operation.status)) {
    if (performance.now() > deadline) throw new Error(`operation ${operation.id} exceeded the 600 s timeout`);
    await sleep(40);
    ({ data: operation } = await requestJson(`experiments/${experimentId}/operations/${operation.id}`));
  }
  logEvent('operation', { id: operation.id, status: operation.status, error: operation.error });
  const { data: group } = await requestJson(`runGroups/${operation.id}`);
  const outcomes = await Promise.all(group.runs.map(checkRun));
  process.exitCode = operation.status === 'succeeded' && outcomes.length && outcomes.every(Boolean) ? 0 : 1;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}
