# Runs that stand still until they are advanced. They have their own experiment and dataset, so they block no other trigger or delete.
kind: dataset
name: winter-questions
description: Questions about the winter range.
spec:
  id: 01990000-0000-7000-8000-0000000000d9
  examples:
    - id: 01990000-0000-7000-8000-00000000d901
      prompt: When do the winter blends go on sale?
      expectedResponse: The winter blends go on sale on 1 November.
    - id: 01990000-0000-7000-8000-00000000d902
      prompt: How many teas are in the advent calendar?
      expectedResponse: The advent calendar holds 24 different teas.
    - id: 01990000-0000-7000-8000-00000000d903
      prompt: Can you gift-wrap a tin?
      expectedResponse: Yes, gift wrapping costs £2 a tin.
---
kind: experiment
name: winter-preview
description: Whether the agent is ready for the winter range.
spec:
  id: 01990000-0000-7000-8000-0000000000ea
  datasetId: winter-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 2
---
kind: run
name: running
description: Three of six trials are done.
spec:
  id: 01990000-0000-7000-8000-000000000017
  experiment: winter-preview
  model: kestrel-large
  startedAt: 2026-09-30T08:00:00Z
  status: running
  trials:
    - &q1
      example: 1
      response: Our winter blends go on sale on 1 November.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The date is right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.8888888888888888
      durationSeconds: 1.21
      agentSeconds: 0.9
      cost: 0.0028
      tokens: {input: 681, output: 13, cacheRead: 0, cacheCreation: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.3, tokens: 964}
    - {<<: *q1, durationSeconds: 1.23, agentSeconds: 1.06, cost: 0.0027, tokens: {input: 663, output: 13, cacheRead: 1800}}
    - example: 2
      response: The advent calendar holds 24 teas, all different.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The count is right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9333333333333333
      durationSeconds: 1.75
      agentSeconds: 1.51
      cost: 0.0027
      tokens: {input: 661, output: 12, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0014, seconds: 1.7, tokens: 869}
---
kind: run
name: pending
description: No trial has started.
spec:
  id: 01990000-0000-7000-8000-000000000018
  experiment: winter-preview
  model: kestrel-large
  startedAt: 2026-09-30T08:05:00Z
  status: pending
  trials: []
