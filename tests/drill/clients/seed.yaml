kind: dataset
name: questions
spec:
  examples:
    - {prompt: One?, expectedResponse: One}
    - {prompt: Two?, expectedResponse: Two}
    - {prompt: Three?, expectedResponse: Three}
    - {prompt: Four?, expectedResponse: Four}
---
kind: experiment
name: nightly
spec: {datasetId: questions, targetAgent: Agent, evaluatorIds: [Closed QA, Factuality]}
---
kind: run
name: yesterday
spec:
  experiment: nightly
  trials:
    - {scores: {Closed QA: 1, Factuality: 0.2}}
    - {scores: {Closed QA: 1, Factuality: 0.4}}
    - {scores: {Closed QA: 0, Factuality: 0.6}}
    - {scores: {Closed QA: 1, Factuality: 0.3}}
