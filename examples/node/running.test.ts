import { Client } from "./client.js";
import { test } from "./mockplatform.js";

test.concurrent("stops waiting for a run that timed out", async ({ mock, expect }) => {
  const experiment = await mock.addExperiment({ examples: 4 });
  await mock.nextRun(experiment.id, { ending: "timed-out", after: 2 });
  const run = await new Client(mock.url, mock.token).runExperiment(experiment.id, 0);
  expect(run.errorMessage).toMatch(/^Run exceeded/);
});

test.concurrent("does not trigger again when the response is lost", async ({ mock, expect }) => {
  const experiment = await mock.addExperiment();
  await mock.fail({ operation: "triggerExperiment", status: 503, after: true });
  await expect(new Client(mock.url, mock.token).runExperiment(experiment.id, 0)).rejects.toThrow("503");
  expect(await mock.requests({ operation: "triggerExperiment" })).toHaveLength(1);
});
