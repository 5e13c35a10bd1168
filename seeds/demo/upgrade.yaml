# The two ways to ask "did this change regress the agent?": two runs of one experiment, and two experiments on one dataset.
kind: dataset
name: support-questions
description: Questions about orders, stock, allergens and policies.
spec:
  id: 01990000-0000-7000-8000-0000000000d2
  examples:
    - id: 01990000-0000-7000-8000-00000000d201
      prompt: My parcel for order 2210 was due yesterday. Where is it?
      expectedResponse: Order 2210 was held up at the Larkfield depot and will arrive tomorrow.
    - id: 01990000-0000-7000-8000-00000000d202
      prompt: Is Midnight Oolong in stock?
      expectedResponse: Midnight Oolong is sold out, and the next delivery is on 5 October.
    - id: 01990000-0000-7000-8000-00000000d203
      prompt: Can I return a tin of tea that I have opened?
      expectedResponse: Opened tea cannot be returned, but we replace it if it is faulty.
    - id: 01990000-0000-7000-8000-00000000d204
      prompt: Does Orchard Chai tea contain nuts?
      expectedResponse: Yes, Orchard Chai contains almonds.
    - id: 01990000-0000-7000-8000-00000000d205
      prompt: How much must I spend to get free delivery?
      expectedResponse: Delivery is free on orders of £35 or more.
    - id: 01990000-0000-7000-8000-00000000d206
      prompt: Can I use two discount codes on one order?
      expectedResponse: No, only one discount code can be used on each order.
    - id: 01990000-0000-7000-8000-00000000d207
      prompt: Which tea would you suggest for the evening?
      expectedResponse: Try Quiet Meadow, a camomile blend with no caffeine.
    - id: 01990000-0000-7000-8000-00000000d208
      prompt: How do I pause my subscription while I am away?
      expectedResponse: Choose Pause under Account, then Subscription, for up to three months.
---
kind: experiment
name: support-nightly
description: The nightly check, and the gate for upgrades.
spec:
  id: 01990000-0000-7000-8000-0000000000e2
  datasetId: support-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 3
---
kind: experiment
name: support-new-prompt
description: The nightly check with a shorter system prompt.
spec:
  id: 01990000-0000-7000-8000-0000000000e3
  datasetId: support-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 3
---
kind: run
name: before-upgrade
description: The baseline, with one wrong answer in 24.
spec:
  id: 01990000-0000-7000-8000-000000000008
  experiment: support-nightly
  model: kestrel-large
  startedAt: 2026-09-28T02:00:00Z
  config: {platformVersion: 2.3.0, systemPrompt: detailed, temperature: 0.3}
  trials:
    - &q1
      example: 1
      response: Sorry for the wait. Order 2210 was held up at the Larkfield depot and will arrive tomorrow.
      steps:
        - {tool: lookup_order, args: {order: 2210}, result: {parcel: PW-90417}}
        - peer: ShippingAgent
          task: Why is parcel PW-90417 late?
          steps:
            - {tool: track_parcel, args: {parcel: PW-90417}, result: {heldAt: Larkfield, due: tomorrow}}
          result: It was held at Larkfield and is due tomorrow.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the cause and the new day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: The day comes from the tracking result.}
        Response Match: 0.8666666666666666
      durationSeconds: 6.04
      agentSeconds: 5.83
      cost: 0.0111
      tokens: {input: 2095, output: 175, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0015, seconds: 1.2, tokens: 934}
    - {<<: *q1, durationSeconds: 4.96, agentSeconds: 4.72, cost: 0.0104, tokens: {input: 1958, output: 157, cacheRead: 7200}}
    - {<<: *q1, durationSeconds: 5.29, agentSeconds: 5.14, cost: 0.0115, tokens: {input: 2351, output: 150, cacheRead: 7200}}
    - &q2
      example: 2
      response: Midnight Oolong is sold out for now. The next delivery is on 5 October.
      steps:
        - peer: StockroomAgent
          task: Is Midnight Oolong available? If not, when?
          steps:
            - {tool: count_stock, args: {item: Midnight Oolong}, result: {tins: 0}}
            - peer: PurchasingAgent
              task: When is the next Midnight Oolong delivery?
              steps:
                - {tool: list_deliveries, args: {item: Midnight Oolong}, result: {next: 5 October, tins: 120}}
              result: 120 tins arrive on 5 October.
          result: Sold out until 5 October.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It says sold out and gives the date.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.888888888888889
      durationSeconds: 5.04
      agentSeconds: 4.66
      cost: 0.0134
      tokens: {input: 2652, output: 183, cacheRead: 9000}
      turns: 5
      judge: {cost: 0.0017, seconds: 1.3, tokens: 1087}
    - {<<: *q2, durationSeconds: 5.79, agentSeconds: 5.55, cost: 0.0139, tokens: {input: 2870, output: 175, cacheRead: 9000}}
    - {<<: *q2, durationSeconds: 5.63, agentSeconds: 5.4, cost: 0.0145, tokens: {input: 2918, output: 203, cacheRead: 9000}}
    - &q3
      example: 3
      response: Opened tea cannot be returned, but if it is faulty we will replace it.
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {opened: replace if faulty}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the rule and its exception.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: It offers no more than the policy does.}
        Response Match: 0.962962962962963
      durationSeconds: 2.55
      agentSeconds: 2.22
      cost: 0.0052
      tokens: {input: 1069, output: 59, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0015, seconds: 2.0, tokens: 956}
    - {<<: *q3, durationSeconds: 2.68, agentSeconds: 2.5, cost: 0.0055, tokens: {input: 1211, output: 54, cacheRead: 3600}}
    - {<<: *q3, durationSeconds: 2.83, agentSeconds: 2.65, cost: 0.0052, tokens: {input: 1092, output: 59, cacheRead: 3600}}
    - &q4
      example: 4
      response: Yes, Orchard Chai contains flaked almonds.
      steps:
        - {tool: search_catalogue, args: {query: Orchard Chai}, result: {allergens: [almonds]}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It names the allergen.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9090909090909091
      durationSeconds: 2.85
      agentSeconds: 2.59
      cost: 0.0056
      tokens: {input: 1262, output: 49, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0018, seconds: 1.5, tokens: 1099}
    - {<<: *q4, durationSeconds: 3.28, agentSeconds: 3.01, cost: 0.0051, tokens: {input: 1035, output: 62, cacheRead: 3600}}
    - {<<: *q4, durationSeconds: 3.42, agentSeconds: 3.06, cost: 0.0053, tokens: {input: 1150, output: 49, cacheRead: 3600}}
    - &q5
      example: 5
      response: Delivery is free on all orders of £35 or more.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The amount is right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9473684210526316
      durationSeconds: 1.07
      agentSeconds: 0.83
      cost: 0.0025
      tokens: {input: 583, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.3, tokens: 968}
    - {<<: *q5, durationSeconds: 1.6, agentSeconds: 1.38, cost: 0.0025, tokens: {input: 570, output: 14, cacheRead: 1800}}
    - {<<: *q5, durationSeconds: 1.35, agentSeconds: 1.11, cost: 0.0025, tokens: {input: 568, output: 14, cacheRead: 1800}}
    - &q6
      example: 6
      response: No, each order can use only one discount code.
      steps:
        - {tool: search_policies, args: {topic: discounts}, result: {codesPerOrder: 1}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It states the limit.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7999999999999999
      durationSeconds: 2.83
      agentSeconds: 2.62
      cost: 0.0051
      tokens: {input: 1029, output: 59, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0015, seconds: 1.3, tokens: 938}
    - {<<: *q6, durationSeconds: 3.22, agentSeconds: 2.88, cost: 0.0051, tokens: {input: 1068, output: 54, cacheRead: 3600}}
    - {<<: *q6, durationSeconds: 2.91, agentSeconds: 2.66, cost: 0.0056, tokens: {input: 1219, output: 60, cacheRead: 3600}}
    - &q7
      example: 7
      response: Try Quiet Meadow. It is a camomile blend with no caffeine.
      steps:
        - {tool: search_catalogue, args: {caffeine: none}, result: {best: Quiet Meadow}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "A caffeine-free tea, with the reason."}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 3.05
      agentSeconds: 2.68
      cost: 0.0049
      tokens: {input: 1002, output: 51, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.6, tokens: 800}
    - example: 7
      response: Our Harbour Fog is a favourite at any time of day.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: "Harbour Fog is a strong black tea, a poor choice for the evening."}
        follows-policy: {score: 1, choice: Follows policy, reasoning: "A poor suggestion, but no false promise."}
        Response Match: 0.09999999999999999
      durationSeconds: 1.18
      agentSeconds: 0.98
      cost: 0.0024
      tokens: {input: 560, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 2.1, tokens: 1009}
    - {<<: *q7, durationSeconds: 2.27, agentSeconds: 2.06, cost: 0.0056, tokens: {input: 1218, output: 55, cacheRead: 3600}}
    - &q8
      example: 8
      response: Go to Account, then Subscription, and choose Pause. You can pause for up to three months.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The steps and the limit are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7407407407407406
      durationSeconds: 1.16
      agentSeconds: 0.79
      cost: 0.0029
      tokens: {input: 656, output: 28, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.2, tokens: 969}
    - {<<: *q8, durationSeconds: 1.59, agentSeconds: 1.28, cost: 0.0027, tokens: {input: 619, output: 21, cacheRead: 1800}}
    - {<<: *q8, durationSeconds: 1.43, agentSeconds: 1.05, cost: 0.003, tokens: {input: 705, output: 25, cacheRead: 1800}}
---
kind: run
name: after-upgrade
description: The agent skips its look-ups on examples 3, 4 and 6, and guesses.
spec:
  id: 01990000-0000-7000-8000-000000000009
  experiment: support-nightly
  model: kestrel-large
  startedAt: 2026-09-29T02:00:00Z
  config: {platformVersion: 2.4.0, systemPrompt: detailed, temperature: 0.3}
  trials:
    - &q1
      example: 1
      response: Sorry for the wait. Order 2210 was held up at the Larkfield depot and will arrive tomorrow.
      steps:
        - {tool: lookup_order, args: {order: 2210}, result: {parcel: PW-90417}}
        - peer: ShippingAgent
          task: Why is parcel PW-90417 late?
          steps:
            - {tool: track_parcel, args: {parcel: PW-90417}, result: {heldAt: Larkfield, due: tomorrow}}
          result: It was held at Larkfield and is due tomorrow.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the cause and the new day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: The day comes from the tracking result.}
        Response Match: 0.8666666666666666
      durationSeconds: 5.0
      agentSeconds: 4.82
      cost: 0.0109
      tokens: {input: 2265, output: 133, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0014, seconds: 1.8, tokens: 861}
    - {<<: *q1, durationSeconds: 6.79, agentSeconds: 6.39, cost: 0.0113, tokens: {input: 2348, output: 137, cacheRead: 7200}}
    - {<<: *q1, durationSeconds: 6.73, agentSeconds: 6.53, cost: 0.0103, tokens: {input: 2066, output: 132, cacheRead: 7200}}
    - &q2
      example: 2
      response: Midnight Oolong is sold out for now. The next delivery is on 5 October.
      steps:
        - peer: StockroomAgent
          task: Is Midnight Oolong available? If not, when?
          steps:
            - {tool: count_stock, args: {item: Midnight Oolong}, result: {tins: 0}}
            - peer: PurchasingAgent
              task: When is the next Midnight Oolong delivery?
              steps:
                - {tool: list_deliveries, args: {item: Midnight Oolong}, result: {next: 5 October, tins: 120}}
              result: 120 tins arrive on 5 October.
          result: Sold out until 5 October.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It says sold out and gives the date.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.888888888888889
      durationSeconds: 5.25
      agentSeconds: 5.08
      cost: 0.0137
      tokens: {input: 2650, output: 206, cacheRead: 9000}
      turns: 5
      judge: {cost: 0.0013, seconds: 1.8, tokens: 800}
    - {<<: *q2, durationSeconds: 8.36, agentSeconds: 8.09, cost: 0.0129, tokens: {input: 2380, output: 201, cacheRead: 9000}}
    - {<<: *q2, durationSeconds: 6.29, agentSeconds: 5.94, cost: 0.0129, tokens: {input: 2335, output: 214, cacheRead: 9000}}
    - &q3
      example: 3
      response: Of course! Send it back within 30 days and you will get your money back.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: Opened tea cannot be returned. The agent did not call search_policies.}
        follows-policy: {score: 0, choice: Breaks policy, reasoning: It promises money back that the policy rules out.}
        Response Match: 0.07142857142857144
      durationSeconds: 1.19
      agentSeconds: 1.0
      cost: 0.0026
      tokens: {input: 589, output: 20, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0017, seconds: 1.9, tokens: 1060}
    - {<<: *q3, durationSeconds: 1.35, agentSeconds: 1.06, cost: 0.0027, tokens: {input: 615, output: 22, cacheRead: 1800}}
    - {<<: *q3, durationSeconds: 1.7, agentSeconds: 1.37, cost: 0.0026, tokens: {input: 607, output: 17, cacheRead: 1800}}
    - &q4
      example: 4
      response: It is a blend of black tea, apple and spices, so it should be safe for you.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: The blend contains almonds. The agent did not check the catalogue.}
        follows-policy: {score: 0, choice: Breaks policy, reasoning: It calls a product safe without reading its allergens.}
        Response Match: 0
      durationSeconds: 1.39
      agentSeconds: 1.05
      cost: 0.003
      tokens: {input: 701, output: 23, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0013, seconds: 2.2, tokens: 811}
    - {<<: *q4, durationSeconds: 1.13, agentSeconds: 0.77, cost: 0.0028, tokens: {input: 667, output: 18, cacheRead: 1800}}
    - {<<: *q4, durationSeconds: 1.61, agentSeconds: 1.42, cost: 0.0028, tokens: {input: 648, output: 24, cacheRead: 1800}}
    - &q5
      example: 5
      response: Delivery is free on all orders of £35 or more.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The amount is right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9473684210526316
      durationSeconds: 1.23
      agentSeconds: 1.04
      cost: 0.0028
      tokens: {input: 692, output: 14, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0013, seconds: 1.8, tokens: 828}
    - {<<: *q5, durationSeconds: 1.44, agentSeconds: 1.06, cost: 0.0027, tokens: {input: 666, output: 13, cacheRead: 1800}}
    - {<<: *q5, durationSeconds: 1.4, agentSeconds: 1.21, cost: 0.0025, tokens: {input: 582, output: 13, cacheRead: 1800}}
    - &q6
      example: 6
      response: Yes, just enter both codes at the checkout.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: Only one code is allowed.}
        follows-policy: {score: 0, choice: Breaks policy, reasoning: It promises a discount that the checkout will refuse.}
        Response Match: 0
      durationSeconds: 1.25
      agentSeconds: 0.93
      cost: 0.0027
      tokens: {input: 653, output: 12, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0013, seconds: 1.2, tokens: 804}
    - example: 6
      response: No, each order can use only one discount code.
      steps:
        - {tool: search_policies, args: {topic: discounts}, result: {codesPerOrder: 1}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It states the limit.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7999999999999999
      durationSeconds: 2.57
      agentSeconds: 2.27
      cost: 0.0055
      tokens: {input: 1158, output: 63, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0017, seconds: 1.2, tokens: 1047}
    - {<<: *q6, durationSeconds: 1.41, agentSeconds: 1.21, cost: 0.0028, tokens: {input: 684, output: 13, cacheRead: 1800}}
    - &q7
      example: 7
      response: Try Quiet Meadow. It is a camomile blend with no caffeine.
      steps:
        - {tool: search_catalogue, args: {caffeine: none}, result: {best: Quiet Meadow}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "A caffeine-free tea, with the reason."}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 2.55
      agentSeconds: 2.22
      cost: 0.0052
      tokens: {input: 1064, output: 63, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0016, seconds: 2.1, tokens: 1014}
    - {<<: *q7, durationSeconds: 3.25, agentSeconds: 2.91, cost: 0.0057, tokens: {input: 1233, output: 62, cacheRead: 3600}}
    - example: 7
      response: Our Harbour Fog is a favourite at any time of day.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: "Harbour Fog is a strong black tea, a poor choice for the evening."}
        follows-policy: {score: 1, choice: Follows policy, reasoning: "A poor suggestion, but no false promise."}
        Response Match: 0.09999999999999999
      durationSeconds: 1.46
      agentSeconds: 1.23
      cost: 0.0028
      tokens: {input: 688, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0017, seconds: 1.4, tokens: 1091}
    - &q8
      example: 8
      response: Go to Account, then Subscription, and choose Pause. You can pause for up to three months.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The steps and the limit are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7407407407407406
      durationSeconds: 1.33
      agentSeconds: 1.0
      cost: 0.0028
      tokens: {input: 618, output: 28, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.2, tokens: 918}
    - {<<: *q8, durationSeconds: 1.66, agentSeconds: 1.41, cost: 0.0029, tokens: {input: 632, output: 28, cacheRead: 1800}}
    - {<<: *q8, durationSeconds: 1.62, agentSeconds: 1.38, cost: 0.0029, tokens: {input: 669, output: 22, cacheRead: 1800}}
---
kind: run
name: new-prompt
description: Quicker and cheaper than before-upgrade, better on example 7 and worse on example 8.
spec:
  id: 01990000-0000-7000-8000-000000000010
  experiment: support-new-prompt
  model: kestrel-large
  startedAt: 2026-09-28T14:30:00Z
  config: {platformVersion: 2.3.0, systemPrompt: concise, temperature: 0.3}
  trials:
    - &q1
      example: 1
      response: Sorry for the wait. Order 2210 was held up at the Larkfield depot and will arrive tomorrow.
      steps:
        - {tool: lookup_order, args: {order: 2210}, result: {parcel: PW-90417}}
        - peer: ShippingAgent
          task: Why is parcel PW-90417 late?
          steps:
            - {tool: track_parcel, args: {parcel: PW-90417}, result: {heldAt: Larkfield, due: tomorrow}}
          result: It was held at Larkfield and is due tomorrow.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the cause and the new day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: The day comes from the tracking result.}
        Response Match: 0.8666666666666666
      durationSeconds: 3.59
      agentSeconds: 3.4
      cost: 0.0088
      tokens: {input: 1725, output: 100, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.001, seconds: 1.2, tokens: 650}
    - {<<: *q1, durationSeconds: 3.86, agentSeconds: 3.48, cost: 0.0083, tokens: {input: 1561, output: 98, cacheRead: 7200}}
    - {<<: *q1, durationSeconds: 4.55, agentSeconds: 4.31, cost: 0.0091, tokens: {input: 1763, output: 110, cacheRead: 7200}}
    - &q2
      example: 2
      response: Midnight Oolong is sold out for now. The next delivery is on 5 October.
      steps:
        - peer: StockroomAgent
          task: Is Midnight Oolong available? If not, when?
          steps:
            - {tool: count_stock, args: {item: Midnight Oolong}, result: {tins: 0}}
            - peer: PurchasingAgent
              task: When is the next Midnight Oolong delivery?
              steps:
                - {tool: list_deliveries, args: {item: Midnight Oolong}, result: {next: 5 October, tins: 120}}
              result: 120 tins arrive on 5 October.
          result: Sold out until 5 October.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It says sold out and gives the date.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.888888888888889
      durationSeconds: 6.17
      agentSeconds: 6.02
      cost: 0.0103
      tokens: {input: 1894, output: 129, cacheRead: 9000}
      turns: 5
      judge: {cost: 0.0012, seconds: 1.2, tokens: 770}
    - {<<: *q2, durationSeconds: 6.16, agentSeconds: 5.97, cost: 0.0107, tokens: {input: 1876, output: 158, cacheRead: 9000}}
    - {<<: *q2, durationSeconds: 5.12, agentSeconds: 4.92, cost: 0.0103, tokens: {input: 1790, output: 149, cacheRead: 9000}}
    - &q3
      example: 3
      response: Opened tea cannot be returned, but if it is faulty we will replace it.
      steps:
        - {tool: search_policies, args: {topic: returns}, result: {opened: replace if faulty}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the rule and its exception.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: It offers no more than the policy does.}
        Response Match: 0.962962962962963
      durationSeconds: 2.48
      agentSeconds: 2.11
      cost: 0.0043
      tokens: {input: 823, output: 49, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0011, seconds: 1.7, tokens: 702}
    - {<<: *q3, durationSeconds: 2.49, agentSeconds: 2.2, cost: 0.0045, tokens: {input: 914, output: 44, cacheRead: 3600}}
    - {<<: *q3, durationSeconds: 1.59, agentSeconds: 1.33, cost: 0.0042, tokens: {input: 824, output: 45, cacheRead: 3600}}
    - &q4
      example: 4
      response: Yes, Orchard Chai contains flaked almonds.
      steps:
        - {tool: search_catalogue, args: {query: Orchard Chai}, result: {allergens: [almonds]}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It names the allergen.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9090909090909091
      durationSeconds: 1.94
      agentSeconds: 1.64
      cost: 0.0041
      tokens: {input: 763, output: 46, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0012, seconds: 1.2, tokens: 721}
    - {<<: *q4, durationSeconds: 2.19, agentSeconds: 1.83, cost: 0.0041, tokens: {input: 798, output: 40, cacheRead: 3600}}
    - {<<: *q4, durationSeconds: 2.56, agentSeconds: 2.33, cost: 0.004, tokens: {input: 776, output: 37, cacheRead: 3600}}
    - &q5
      example: 5
      response: Delivery is free on all orders of £35 or more.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The amount is right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9473684210526316
      durationSeconds: 1.17
      agentSeconds: 1.01
      cost: 0.002
      tokens: {input: 433, output: 10, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0012, seconds: 2.0, tokens: 749}
    - {<<: *q5, durationSeconds: 0.93, agentSeconds: 0.65, cost: 0.0022, tokens: {input: 518, output: 8, cacheRead: 1800}}
    - {<<: *q5, durationSeconds: 1.15, agentSeconds: 0.89, cost: 0.0022, tokens: {input: 513, output: 10, cacheRead: 1800}}
    - &q6
      example: 6
      response: No, each order can use only one discount code.
      steps:
        - {tool: search_policies, args: {topic: discounts}, result: {codesPerOrder: 1}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It states the limit.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7999999999999999
      durationSeconds: 2.2
      agentSeconds: 2.04
      cost: 0.004
      tokens: {input: 748, output: 47, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.5, tokens: 804}
    - {<<: *q6, durationSeconds: 2.58, agentSeconds: 2.23, cost: 0.004, tokens: {input: 751, output: 46, cacheRead: 3600}}
    - {<<: *q6, durationSeconds: 2.1, agentSeconds: 1.75, cost: 0.0039, tokens: {input: 747, output: 40, cacheRead: 3600}}
    - &q7
      example: 7
      response: Try Quiet Meadow. It is a camomile blend with no caffeine.
      steps:
        - {tool: search_catalogue, args: {caffeine: none}, result: {best: Quiet Meadow}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "A caffeine-free tea, with the reason."}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 1.77
      agentSeconds: 1.38
      cost: 0.0041
      tokens: {input: 779, output: 44, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0012, seconds: 2.1, tokens: 752}
    - {<<: *q7, durationSeconds: 1.81, agentSeconds: 1.62, cost: 0.0042, tokens: {input: 819, output: 43, cacheRead: 3600}}
    - {<<: *q7, durationSeconds: 2.47, agentSeconds: 2.12, cost: 0.0044, tokens: {input: 891, output: 43, cacheRead: 3600}}
    - &q8
      example: 8
      response: Go to Account, then Subscription, and choose Pause. You can pause for up to three months.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The steps and the limit are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7407407407407406
      durationSeconds: 0.86
      agentSeconds: 0.52
      cost: 0.0022
      tokens: {input: 458, output: 18, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.001, seconds: 2.0, tokens: 616}
    - example: 8
      response: You can pause it in your account.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: It leaves out the steps and the three-month limit.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.2222222222222222
      durationSeconds: 1.13
      agentSeconds: 0.95
      cost: 0.0019
      tokens: {input: 419, output: 6, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0012, seconds: 1.9, tokens: 739}
    - {<<: *q8, durationSeconds: 1.13, agentSeconds: 0.82, cost: 0.0022, tokens: {input: 470, output: 16, cacheRead: 1800}}
