kind: dataset
name: tickets
spec:
  examples:
    - inputData: {total: 1.50, paid: true, id: "7", big: 123456789012345678901234567890}
      expectedPath: {nodes: {sort: succeeded, page: not_ran}}
      expectedFacts: {required: [1.50]}
---
kind: experiment
name: triage
spec: {datasetId: tickets, targetWorkflow: Triage, evaluatorIds: [Workflow Path, Output Facts]}
