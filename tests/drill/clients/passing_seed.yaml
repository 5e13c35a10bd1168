kind: dataset
name: questions
spec:
  examples:
    - {prompt: One?, expectedResponse: One}
    - {prompt: Two?, expectedResponse: Two}
---
kind: experiment
name: nightly
spec: {id: 01990000-0000-7000-8000-0000000000e1, datasetId: questions, targetAgent: Agent, evaluatorIds: [Closed QA, Factuality]}
---
kind: run
name: yesterday
spec:
  id: 01990000-0000-7000-8000-000000000001
  experiment: nightly
  trials: [{score: 1}, {score: 1}]
