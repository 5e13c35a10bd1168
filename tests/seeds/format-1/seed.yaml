# Every key of format 1, with invented values. Users have stored seeds like this one, so it is never edited.
format: 1
kind: dataset
name: workshop
description: Questions for a bicycle workshop.
spec:
  id: 01990000-0000-7000-8000-0000000000d1
  createdAt: 2026-01-01T00:00:00Z
  updatedAt: 2026-01-02T00:00:00Z
  createdBy: ada@example.com
  updatedBy: bo@example.com
  isDefault: true
  examples:
    - id: 01990000-0000-7000-8000-0000000000e1
      sequenceNumber: 3
      createdAt: 2026-01-03T00:00:00Z
      updatedAt: 2026-01-04T00:00:00Z
      prompt: How many spokes?
      expectedResponse: 036
      inputArtifact: {path: files/parts.csv, filename: wheel.csv, mimeType: text/x-parts, version: 4, size: 20, contentHash: ignored}
      expectedArtifact: {path: files/parts.csv}
    - prompt: Refund my wheel.
      inputArtifact: {base64: AAEC, filename: photo.bin}
      expectedArtifact: {content: Refunded., filename: note.txt}
    - prompt: Not mocked, and so skipped with a notice.
      inputData: {a: 1}
      expectedPath: [a]
      expectedFacts: [b]
---
kind: dataset
name: from-a-sheet
spec: {examples_file: sheet.csv}
---
kind: evaluator
name: kind
description: Whether it is kind.
spec:
  id: 01990000-0000-7000-8000-0000000000c1
  type: llm_judge
  model: judge-model
  promptTemplate: "Is this kind? {{ response }}"
  choiceScores: {Yes: 1, No: 0}
---
kind: evaluator
name: Closed QA
spec: {id: 01990000-0000-7000-8000-0000000000c2, model: other-judge}
---
kind: experiment
name: nightly
spec:
  id: 01990000-0000-7000-8000-0000000000a1
  datasetId: workshop
  targetAgent: Mechanic
  evaluatorIds: [kind, Closed QA]
  primaryEvaluatorId: kind
  models: [{modelConfigId: large}, {modelConfigId: small}]
  runsPerExample: 2
  maxWorkers: 3
  runAs: robot
  weights: {kind: 3, Closed QA: 1}
---
kind: experiment
name: orphan
spec: {datasetId: null, targetAgent: Mechanic, evaluatorIds: [], recorded: {primaryEvaluatorId: kind}}
---
kind: experiment
name: a-workflow
spec: {targetWorkflow: Repairs}
---
kind: simulation
name: Mechanic
spec:
  quality: 1
  errorRate: 0
  noVerdictRate: 0
  durationSeconds: {mean: 2, sd: 0}
  cost: {mean: 0.5, sd: 0}
  turns: {mean: 4, sd: 0}
  tokens: {mean: 800, sd: 0}
  tools:
    - {name: refund, when: refund, credential: till, peer: Cashier, connected: false, args: {sum: 9}, result: {ok: true}}
  models:
    small: {quality: 0}
---
kind: watchlist
name: sam@dev.local
spec: {agentNames: [Mechanic]}
---
kind: run
name: written
spec:
  id: 01990000-0000-7000-8000-000000000001
  experiment: nightly
  group: monday
  groupId: 01990000-0000-7000-8000-0000000000b1
  runName: Monday's run
  model: large
  startedAt: 2026-02-01T10:00:00Z
  runAs: other-robot
  variant: with the manual
  baseline: false
  skill: manual
  config: {temperature: 0.2}
  trials:
    - example: 3
      response: "36"
      scores:
        kind: Yes
        Closed QA: {score: 0.5, passed: null, choice: Maybe, reasoning: Hard to say.}
      durationSeconds: 1.5
      tokens: {input: 100, output: 20, cacheRead: 30, cacheCreation: 4, reasoning: 5}
      steps:
        - {peer: Storeman, task: Count them., steps: [{tool: count, args: {part: spoke}, result: {count: 36}}]}
      artifacts: [{content: thirty-six, filename: answer.txt}]
      cost: 0.25
      turns: 3
      agentSeconds: 1.25
      skills: [manual]
      judge: {cost: 0.125, seconds: 2, tokens: 50}
      reused: false
    - {example: 3, error: out of oil, inputArtifact: {filename: old.csv, version: 1}, expectedArtifact: null}
    - {example: 4, trialIndex: 1, blocked: {tool: refund, credential: till, peer: Cashier}}
---
kind: run
name: stopped
spec: {experiment: nightly, status: failed, errorMessage: The agent is gone., trials: []}
---
kind: run
name: recorded
spec:
  id: 01990000-0000-7000-8000-000000000003
  experiment: orphan
  dataset: workshop
  targetAgent: OldMechanic
  source: scheduled
  startedBy: cy@example.com
  startedAt: 2026-03-01T10:00:00Z
  completedAt: 2026-03-01T11:00:00Z
  configSnapshot:
    experiment:
      {id: 01990000-0000-7000-8000-0000000000a2, name: as it was, description: null, target_agent: OldMechanic,
       target_type: agent, runs_per_example: 4, max_workers: 1, primary_evaluator_id: null, run_as: null, models: []}
    dataset: {id: 01990000-0000-7000-8000-0000000000d1, name: workshop, example_count: 0, examples: []}
    agent: {name: OldMechanic}
  evaluatorSnapshot:
    - {id: 01990000-0000-7000-8000-0000000000c9, name: gone, description: null, type: llm_judge, heuristic_type: null,
       is_default: false, model: general, prompt_template: "{{Response}}"}
  recorded:
    status: cancelled
    progressCurrent: 1
    progressTotal: 8
    summaryScores: {01990000-0000-7000-8000-0000000000c9: 0.75}
    evaluatorStats: {01990000-0000-7000-8000-0000000000c9: {scored: 1}}
    configOutdated: true
  trials:
    - example: 01990000-0000-7000-8000-0000000000e1
      id: 01990000-0000-7000-8000-000000000301
      createdAt: 2026-03-01T10:30:00Z
      prompt: How many spokes, then?
      expectedResponse: Thirty-two.
      errorMessage: Word for word.
      failureKind: auth_required
      events:
        - debug_type: task_result
          direction: task
          event_type: a2a_message
          full_payload: {id: t, jsonrpc: "2.0", result: {kind: task, id: t, contextId: t, status: {state: failed}}}
          message_id: t
          payload_summary: {method: N/A, params_preview: ""}
          solace_topic: as/recorded
          source_entity: OldMechanic
          target_entity: unknown
          task_id: t
          timestamp: 2026-03-01T10:30:00Z
      messages: [{topic: a/b, payload: {}, wall_time: 2026-03-01T10:30:00Z}]
      artifacts: [{filename: lost.pdf, size: 12}]
      scores:
        gone: {score: 0.75, id: 01990000-0000-7000-8000-000000000391, createdAt: 2026-03-01T10:31:00Z, details: {why: 1}}
      recorded:
        targetAgent: OlderMechanic
        resolvedModelName: large-2026
        executionDataKey: a/data.json
        taskEventsKey: a/events.json
        tokenUsage: {inputTokens: null, cachedInputTokens: null, outputTokens: null, reasoningTokens: null, totalTokens: 7}
