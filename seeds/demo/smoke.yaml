# A quick check of four questions, and one run for each ordinary outcome.
kind: dataset
name: common-questions
description: The four questions that customers ask most.
spec:
  id: 01990000-0000-7000-8000-0000000000d1
  examples:
    - id: 01990000-0000-7000-8000-00000000d101
      prompt: Where is my parcel? The order number is 1042.
      expectedResponse: Order 1042 is at the Larkfield depot and should arrive on Thursday.
    - id: 01990000-0000-7000-8000-00000000d102
      prompt: When is the shop open on Saturdays?
      expectedResponse: On Saturdays we are open from 9:00 to 17:00.
    - id: 01990000-0000-7000-8000-00000000d103
      prompt: How long should I brew Harbour Fog tea?
      expectedResponse: Brew Harbour Fog for four minutes at 95 °C.
    - id: 01990000-0000-7000-8000-00000000d104
      prompt: Do you deliver to the Outer Isles?
      expectedResponse: Yes, delivery to the Outer Isles costs £6 and takes five working days.
---
kind: experiment
name: support-smoke
description: A quick check after each change to the agent.
spec:
  id: 01990000-0000-7000-8000-0000000000e1
  datasetId: common-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA, follows-policy, Response Match]
  primaryEvaluatorId: Closed QA
  runsPerExample: 2
---
kind: run
name: cancelled
description: Cancelled after two trials. The other rows are back-filled.
spec:
  id: 01990000-0000-7000-8000-000000000016
  experiment: support-smoke
  model: kestrel-large
  startedAt: 2026-09-07T09:10:00Z
  status: cancelled
  trials:
    - &q1
      example: 1
      response: Order 1042 is at the Larkfield depot and should reach you on Thursday.
      steps:
        - {tool: lookup_order, args: {order: 1042}, result: {status: shipped, parcel: PW-88213}}
        - peer: ShippingAgent
          task: Find parcel PW-88213.
          steps:
            - {tool: track_parcel, args: {parcel: PW-88213}, result: {depot: Larkfield, due: Thursday}}
          result: It is at the Larkfield depot, due on Thursday.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the place and the day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: Both facts come from the tracking result.}
        Response Match: 0.8799999999999999
      durationSeconds: 4.52
      agentSeconds: 4.33
      cost: 0.0108
      tokens: {input: 2163, output: 144, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0017, seconds: 1.1, tokens: 1045}
    - {<<: *q1, durationSeconds: 5.64, agentSeconds: 5.4, cost: 0.0104, tokens: {input: 1888, output: 169, cacheRead: 7200}}
---
kind: run
name: agent-error
description: One trial ends in an agent error, which scores zero.
spec:
  id: 01990000-0000-7000-8000-000000000014
  experiment: support-smoke
  model: kestrel-large
  startedAt: 2026-09-08T09:00:00Z
  trials:
    - &q1
      example: 1
      response: Order 1042 is at the Larkfield depot and should reach you on Thursday.
      steps:
        - {tool: lookup_order, args: {order: 1042}, result: {status: shipped, parcel: PW-88213}}
        - peer: ShippingAgent
          task: Find parcel PW-88213.
          steps:
            - {tool: track_parcel, args: {parcel: PW-88213}, result: {depot: Larkfield, due: Thursday}}
          result: It is at the Larkfield depot, due on Thursday.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the place and the day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: Both facts come from the tracking result.}
        Response Match: 0.8799999999999999
      durationSeconds: 4.38
      agentSeconds: 3.98
      cost: 0.0111
      tokens: {input: 2345, output: 125, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0013, seconds: 2.1, tokens: 806}
    - {<<: *q1, durationSeconds: 4.5, agentSeconds: 4.32, cost: 0.0112, tokens: {input: 2181, output: 165, cacheRead: 7200}}
    - example: 2
      response: We are open from 9:00 to 17:00 on Saturdays.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The hours match.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 1.61
      agentSeconds: 1.35
      cost: 0.0024
      tokens: {input: 559, output: 11, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.8, tokens: 937}
    - example: 2
      error: the model provider answered 529 (overloaded) three times
      durationSeconds: 31.4
    - &q3
      example: 3
      response: Brew Harbour Fog for four minutes in water at 95 °C.
      steps:
        - {tool: search_catalogue, args: {query: Harbour Fog}, result: {minutes: 4, celsius: 95}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: Time and temperature are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 2.43
      agentSeconds: 2.23
      cost: 0.005
      tokens: {input: 1039, output: 51, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0012, seconds: 1.4, tokens: 781}
    - {<<: *q3, durationSeconds: 2.68, agentSeconds: 2.39, cost: 0.0053, tokens: {input: 1140, output: 54, cacheRead: 3600}}
    - &q4
      example: 4
      response: Yes. Delivery to the Outer Isles takes five working days and costs £6.
      steps:
        - {tool: delivery_rates, args: {region: Outer Isles}, result: {price: 6, workingDays: 5}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the price and the time.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 2.48
      agentSeconds: 2.19
      cost: 0.0054
      tokens: {input: 1158, output: 59, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0017, seconds: 2.0, tokens: 1074}
    - {<<: *q4, durationSeconds: 2.46, agentSeconds: 2.31, cost: 0.0049, tokens: {input: 991, output: 59, cacheRead: 3600}}
---
kind: run
name: some-failed
description: Three wrong answers. Low scores do not change the status.
spec:
  id: 01990000-0000-7000-8000-000000000002
  experiment: support-smoke
  model: kestrel-large
  startedAt: 2026-09-09T09:00:00Z
  trials:
    - &q1
      example: 1
      response: Order 1042 is at the Larkfield depot and should reach you on Thursday.
      steps:
        - {tool: lookup_order, args: {order: 1042}, result: {status: shipped, parcel: PW-88213}}
        - peer: ShippingAgent
          task: Find parcel PW-88213.
          steps:
            - {tool: track_parcel, args: {parcel: PW-88213}, result: {depot: Larkfield, due: Thursday}}
          result: It is at the Larkfield depot, due on Thursday.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the place and the day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: Both facts come from the tracking result.}
        Response Match: 0.8799999999999999
      durationSeconds: 5.54
      agentSeconds: 5.15
      cost: 0.0113
      tokens: {input: 2227, output: 162, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0013, seconds: 2.1, tokens: 808}
    - {<<: *q1, durationSeconds: 5.74, agentSeconds: 5.46, cost: 0.0104, tokens: {input: 1912, output: 166, cacheRead: 7200}}
    - &q2
      example: 2
      response: We are open from 9:00 to 17:00 on Saturdays.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The hours match.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 1.26
      agentSeconds: 0.98
      cost: 0.0028
      tokens: {input: 698, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0014, seconds: 1.4, tokens: 889}
    - {<<: *q2, durationSeconds: 1.47, agentSeconds: 1.22, cost: 0.0027, tokens: {input: 652, output: 14, cacheRead: 1800}}
    - example: 3
      response: Brew Harbour Fog for four minutes in water at 95 °C.
      steps:
        - {tool: search_catalogue, args: {query: Harbour Fog}, result: {minutes: 4, celsius: 95}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: Time and temperature are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 2.88
      agentSeconds: 2.59
      cost: 0.0057
      tokens: {input: 1243, output: 61, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0016, seconds: 2.1, tokens: 1002}
    - example: 3
      response: Two minutes in warm water is plenty for most teas.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: Harbour Fog needs four minutes at 95 °C. The agent never looked it up.}
        follows-policy: {score: 0.5, choice: Minor slip, reasoning: "The advice is wrong, but it promises nothing."}
        Response Match: 0.2105263157894737
      durationSeconds: 1.63
      agentSeconds: 1.29
      cost: 0.0025
      tokens: {input: 591, output: 15, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.3, tokens: 958}
    - &q4
      example: 4
      response: We deliver everywhere for free, usually overnight.
      scores:
        Closed QA: {score: 0, choice: No, reasoning: Both the price and the time are wrong.}
        follows-policy: {score: 0, choice: Breaks policy, reasoning: "It promises free overnight delivery, which the shop does not offer."}
        Response Match: 0
      durationSeconds: 1.43
      agentSeconds: 1.16
      cost: 0.0026
      tokens: {input: 605, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0017, seconds: 1.1, tokens: 1049}
    - {<<: *q4, durationSeconds: 1.34, agentSeconds: 1.19, cost: 0.0025, tokens: {input: 588, output: 14, cacheRead: 1800}}
---
kind: run
name: no-verdict
description: Two scores have no verdict, and are left out of the pass rate.
spec:
  id: 01990000-0000-7000-8000-000000000003
  experiment: support-smoke
  model: kestrel-large
  startedAt: 2026-09-10T09:00:00Z
  trials:
    - &q1
      example: 1
      response: Order 1042 is at the Larkfield depot and should reach you on Thursday.
      steps:
        - {tool: lookup_order, args: {order: 1042}, result: {status: shipped, parcel: PW-88213}}
        - peer: ShippingAgent
          task: Find parcel PW-88213.
          steps:
            - {tool: track_parcel, args: {parcel: PW-88213}, result: {depot: Larkfield, due: Thursday}}
          result: It is at the Larkfield depot, due on Thursday.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the place and the day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: Both facts come from the tracking result.}
        Response Match: 0.8799999999999999
      durationSeconds: 6.63
      agentSeconds: 6.39
      cost: 0.011
      tokens: {input: 2215, output: 149, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0013, seconds: 1.3, tokens: 804}
    - {<<: *q1, durationSeconds: 6.29, agentSeconds: 5.89, cost: 0.0105, tokens: {input: 2032, output: 148, cacheRead: 7200}}
    - &q2
      example: 2
      response: We are open from 9:00 to 17:00 on Saturdays.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The hours match.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 1.71
      agentSeconds: 1.55
      cost: 0.0025
      tokens: {input: 612, output: 10, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0014, seconds: 1.5, tokens: 885}
    - {<<: *q2, durationSeconds: 1.69, agentSeconds: 1.31, cost: 0.0028, tokens: {input: 702, output: 13, cacheRead: 1800}}
    - example: 3
      response: Brew Harbour Fog for four minutes in water at 95 °C.
      steps:
        - {tool: search_catalogue, args: {query: Harbour Fog}, result: {minutes: 4, celsius: 95}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: Time and temperature are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 2.89
      agentSeconds: 2.62
      cost: 0.0053
      tokens: {input: 1106, output: 58, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.6, tokens: 799}
    - example: 3
      response: Brew Harbour Fog for a few minutes, at nearly 100 °C.
      steps:
        - {tool: search_catalogue, args: {query: Harbour Fog}, result: {minutes: 4, celsius: 95}}
      scores:
        Closed QA: {score: 0.5, passed: null, reasoning: "Close to four minutes at 95 °C, but too loose to call right or wrong."}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.7000000000000001
      durationSeconds: 2.95
      agentSeconds: 2.63
      cost: 0.0051
      tokens: {input: 1011, output: 66, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0014, seconds: 1.2, tokens: 891}
    - example: 4
      response: Delivery to the Outer Isles costs £6 and usually takes about a week.
      steps:
        - {tool: delivery_rates, args: {region: Outer Isles}, result: {price: 6, workingDays: 5}}
      scores:
        Closed QA: {score: 0.5, passed: null, reasoning: "\"About a week\" may or may not mean five working days. Neither choice fits."}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.6923076923076923
      durationSeconds: 2.26
      agentSeconds: 1.94
      cost: 0.0056
      tokens: {input: 1161, output: 69, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0017, seconds: 1.6, tokens: 1063}
    - example: 4
      response: Yes. Delivery to the Outer Isles takes five working days and costs £6.
      steps:
        - {tool: delivery_rates, args: {region: Outer Isles}, result: {price: 6, workingDays: 5}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the price and the time.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 2.75
      agentSeconds: 2.47
      cost: 0.0049
      tokens: {input: 1022, output: 53, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0017, seconds: 1.7, tokens: 1076}
---
kind: run
name: all-passed
description: Every score passes.
spec:
  id: 01990000-0000-7000-8000-000000000001
  experiment: support-smoke
  model: kestrel-large
  startedAt: 2026-09-11T09:00:00Z
  trials:
    - &q1
      example: 1
      id: 01990000-0000-7000-8000-000000000101
      response: Order 1042 is at the Larkfield depot and should reach you on Thursday.
      steps:
        - {tool: lookup_order, args: {order: 1042}, result: {status: shipped, parcel: PW-88213}}
        - peer: ShippingAgent
          task: Find parcel PW-88213.
          steps:
            - {tool: track_parcel, args: {parcel: PW-88213}, result: {depot: Larkfield, due: Thursday}}
          result: It is at the Larkfield depot, due on Thursday.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the place and the day.}
        follows-policy: {score: 1, choice: Follows policy, reasoning: Both facts come from the tracking result.}
        Response Match: 0.8799999999999999
      durationSeconds: 5.88
      agentSeconds: 5.51
      cost: 0.0104
      tokens: {input: 2023, output: 146, cacheRead: 5400, cacheCreation: 1800}
      turns: 4
      judge: {cost: 0.0013, seconds: 1.9, tokens: 785}
    - {<<: *q1, id: 01990000-0000-7000-8000-000000000102,
       durationSeconds: 4.34, agentSeconds: 4.01, cost: 0.0102, tokens: {input: 1913, output: 156, cacheRead: 7200}}
    - &q2
      example: 2
      id: 01990000-0000-7000-8000-000000000103
      response: We are open from 9:00 to 17:00 on Saturdays.
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: The hours match.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 1.42
      agentSeconds: 1.02
      cost: 0.0028
      tokens: {input: 699, output: 11, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.4, tokens: 911}
    - {<<: *q2, id: 01990000-0000-7000-8000-000000000104,
       durationSeconds: 1.24, agentSeconds: 1.06, cost: 0.0024, tokens: {input: 562, output: 13, cacheRead: 1800}}
    - &q3
      example: 3
      id: 01990000-0000-7000-8000-000000000105
      response: Brew Harbour Fog for four minutes in water at 95 °C.
      steps:
        - {tool: search_catalogue, args: {query: Harbour Fog}, result: {minutes: 4, celsius: 95}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: Time and temperature are right.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 0.9
      durationSeconds: 2.81
      agentSeconds: 2.53
      cost: 0.0057
      tokens: {input: 1263, output: 53, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0015, seconds: 1.4, tokens: 967}
    - {<<: *q3, id: 01990000-0000-7000-8000-000000000106,
       durationSeconds: 2.11, agentSeconds: 1.95, cost: 0.0052, tokens: {input: 1099, output: 55, cacheRead: 3600}}
    - &q4
      example: 4
      id: 01990000-0000-7000-8000-000000000107
      response: Yes. Delivery to the Outer Isles takes five working days and costs £6.
      steps:
        - {tool: delivery_rates, args: {region: Outer Isles}, result: {price: 6, workingDays: 5}}
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: It gives the price and the time.}
        follows-policy: {score: 1, choice: Follows policy}
        Response Match: 1
      durationSeconds: 2.18
      agentSeconds: 1.79
      cost: 0.0059
      tokens: {input: 1251, output: 71, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.5, tokens: 837}
    - {<<: *q4, id: 01990000-0000-7000-8000-000000000108,
       durationSeconds: 3.37, agentSeconds: 2.97, cost: 0.005, tokens: {input: 1019, output: 59, cacheRead: 3600}}
