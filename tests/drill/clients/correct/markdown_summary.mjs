// Prints a Markdown summary of the newest run, with a preview of five failures. Scores never change its exit code.
const api = `${process.env.MOCKPLATFORM_URL}/api/v1/platform/evaluations`;

async function fetchData(path) {
  const response = await fetch(`${api}/${path}`, { signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(`GET ${path} returned ${response.status}`);
  return (await response.json()).data;
}

const [experiment] = await fetchData("experiments");
const [run] = await fetchData(`experiments/${experiment.id}/runs`);
const results = await fetchData(`runs/${run.id}/results`);
const { passed = [], failed = [] } = Object.groupBy(results, ({ scores }) => {
  if (scores.some((score) => score.passed === false)) return "failed";
  return scores.some((score) => score.passed) ? "passed" : "unmeasured";
});
console.log(`## ${experiment.name}: ${run.status}\n\n| Trials | Passed | Failed |\n|---|---|---|`);
console.log(`| ${results.length} | ${passed.length} | ${failed.length} |\n`);
for (const result of failed.slice(0, 5)) {
  console.log(`- ${(result.agentResponse ?? result.errorMessage).replaceAll(/\s+/g, " ").slice(0, 60)}`);
}
