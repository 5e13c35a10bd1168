# A run long enough to page through. It lists no trials, so they are simulated, the same at every start.
kind: dataset
name: catalogue-facts
description: Five facts about each of five teas.
spec:
  id: 01990000-0000-7000-8000-0000000000d8
  examples_file: catalogue.examples.csv
---
kind: experiment
name: catalogue-sweep
description: Whether the agent knows the catalogue every time it is asked.
spec:
  id: 01990000-0000-7000-8000-0000000000e9
  datasetId: catalogue-facts
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 10
---
kind: run
name: many-pages
description: 250 rows.
spec:
  id: 01990000-0000-7000-8000-000000000007
  experiment: catalogue-sweep
  model: kestrel-large
  startedAt: 2026-09-05T02:00:00Z
