// A sound exporter that downloads in parallel, and reports each file as it arrives.
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const base = `${process.env.MOCKPLATFORM_URL}/api/v1/platform/evaluations`;

async function get(path, tries = 3) {
  let wait = 10;
  try {
    const reply = await fetch(`${base}/${path}`, { signal: AbortSignal.timeout(5000) });
    wait = 1000 * reply.headers.get("Retry-After") || wait;
    if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
    return await reply.json();
  } catch (error) {
    if (tries === 1) throw error;
    await sleep(wait);
    return get(path, tries - 1);
  }
}

async function rows(path, page = 1) {
  const { data, meta } = await get(`${path}?pageNumber=${page}`);
  return meta.pagination.nextPage ? [...data, ...(await rows(path, meta.pagination.nextPage))] : data;
}

const [experiment] = await rows("experiments");
const [run] = await rows(`experiments/${experiment.id}/runs`);
console.log(run);
await Promise.all(
  (await rows(`runs/${run.id}/results`)).map(async (result) => {
    const trace = await get(`runResults/${result.id}/executionData`);
    await writeFile(`${process.env.MOCKPLATFORM_OUT}/${result.id}.json`, JSON.stringify({ result, trace }, null, 2));
    console.log(`Saved ${result.id} at ${Date.now()}`);
  }),
);
