# The assistant of a fictional library, with just the runs that test_client.py needs.
kind: dataset
name: library-desk
spec:
  examples:
    - {prompt: "When is my book due?", expectedResponse: On 12 March., inputArtifact: {path: files/loans.csv, version: 1}}
    - {prompt: "How many books may I borrow?", expectedResponse: Ten.}
    - {prompt: Pay my fine., expectedResponse: Paid.}
---
kind: experiment
name: library-nightly
spec: {datasetId: library-desk, targetAgent: Librarian, evaluatorIds: [Closed QA], runsPerExample: 2}
---
kind: run
name: last-year
description: It read version 0 of the file, which is now at version 1.
spec:
  experiment: library-nightly
  trials:
    - {example: 1, response: On 3 May., inputArtifact: {filename: loans.csv, version: 0}}
---
kind: run
name: tonight
description: Three of four verdicts pass, and two trials are blocked.
spec:
  experiment: library-nightly
  trials:
    - {example: 1, response: On 12 March., scores: {Closed QA: Yes}}
    - {example: 1, response: 12 March., scores: {Closed QA: Yes}}
    - {example: 2, response: Ten., scores: {Closed QA: Yes}}
    - {example: 2, response: As many as you like., scores: {Closed QA: No}}
    - {example: 3, blocked: {tool: pay_fine, credential: payments-oauth}}
    - {example: 3, blocked: {tool: pay_fine, credential: payments-oauth, peer: Cashier}}
