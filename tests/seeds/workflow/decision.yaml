kind: evaluator
name: Covers
spec:
  type: decision
  model: small
  question: {type: choice, instructions: How much is covered?, criteria: [{key: all}, {key: No, description: Nothing}]}
  choiceScores: {all: 1, No: 0}
  reads: [response]
  minConfidence: 0.7
  escalateToEvaluatorId: careful
---
kind: evaluator
name: Careful
spec: {model: large, promptTemplate: "{{Response}}", choiceScores: {Yes: 1, No: 0}}
