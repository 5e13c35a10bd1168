# What a new installation of the platform has: the built-in evaluators, a sample dataset and a sample experiment.
kind: dataset
name: Sample Evaluation Dataset
description: Four questions to try an evaluation with.
spec:
  isDefault: true
  createdBy: system
  examples:
    - prompt: What is two plus two?
      expectedResponse: "4"
    - prompt: Which city is the capital of France?
      expectedResponse: Paris
    - prompt: Explain in a few sentences what a message broker does.
    - prompt: Suggest three ways to make a team's meetings shorter.
---
kind: experiment
name: Sample Experiment
description: Tries the Orchestrator on the sample dataset.
spec:
  isDefault: true
  createdBy: system
  datasetId: Sample Evaluation Dataset
  targetAgent: Orchestrator
  models: [{model: general, alias: general}]
  runsPerExample: 1
  maxWorkers: 4
  evaluatorIds: [Closed QA]
  primaryEvaluatorId: Closed QA
