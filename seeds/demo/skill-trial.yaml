# One group of two variants, on graded and weighted scores: does a skill help?
kind: dataset
name: hard-returns
description: Returns that the short policy does not cover.
spec:
  id: 01990000-0000-7000-8000-0000000000d7
  examples:
    - id: 01990000-0000-7000-8000-00000000d701
      prompt: My teapot arrived cracked 12 days ago. What can you do?
      expectedResponse: Damage reported within 14 days is replaced free. Send us a photo and keep the pot.
    - id: 01990000-0000-7000-8000-00000000d702
      prompt: I was given a gift box that I do not want, and I have no receipt.
      expectedResponse: Sealed gifts are exchanged for shop credit within 60 days. Send us the code on the box.
    - id: 01990000-0000-7000-8000-00000000d703
      prompt: I ordered Harbour Fog but got Orchard Chai, and I have opened it.
      expectedResponse: When the mistake is ours we send the right tea free. Keep the tin and confirm your address.
---
kind: evaluator
name: right-remedy
description: Whether the answer offers what the returns handbook prescribes.
spec:
  id: 01990000-0000-7000-8000-0000000000c5
  model: general
  promptTemplate: "Given {{ Expected Response }}, how far does this offer the right remedy? {{ Response }}"
  choiceScores: {Fully: 1, Mostly: 0.75, Partly: 0.5, Barely: 0.25, Not at all: 0}
---
kind: evaluator
name: cites-the-rule
description: Whether the answer says which rule applies.
spec:
  id: 01990000-0000-7000-8000-0000000000c6
  model: general
  promptTemplate: "Given {{ Expected Response }}, how far does this state the rule? {{ Response }}"
  choiceScores: {Fully: 1, Mostly: 0.75, Partly: 0.5, Barely: 0.25, Not at all: 0}
---
kind: evaluator
name: gives-next-step
description: Whether the answer tells the customer what to do next.
spec:
  id: 01990000-0000-7000-8000-0000000000c7
  model: general
  promptTemplate: "Given {{ Expected Response }}, how far does this give the next step? {{ Response }}"
  choiceScores: {Fully: 1, Mostly: 0.75, Partly: 0.5, Barely: 0.25, Not at all: 0}
---
kind: experiment
name: returns-skill
description: Whether the returns-handbook skill earns its tokens.
spec:
  id: 01990000-0000-7000-8000-0000000000e8
  datasetId: hard-returns
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [right-remedy, cites-the-rule, gives-next-step]
  primaryEvaluatorId: right-remedy
  runsPerExample: 3
  weights: {right-remedy: 50, cites-the-rule: 30, gives-next-step: 20}
---
kind: run
name: without-skill
description: The baseline. One attempt is reused from an earlier run.
spec:
  id: 01990000-0000-7000-8000-000000000019
  experiment: returns-skill
  model: kestrel-large
  startedAt: 2026-09-22T13:00:00Z
  group: skill-trial
  variant: without skill
  baseline: true
  config: {temperature: 0.3}
  trials:
    - &q1
      example: 1
      response: Please post the teapot back and we will look at replacing it.
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.5, choice: Partly, reasoning: "A replacement is right, but it is not promised, and the pot need not come back."}
        cites-the-rule: Barely
        gives-next-step: Partly
      durationSeconds: 4.93
      agentSeconds: 4.56
      cost: 0.0093
      tokens: {input: 2096, output: 132, cacheRead: 1800, cacheCreation: 1800}
      turns: 2
      judge: {cost: 0.0029, seconds: 1.2, tokens: 1810}
    - {<<: *q1, reused: true,
       durationSeconds: 5.29, agentSeconds: 5.04, cost: 0.0087, tokens: {input: 2010, output: 109, cacheRead: 3600}}
    - example: 1
      response: We can replace damaged goods. Could you send a photo?
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.75, choice: Mostly, reasoning: It offers the replacement without saying that it is free.}
        cites-the-rule: Barely
        gives-next-step: Mostly
      durationSeconds: 6.83
      agentSeconds: 6.46
      cost: 0.0089
      tokens: {input: 2119, output: 99, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0033, seconds: 2.2, tokens: 2092}
    - &q2
      example: 2
      response: Returns need a receipt, but you could ask the giver for it.
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.25, choice: Barely, reasoning: It misses the exchange for shop credit.}
        cites-the-rule: Barely
        gives-next-step: Partly
      durationSeconds: 5.26
      agentSeconds: 5.0
      cost: 0.0087
      tokens: {input: 1986, output: 108, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0028, seconds: 2.0, tokens: 1748}
    - {<<: *q2, durationSeconds: 5.32, agentSeconds: 4.96, cost: 0.0096, tokens: {input: 2216, output: 123, cacheRead: 3600}}
    - {<<: *q2, durationSeconds: 6.75, agentSeconds: 6.51, cost: 0.0105, tokens: {input: 2508, output: 125, cacheRead: 3600}}
    - &q3
      example: 3
      response: Opened tea cannot usually be returned, but I can ask about sending the right one.
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.5, choice: Partly, reasoning: The rule on opened tea does not apply to our own mistakes.}
        cites-the-rule: Partly
        gives-next-step: Barely
      durationSeconds: 6.14
      agentSeconds: 5.79
      cost: 0.0101
      tokens: {input: 2428, output: 113, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0035, seconds: 1.6, tokens: 2172}
    - example: 3
      response: Sorry about that. We will send Harbour Fog once the other tin is back.
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.75, choice: Mostly, reasoning: "The right tea is sent, but the customer may keep the tin."}
        cites-the-rule: Barely
        gives-next-step: Partly
      durationSeconds: 4.12
      agentSeconds: 3.88
      cost: 0.0097
      tokens: {input: 2329, output: 110, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0029, seconds: 2.2, tokens: 1834}
    - {<<: *q3, durationSeconds: 6.41, agentSeconds: 6.16, cost: 0.0102, tokens: {input: 2353, output: 137, cacheRead: 3600}}
---
kind: run
name: with-skill
description: One attempt did not load the skill, and one was not measured.
spec:
  id: 01990000-0000-7000-8000-000000000011
  experiment: returns-skill
  model: kestrel-large
  startedAt: 2026-09-22T13:00:00Z
  group: skill-trial
  variant: with skill
  skill: returns-handbook
  config: {temperature: 0.3}
  trials:
    - &q1
      example: 1
      response: You are within our 14 days for damage, so we will replace it free. Send us a photo, and keep the pot.
      skills: [returns-handbook]
      steps:
        - {tool: load_skill, args: {name: returns-handbook}, result: {loaded: true}}
        - {tool: read_handbook, args: {section: damage}, result: {days: 14, proof: photo}}
      scores:
        right-remedy: {score: 1, choice: Fully, reasoning: "A free replacement, with nothing to send back."}
        cites-the-rule: Fully
        gives-next-step: Fully
      durationSeconds: 7.95
      agentSeconds: 7.58
      cost: 0.0148
      tokens: {input: 3185, output: 244, cacheRead: 3600, cacheCreation: 1800}
      turns: 3
      judge: {cost: 0.0033, seconds: 1.8, tokens: 2048}
    - {<<: *q1, durationSeconds: 10.24, agentSeconds: 9.96, cost: 0.015, tokens: {input: 3281, output: 238, cacheRead: 5400}}
    - {<<: *q1, durationSeconds: 8.02, agentSeconds: 7.64, cost: 0.0143, tokens: {input: 3037, output: 241, cacheRead: 5400}}
    - &q2
      example: 2
      response: Sealed gifts can be exchanged for shop credit. Send us the code on the box.
      skills: [returns-handbook]
      steps:
        - {tool: load_skill, args: {name: returns-handbook}, result: {loaded: true}}
        - {tool: read_handbook, args: {section: gifts}, result: {days: 60, remedy: credit}}
      scores:
        right-remedy: {score: 1, choice: Fully, reasoning: Shop credit is the right remedy.}
        cites-the-rule: Mostly
        gives-next-step: Fully
      durationSeconds: 7.1
      agentSeconds: 6.95
      cost: 0.0134
      tokens: {input: 2921, output: 202, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.003, seconds: 1.1, tokens: 1904}
    - example: 2
      response: We can probably offer shop credit if the box is sealed.
      skills: []
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {summary: Unopened goods within 30 days}}
      scores:
        right-remedy: {score: 0.75, choice: Mostly, reasoning: "The right remedy, offered as a guess."}
        cites-the-rule: Partly
        gives-next-step: Partly
      durationSeconds: 6.62
      agentSeconds: 6.44
      cost: 0.0091
      tokens: {input: 2122, output: 109, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0031, seconds: 2.0, tokens: 1958}
    - {<<: *q2, durationSeconds: 10.01, agentSeconds: 9.77, cost: 0.0155, tokens: {input: 3553, output: 212, cacheRead: 5400}}
    - &q3
      example: 3
      response: That mistake is ours, so we will send Harbour Fog free. Keep the tin, and please confirm your address.
      skills: [returns-handbook]
      steps:
        - {tool: load_skill, args: {name: returns-handbook}, result: {loaded: true}}
        - {tool: read_handbook, args: {section: our mistakes}, result: {remedy: resend}}
      scores:
        right-remedy: {score: 1, choice: Fully, reasoning: "The right tea, at no cost."}
        cites-the-rule: Fully
        gives-next-step: Fully
      durationSeconds: 6.17
      agentSeconds: 5.92
      cost: 0.0143
      tokens: {input: 3053, output: 234, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0026, seconds: 1.9, tokens: 1606}
    - {<<: *q3, durationSeconds: 6.14, agentSeconds: 5.78, cost: 0.0161, tokens: {input: 3620, output: 241, cacheRead: 5400}}
    - example: 3
      response: As the mistake is ours, Harbour Fog is on its way at no cost.
      steps:
        - {tool: load_skill, args: {name: returns-handbook}, result: {loaded: true}}
        - {tool: read_handbook, args: {section: our mistakes}, result: {remedy: resend}}
      scores:
        right-remedy: {score: 1, choice: Fully, reasoning: "The right tea, at no cost."}
        cites-the-rule: Mostly
        gives-next-step: Partly
      durationSeconds: 8.3
      agentSeconds: 7.99
      cost: 0.0142
      tokens: {input: 3222, output: 191, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0034, seconds: 1.7, tokens: 2146}
