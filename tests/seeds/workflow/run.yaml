kind: experiment
name: decided
spec: {datasetId: tickets, targetWorkflow: Triage, evaluatorIds: [Covers]}
---
kind: run
name: stopped
spec:
  experiment: decided
  trials: [{failureKind: node_failed, nodes: {sort: succeeded, log: failed}}]
