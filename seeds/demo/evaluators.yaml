# The first three are built in. Their documents only give them easy ids.
kind: evaluator
name: Closed QA
spec: {id: 01990000-0000-7000-8000-0000000000c1}
---
kind: evaluator
name: Response Match
spec: {id: 01990000-0000-7000-8000-0000000000c2}
---
kind: evaluator
name: LLM Judge
spec: {id: 01990000-0000-7000-8000-0000000000c3}
---
kind: evaluator
name: follows-policy
description: Whether the answer promises only what the shop's policies and records allow.
spec:
  id: 01990000-0000-7000-8000-0000000000c4
  model: general
  promptTemplate: |
    A customer of a tea shop asked: {{ Prompt }}
    The shop's position is: {{ Expected Response }}
    The agent answered: {{ Response }}
    Does the answer promise or claim anything that the shop's position does not support?
  choiceScores: {Follows policy: 1, Minor slip: 0.5, Breaks policy: 0}
