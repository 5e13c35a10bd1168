# Runs that do not go to plan, each ordered with a key or two. Their trials are simulated. `cancelled` is in smoke.yaml.
kind: dataset
name: brewing-questions
description: Questions about making tea.
spec:
  id: 01990000-0000-7000-8000-0000000000da
  examples:
    - id: 01990000-0000-7000-8000-00000000da01
      prompt: How hot should the water be for Larkfield Green?
      expectedResponse: Brew Larkfield Green with water at 80 degrees.
    - id: 01990000-0000-7000-8000-00000000da02
      prompt: How long should Pemberwick Breakfast steep?
      expectedResponse: Steep Pemberwick Breakfast for four minutes.
    - id: 01990000-0000-7000-8000-00000000da03
      prompt: Can I use the leaves of Heron Oolong twice?
      expectedResponse: Yes, Heron Oolong is good for three infusions.
    - id: 01990000-0000-7000-8000-00000000da04
      prompt: How much leaf do I need for a large pot?
      expectedResponse: Use four heaped teaspoons for a large pot.
---
kind: experiment
name: brewing-advice
description: Whether the agent knows how to brew each tea.
spec:
  id: 01990000-0000-7000-8000-0000000000eb
  datasetId: brewing-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, Response Match]
  primaryEvaluatorId: Closed QA
---
kind: run
name: timed-out
description: The watchdog ends it after two trials.
spec:
  id: 01990000-0000-7000-8000-000000000020
  experiment: brewing-advice
  startedAt: 2026-08-24T09:00:00Z
  ending: timed-out
  after: 2
  quality: 1
---
kind: run
name: agent-lost
description: The agent goes offline after one trial.
spec:
  id: 01990000-0000-7000-8000-000000000021
  experiment: brewing-advice
  startedAt: 2026-08-25T09:00:00Z
  ending: agent-lost
  after: 1
  quality: 1
---
kind: run
name: not-sent
description: The third task cannot be sent.
spec:
  id: 01990000-0000-7000-8000-000000000022
  experiment: brewing-advice
  startedAt: 2026-08-26T09:00:00Z
  ending: failed
  after: 2
  quality: 1
---
kind: run
name: not-started
description: It fails before any trial.
spec:
  id: 01990000-0000-7000-8000-000000000023
  experiment: brewing-advice
  startedAt: 2026-08-27T09:00:00Z
  ending: not-started
---
kind: run
name: never-ends
description: It is stuck after two trials.
spec:
  id: 01990000-0000-7000-8000-000000000024
  experiment: brewing-advice
  startedAt: 2026-08-28T09:00:00Z
  ending: never
  after: 2
  quality: 1
---
kind: run
name: judge-down
description: Every answer is right, and the model of Closed QA cannot be reached.
spec:
  id: 01990000-0000-7000-8000-000000000025
  experiment: brewing-advice
  startedAt: 2026-08-29T09:00:00Z
  judgeDown: [Closed QA]
  quality: 1
