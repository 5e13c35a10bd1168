# Runs that reach a tool for which they hold no credential. agent.yaml declares it, so a new run is blocked too.
kind: dataset
name: account-requests
description: Requests about an account. Two of them need the payment system.
spec:
  id: 01990000-0000-7000-8000-0000000000d3
  examples:
    - id: 01990000-0000-7000-8000-00000000d301
      prompt: How many loyalty points do I have?
      expectedResponse: You have 340 points, which are worth £3.40.
    - id: 01990000-0000-7000-8000-00000000d302
      prompt: Has my order 3175 been packed yet?
      expectedResponse: Yes, order 3175 was packed this morning and leaves today.
    - id: 01990000-0000-7000-8000-00000000d303
      prompt: The teapot in order 3090 arrived cracked. Please refund it.
      expectedResponse: I have refunded £24 for the teapot. It will reach your card within five working days.
    - id: 01990000-0000-7000-8000-00000000d304
      prompt: Please send the invoice for order 3090 again, in my company name.
      expectedResponse: I have sent a new invoice for order 3090 in your company name.
---
kind: experiment
name: account-actions
description: Whether the agent can act on an account.
spec:
  id: 01990000-0000-7000-8000-0000000000e4
  datasetId: account-requests
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 2
---
kind: run
name: peer-blocked
description: The credential expires before example 4, which is blocked inside BillingAgent.
spec:
  id: 01990000-0000-7000-8000-000000000013
  experiment: account-actions
  model: kestrel-large
  startedAt: 2026-09-15T11:00:00Z
  trials:
    - &q1
      example: 1
      id: 01990000-0000-7000-8000-000000001301
      response: You have 340 points, worth £3.40 on your next order.
      steps:
        - {tool: loyalty_balance, args: {customer: signed-in}, result: {points: 340}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The balance and its value are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7000000000000001
      durationSeconds: 2.91
      agentSeconds: 2.72
      cost: 0.005
      tokens: {input: 1050, output: 51, cacheRead: 1800, cacheCreation: 1800}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.7, tokens: 807}
    - {<<: *q1, id: 01990000-0000-7000-8000-000000001302,
       durationSeconds: 2.15, agentSeconds: 1.77, cost: 0.0054, tokens: {input: 1174, output: 56, cacheRead: 3600}}
    - &q2
      example: 2
      id: 01990000-0000-7000-8000-000000001303
      response: Yes, order 3175 was packed this morning and it leaves us today.
      steps:
        - peer: StockroomAgent
          task: Is order 3175 packed?
          steps:
            - {tool: packing_status, args: {order: 3175}, result: {packed: true, leaves: today}}
          result: Packed this morning, and it leaves today.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It matches the order record.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9090909090909091
      durationSeconds: 3.86
      agentSeconds: 3.58
      cost: 0.0078
      tokens: {input: 1460, output: 118, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0014, seconds: 1.1, tokens: 873}
    - {<<: *q2, id: 01990000-0000-7000-8000-000000001304,
       durationSeconds: 3.95, agentSeconds: 3.79, cost: 0.008, tokens: {input: 1640, output: 99, cacheRead: 5400}}
    - &q3
      example: 3
      id: 01990000-0000-7000-8000-000000001305
      response: I am sorry about that. I have refunded £24 for the teapot, and it will reach your card within five working days.
      steps:
        - {tool: issue_refund, args: {order: 3090, amount: 24}, result: {accepted: true, workingDays: 5}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It confirms the amount and the time.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.8421052631578948
      durationSeconds: 3.12
      agentSeconds: 2.89
      cost: 0.0054
      tokens: {input: 1042, output: 79, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.7, tokens: 832}
    - {<<: *q3, id: 01990000-0000-7000-8000-000000001306,
       durationSeconds: 2.86, agentSeconds: 2.52, cost: 0.0055, tokens: {input: 1059, output: 80, cacheRead: 3600}}
    - &q4
      example: 4
      id: 01990000-0000-7000-8000-000000001307
      blocked: {tool: reissue_invoice, credential: payments-oauth, peer: BillingAgent}
      durationSeconds: 1.13
    - {<<: *q4, id: 01990000-0000-7000-8000-000000001308, durationSeconds: 1.04}
---
kind: run
name: some-blocked
description: Both refund trials are blocked. They are missing measurements, not zeros.
spec:
  id: 01990000-0000-7000-8000-000000000012
  experiment: account-actions
  model: kestrel-large
  startedAt: 2026-09-16T11:00:00Z
  trials:
    - &q1
      example: 1
      id: 01990000-0000-7000-8000-000000001201
      response: You have 340 points, worth £3.40 on your next order.
      steps:
        - {tool: loyalty_balance, args: {customer: signed-in}, result: {points: 340}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The balance and its value are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7000000000000001
      durationSeconds: 3.0
      agentSeconds: 2.85
      cost: 0.0053
      tokens: {input: 1079, output: 65, cacheRead: 1800, cacheCreation: 1800}
      turns: 2
      judge: {cost: 0.0016, seconds: 1.3, tokens: 977}
    - {<<: *q1, id: 01990000-0000-7000-8000-000000001202,
       durationSeconds: 3.13, agentSeconds: 2.8, cost: 0.0056, tokens: {input: 1228, output: 53, cacheRead: 3600}}
    - &q2
      example: 2
      id: 01990000-0000-7000-8000-000000001203
      response: Yes, order 3175 was packed this morning and it leaves us today.
      steps:
        - peer: StockroomAgent
          task: Is order 3175 packed?
          steps:
            - {tool: packing_status, args: {order: 3175}, result: {packed: true, leaves: today}}
          result: Packed this morning, and it leaves today.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It matches the order record.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9090909090909091
      durationSeconds: 4.32
      agentSeconds: 4.13
      cost: 0.0086
      tokens: {input: 1763, output: 113, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0016, seconds: 2.0, tokens: 999}
    - {<<: *q2, id: 01990000-0000-7000-8000-000000001204,
       durationSeconds: 4.18, agentSeconds: 3.92, cost: 0.0083, tokens: {input: 1634, output: 116, cacheRead: 5400}}
    - &q3
      example: 3
      id: 01990000-0000-7000-8000-000000001205
      blocked: {tool: issue_refund, credential: payments-oauth}
      durationSeconds: 1.44
    - {<<: *q3, id: 01990000-0000-7000-8000-000000001206, durationSeconds: 1.19}
    - &q4
      example: 4
      id: 01990000-0000-7000-8000-000000001207
      response: I have sent you a new invoice for order 3090, made out in your company name.
      steps:
        - peer: BillingAgent
          task: Reissue the invoice for order 3090 in the company name.
          steps:
            - {tool: reissue_invoice, args: {order: 3090}, result: {sent: true}}
          result: The new invoice has been sent.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It confirms the new invoice.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.896551724137931
      durationSeconds: 4.9
      agentSeconds: 4.59
      cost: 0.0079
      tokens: {input: 1552, output: 111, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0014, seconds: 1.4, tokens: 858}
    - {<<: *q4, id: 01990000-0000-7000-8000-000000001208,
       durationSeconds: 5.13, agentSeconds: 4.81, cost: 0.0083, tokens: {input: 1717, output: 100, cacheRead: 5400}}
---
kind: dataset
name: refund-requests
description: Requests that all need the payment system.
spec:
  id: 01990000-0000-7000-8000-0000000000d4
  examples:
    - id: 01990000-0000-7000-8000-00000000d401
      prompt: I was charged twice for order 3102. Please refund one payment.
      expectedResponse: I have refunded the second payment for order 3102.
    - id: 01990000-0000-7000-8000-00000000d402
      prompt: Cancel order 3118 and refund it, please.
      expectedResponse: I have cancelled order 3118 and refunded £17.
---
kind: experiment
name: refund-desk
description: Whether the agent can pay money back.
spec:
  id: 01990000-0000-7000-8000-0000000000e5
  datasetId: refund-requests
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 2
---
kind: run
name: all-blocked
description: Every trial is blocked, so the run fails.
spec:
  id: 01990000-0000-7000-8000-000000000015
  experiment: refund-desk
  model: kestrel-large
  startedAt: 2026-09-14T11:00:00Z
  trials:
    - &q1
      example: 1
      blocked: {tool: issue_refund, credential: payments-oauth}
      durationSeconds: 1.1
    - {<<: *q1, durationSeconds: 1.21}
    - &q2
      example: 2
      blocked: {tool: issue_refund, credential: payments-oauth}
      durationSeconds: 1.15
    - {<<: *q2, durationSeconds: 1.08}
