# An invented workflow that sorts a customer's message into a queue, with a run for each way in which its trials can end.
kind: workflow
name: TicketTriage
spec:
  appConfig:
    input_schema: {type: object, required: [message], properties: {message: {type: string}}}
    nodes:
      - {id: classify, type: agent, agent_name: SorterAgent}
      - {id: escalate, type: agent, agent_name: BillingAgent, depends_on: [classify]}
      - {id: file_ticket, type: tool, tool_name: create_ticket, depends_on: [classify]}
---
kind: dataset
name: customer-messages
description: Messages to sort. Only a complaint about money is escalated.
spec:
  id: 01990000-0000-7000-8000-0000000000db
  examples:
    - id: 01990000-0000-7000-8000-00000000db01
      inputData: {message: I was charged twice for one caddy.}
      expectedResponse: '{"escalated":true,"queue":"billing"}'
      expectedFacts: {required: [billing], forbidden: [shipping]}
      expectedPath: {nodes: {classify: succeeded, escalate: succeeded}, tools: {create_ticket: called}}
    - id: 01990000-0000-7000-8000-00000000db02
      inputData: {message: My parcel went to the lighthouse next door.}
      expectedResponse: '{"escalated":false,"queue":"shipping"}'
      expectedFacts: {required: [shipping], forbidden: [billing]}
      expectedPath: {nodes: {classify: succeeded, escalate: skipped}, tools: {create_ticket: called}}
    - id: 01990000-0000-7000-8000-00000000db03
      inputData: {message: Do you sell a teapot shaped like a heron?}
      expectedResponse: '{"escalated":false,"queue":"sales"}'
      expectedFacts: {required: [sales]}
      expectedPath: {nodes: {classify: succeeded, escalate: not_ran}}
---
kind: evaluator
name: right-queue
description: A small model decides whether the message went to the right queue, and Closed QA does when it is unsure.
spec:
  id: 01990000-0000-7000-8000-0000000000c8
  type: decision
  model: kestrel-small
  question: {type: boolean, instructions: 'Does the response name the queue that was expected?'}
  minConfidence: 0.8
  escalateToEvaluatorId: Closed QA
---
kind: experiment
name: ticket-triage
description: Whether the workflow takes the right path and names the right queue.
spec:
  id: 01990000-0000-7000-8000-0000000000ec
  datasetId: customer-messages
  targetWorkflow: TicketTriage
  evaluatorIds: [Workflow Path, Output Facts, right-queue]
  primaryEvaluatorId: Workflow Path
  runsPerExample: 3
---
kind: run
name: workflow-passed
description: Every trial takes the expected path.
spec:
  id: 01990000-0000-7000-8000-000000000026
  experiment: ticket-triage
  startedAt: 2026-08-30T09:00:00Z
  trials:
    - {response: &billing '{"escalated":true,"queue":"billing"}', durationSeconds: 6.6, tokens: {input: 1879, output: 268}, cost: 0.017}
    - {response: *billing, durationSeconds: 7.5, tokens: {input: 2627, output: 375}, cost: 0.0183}
    - {response: *billing, durationSeconds: 8.6, tokens: {input: 2913, output: 416}, cost: 0.0182}
    - {response: &shipping '{"escalated":false,"queue":"shipping"}', durationSeconds: 7.2, tokens: {input: 1897, output: 271}, cost: 0.0106}
    - {response: *shipping, durationSeconds: 8.5, tokens: {input: 2686, output: 383}, cost: 0.0146}
    - {response: *shipping, durationSeconds: 3.9, tokens: {input: 2492, output: 356}, cost: 0.0192}
    - {response: &sales '{"escalated":false,"queue":"sales"}', durationSeconds: 6.8, tokens: {input: 1504, output: 214}, cost: 0.0205}
    - {response: *sales, durationSeconds: 2.6, tokens: {input: 2557, output: 365}, cost: 0.0225}
    - {response: *sales, durationSeconds: 7.9, tokens: {input: 2298, output: 328}, cost: 0.0111}
---
kind: run
name: workflow-failures
description: One clean trial, and then one of each failure kind.
spec:
  id: 01990000-0000-7000-8000-000000000027
  experiment: ticket-triage
  startedAt: 2026-08-31T09:00:00Z
  trials:
    - response: '{"escalated":true,"queue":"billing"}'
      durationSeconds: 5.2
      tokens: {input: 2140, output: 96}
      cost: 0.0071
    - failureKind: partial_failure
      response: '{"escalated":false,"queue":"billing"}'
      nodes: {classify: succeeded, escalate: failed, file_ticket: succeeded}
      durationSeconds: 6.8
      tokens: {input: 1630, output: 71}
    - blocked: {tool: issue_refund, credential: payments-oauth, peer: BillingAgent}
      durationSeconds: 3.1
    - failureKind: node_failed
      errorMessage: "Node 'file_ticket' failed: the ticket desk is closed for stocktaking."
      nodes: {classify: succeeded, escalate: skipped, file_ticket: failed}
      durationSeconds: 4.4
    - {failureKind: paused_for_input, durationSeconds: 2.9}
    - {failureKind: timeout, durationSeconds: 60}
    - {failureKind: cancelled, durationSeconds: 1.7}
    - {failureKind: invalid_input}
    - {failureKind: rejected, durationSeconds: 0.2}
