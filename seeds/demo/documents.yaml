# Examples with input and expected files, and trials that produce files.
kind: dataset
name: shop-documents
description: Tasks that come with a file.
spec:
  id: 01990000-0000-7000-8000-0000000000d5
  examples:
    - id: 01990000-0000-7000-8000-00000000d501
      prompt: Write a packing note for the attached order.
      expectedResponse: The packing note lists four items for £52.00 and marks the teapot as fragile.
      inputArtifact: {path: files/order-1042.csv, version: 2}
      expectedArtifact: files/packing-note.md
    - id: 01990000-0000-7000-8000-00000000d502
      prompt: Turn these tasting notes into a catalogue entry, as JSON.
      expectedResponse: The catalogue entry for Midnight Oolong is attached.
      inputArtifact: {filename: dégustation 2026.txt, content: "Midnight Oolong : miel, pêche, pain grillé.\n"}
      expectedArtifact: {filename: entry.json, content: '{"name": "Midnight Oolong", "notes": ["honey", "peach", "toast"]}'}
    - id: 01990000-0000-7000-8000-00000000d503
      prompt: Which of your tins has this colour?
      expectedResponse: That green is the Quiet Meadow tin.
      inputArtifact:
        filename: swatch.png
        base64: iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAIAAACQkWg2AAAAFklEQVR42mPQz/YnCTGMahjVMHw1AAC/7OkBNhuOagAAAABJRU5ErkJggg==
---
kind: experiment
name: document-tasks
description: Whether the agent can read and write files.
spec:
  id: 01990000-0000-7000-8000-0000000000e6
  datasetId: shop-documents
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [LLM Judge, Response Match]
  primaryEvaluatorId: LLM Judge
  runsPerExample: 1
---
kind: run
name: file-replaced
description: The first trial read version 1 of the order, which has been replaced. Its download is 404.
spec:
  id: 01990000-0000-7000-8000-000000000005
  experiment: document-tasks
  model: kestrel-large
  startedAt: 2026-09-02T10:00:00Z
  trials:
    - example: 1
      id: 01990000-0000-7000-8000-000000000501
      response: The packing note lists three items for £28.00.
      inputArtifact: {filename: order-1042.csv, version: 1}
      steps:
        - {tool: load_artifact, args: {filename: order-1042.csv}, result: {rows: 2}}
      scores:
        LLM Judge: {score: 0.75, choice: Good, reasoning: "It is right for the order as it stood, but no note was attached."}
        Response Match: 0.5833333333333334
      durationSeconds: 2.28
      agentSeconds: 1.95
      cost: 0.0052
      tokens: {input: 1096, output: 58, cacheRead: 1800, cacheCreation: 1800}
      turns: 2
      judge: {cost: 0.0016, seconds: 1.8, tokens: 1011}
    - example: 2
      id: 01990000-0000-7000-8000-000000000502
      response: I have attached the catalogue entry for Midnight Oolong.
      artifacts:
        - {filename: entry.json, content: '{"name": "Midnight Oolong", "notes": ["honey", "peach"]}'}
      steps:
        - {tool: load_artifact, args: {filename: dégustation 2026.txt}, result: {language: fr}}
        - {tool: create_artifact, args: {filename: entry.json}, result: {saved: true}}
      scores:
        LLM Judge: {score: 0.75, choice: Good, reasoning: "The entry is valid, but it leaves out the note of toast."}
        Response Match: 0.823529411764706
      durationSeconds: 4.25
      agentSeconds: 3.98
      cost: 0.0074
      tokens: {input: 1462, output: 91, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0014, seconds: 2.1, tokens: 863}
    - example: 3
      id: 01990000-0000-7000-8000-000000000503
      response: That green is our Quiet Meadow tin.
      steps:
        - {tool: load_artifact, args: {filename: swatch.png}, result: {colour: dark green}}
      scores:
        LLM Judge: {score: 1, choice: Excellent, reasoning: It names the right tin.}
        Response Match: 0.8571428571428571
      durationSeconds: 2.76
      agentSeconds: 2.48
      cost: 0.0052
      tokens: {input: 1109, output: 53, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0013, seconds: 1.7, tokens: 790}
---
kind: run
name: with-files
description: Input, expected and produced files, all of which download.
spec:
  id: 01990000-0000-7000-8000-000000000004
  experiment: document-tasks
  model: kestrel-large
  startedAt: 2026-09-18T10:00:00Z
  trials:
    - example: 1
      id: 01990000-0000-7000-8000-000000000401
      response: The packing note is attached. It lists four items for £52.00 and marks the teapot as fragile.
      artifacts: [files/packing-note.md]
      steps:
        - {tool: load_artifact, args: {filename: order-1042.csv}, result: {rows: 3}}
        - {tool: create_artifact, args: {filename: packing-note.md}, result: {saved: true}}
      scores:
        LLM Judge: {score: 1, choice: Excellent, reasoning: The note matches the expected file line for line.}
        Response Match: 0.9090909090909091
      durationSeconds: 4.38
      agentSeconds: 4.04
      cost: 0.0088
      tokens: {input: 1792, output: 117, cacheRead: 3600, cacheCreation: 1800}
      turns: 3
      judge: {cost: 0.0017, seconds: 1.5, tokens: 1074}
    - example: 2
      id: 01990000-0000-7000-8000-000000000402
      response: I have attached the catalogue entry for Midnight Oolong.
      artifacts:
        - {filename: entry.json, content: '{"name": "Midnight Oolong", "notes": ["honey", "peach"]}'}
      steps:
        - {tool: load_artifact, args: {filename: dégustation 2026.txt}, result: {language: fr}}
        - {tool: create_artifact, args: {filename: entry.json}, result: {saved: true}}
      scores:
        LLM Judge: {score: 0.75, choice: Good, reasoning: "The entry is valid, but it leaves out the note of toast."}
        Response Match: 0.823529411764706
      durationSeconds: 4.14
      agentSeconds: 3.82
      cost: 0.0078
      tokens: {input: 1527, output: 107, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0017, seconds: 1.3, tokens: 1084}
    - example: 3
      id: 01990000-0000-7000-8000-000000000403
      response: That green is our Quiet Meadow tin.
      steps:
        - {tool: load_artifact, args: {filename: swatch.png}, result: {colour: dark green}}
      scores:
        LLM Judge: {score: 1, choice: Excellent, reasoning: It names the right tin.}
        Response Match: 0.8571428571428571
      durationSeconds: 3.1
      agentSeconds: 2.77
      cost: 0.0054
      tokens: {input: 1189, output: 50, cacheRead: 3600}
      turns: 2
      judge: {cost: 0.0017, seconds: 2.0, tokens: 1046}
