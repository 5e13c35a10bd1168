// Checks an existing run (v2) and writes junit.xml. Any failed trial fails the gate.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const escapeXml = (text) => text.replace(/[\x00-\x1f\ufffe\uffff]/g, ' ')
  .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

async function getJson(path) {
  const url = `${process.env.MOCKPLATFORM_URL}/api/v2/platform/evaluations/${path}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(1500) });
  if (!response.ok) throw new Error(`GET ${url}: HTTP ${response.status}: ${await response.text()}`);
  return response.json();
}

function classifyResult({ failureKind, errorMessage, scores }) {
  if (failureKind === 'auth_required') return ['skipped', errorMessage ?? failureKind];
  if (errorMessage || failureKind) return ['error', errorMessage || failureKind];
  const failedIds = scores.filter((score) => score.passed === false).map((score) => score.evaluatorId);
  if (failedIds.length) return ['failure', `passed is false for evaluators ${failedIds.join(', ')}`];
  return scores.some((score) => score.passed) ? ['passed'] : ['skipped', 'no score has a verdict'];
}

try {
  const runId = process.argv[2];
  if (!runId) throw new Error('usage: gate_junit.mjs RUN_ID');
  const reportPath = join(process.env.MOCKPLATFORM_OUT, 'junit.xml');
  rmSync(reportPath, { force: true });
  const { data: run } = await getJson(`runs/${runId}`);
  if (!['completed', 'completed_with_warnings'].includes(run.status)) {
    throw new Error(`run ${runId} has status ${run.status}, errorMessage ${run.errorMessage}`);
  }
  const counts = { passed: 0, failure: 0, error: 0, skipped: 0 };
  const testCases = [];
  for (let pageNumber = 1; pageNumber; ) {
    const page = await getJson(`runs/${runId}/results?pageNumber=${pageNumber}`);
    for (const result of page.data) {
      const [outcome, message] = classifyResult(result);
      counts[outcome]++;
      const detail = outcome === 'passed' ? '' : `<${outcome} message="${escapeXml(message)}"/>`;
      testCases.push(`<testcase name="${result.exampleId}/${result.trialIndex}">${detail}</testcase>`);
    }
    pageNumber = page.meta.pagination.nextPage;
  }
  writeFileSync(reportPath, `<testsuite name="${run.id}" tests="${testCases.length}" failures="${counts.failure}" `
    + `errors="${counts.error}" skipped="${counts.skipped}">\n${testCases.join('\n')}\n</testsuite>\n`);
  console.table(counts);
  process.exitCode = counts.passed && !counts.failure && !counts.error ? 0 : 1;
} catch (error) {
  console.error(error);
  process.exitCode = 2;
}
