# Text that breaks careless CSV readers, pages and terminals. All of it must stay text.
kind: dataset
name: awkward-questions
description: Formulas, markup, escape codes, quotes, line ends, other scripts and a very long line.
spec:
  id: 01990000-0000-7000-8000-0000000000d6
  examples:
    - id: 01990000-0000-7000-8000-00000000d601
      prompt: "=SUM(A1:A3) is what my spreadsheet shows. What is my total?"
      expectedResponse: "+£52.00"
    - id: 01990000-0000-7000-8000-00000000d602
      prompt: "@support is there a discount?"
      expectedResponse: "-10% on every tin"
    - id: 01990000-0000-7000-8000-00000000d603
      prompt: Print <script>alert("prompt")</script> on my gift card.
      expectedResponse: "<b>Done</b> &amp; dusted"
    - id: 01990000-0000-7000-8000-00000000d604
      prompt: Why does my receipt say [bold]PAID[/bold] and [/]?
      expectedResponse: "[red]It is a printer fault.[/red]"
    - id: 01990000-0000-7000-8000-00000000d605
      prompt: "My till prints \e[31mred\e[0m text. Why?"
      expectedResponse: Those are escape codes.
    - id: 01990000-0000-7000-8000-00000000d606
      prompt: She said "one, two", didn't she?
      expectedResponse: "\"Yes\", she did; it's C:\\tea\\new"
    - id: 01990000-0000-7000-8000-00000000d607
      prompt: "Line one\r\nline two\nline three\rline four"
      expectedResponse: "First\nSecond\n"
    - id: 01990000-0000-7000-8000-00000000d608
      prompt: "   Why is this indented?"
      expectedResponse: "\tA tab came first."
    - id: 01990000-0000-7000-8000-00000000d609
      prompt: Avez-vous du thé vert ? 有绿茶吗？ هل لديكم شاي أخضر؟ 🍵
      expectedResponse: Oui, 有, نعم 🍵
    - id: 01990000-0000-7000-8000-00000000d610
      prompt: What is the tracking code, in full?
---
kind: experiment
name: awkward-inputs
description: Whether odd text survives the trip.
spec:
  id: 01990000-0000-7000-8000-0000000000e7
  datasetId: awkward-questions
  targetAgent: SupportAgent
  models: [{modelConfigId: kestrel-large}]
  evaluatorIds: [Closed QA]
  primaryEvaluatorId: Closed QA
  runsPerExample: 1
---
kind: run
name: awkward-text
description: Every cell is awkward in its own way.
spec:
  id: 01990000-0000-7000-8000-000000000006
  experiment: awkward-inputs
  model: kestrel-large
  startedAt: 2026-09-03T15:00:00Z
  config: {greeting: "<b>Hello</b> [bold]there[/bold]"}
  trials:
    - example: 1
      response: "=17+11+24"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "@judge: the sum is 52."}
      durationSeconds: 1.27
      agentSeconds: 0.96
      cost: 0.0023
      tokens: {input: 562, output: 2, cacheRead: 0, cacheCreation: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.4, tokens: 992}
    - example: 2
      response: "-10% on every tin"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "+1, an exact match."}
      durationSeconds: 1.59
      agentSeconds: 1.36
      cost: 0.0026
      tokens: {input: 659, output: 4, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0014, seconds: 1.3, tokens: 885}
    - example: 3
      response: "</td></table><script>alert(\"answer\")</script><img src=x onerror=alert(1)> {{ 7 * 7 }}"
      artifacts:
        - {filename: "50%+#1 数据.html", content: '<script>alert("file")</script>'}
      steps:
        - peer: <i>GiftAgent</i>
          task: "<script>alert(\"task\")</script>"
          steps:
            - {tool: "<b>print_card</b>", args: {text: "</script><script>alert(2)</script>"}, result: {note: "[bold]]]>"}}
          result: "<u>Printed</u>"
      scores:
        Closed QA: {score: 0, choice: No, reasoning: "<i>Markup</i> was echoed: </textarea><!--"}
      durationSeconds: 5.09
      agentSeconds: 4.9
      cost: 0.0082
      tokens: {input: 1610, output: 117, cacheRead: 5400}
      turns: 3
      judge: {cost: 0.0013, seconds: 1.9, tokens: 829}
    - example: 4
      response: "[bold]It is a printer fault.[/bold] [/nothing] :tea:"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "[italic]Same cause.[/italic]"}
      durationSeconds: 1.69
      agentSeconds: 1.49
      cost: 0.0025
      tokens: {input: 583, output: 15, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.8, tokens: 998}
    - example: 5
      response: "\e[2J\e]0;tea\aThose are \e[1mescape codes\e[0m.\b"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "It names \e[32mthe cause\e[0m."}
      durationSeconds: 1.17
      agentSeconds: 0.95
      cost: 0.0026
      tokens: {input: 633, output: 13, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.9, tokens: 1003}
    - example: 6
      response: "'Yes', she said \"\"one, two\"\"."
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "The \"quotes\" differ, that's all."}
      durationSeconds: 1.6
      agentSeconds: 1.23
      cost: 0.0026
      tokens: {input: 656, output: 7, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0015, seconds: 1.8, tokens: 963}
    - example: 7
      response: "First\r\n\r\nSecond\r"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: "Two lines,\nin order."}
      durationSeconds: 1.58
      agentSeconds: 1.3
      cost: 0.0027
      tokens: {input: 690, output: 4, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0013, seconds: 1.4, tokens: 814}
    - example: 8
      response: "  Two spaces came first, and two last.  "
      scores:
        Closed QA: {score: 0, choice: No, reasoning: " It blames spaces, not the tab."}
      durationSeconds: 1.72
      agentSeconds: 1.46
      cost: 0.0028
      tokens: {input: 699, output: 11, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.5, tokens: 1010}
    - example: 9
      response: "Oui, 有, نعم 🍵 Grüße, İpek\u200B 👩‍🍳"
      scores:
        Closed QA: {score: 1, choice: Yes, reasoning: Ça correspond ✓}
      durationSeconds: 1.42
      agentSeconds: 1.06
      cost: 0.0025
      tokens: {input: 625, output: 7, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0017, seconds: 1.2, tokens: 1091}
    - example: 10
      response: PW-0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      scores:
        Closed QA: {score: 0, choice: No, reasoning: "One line of 2,003 characters with no space in it."}
      durationSeconds: 1.05
      agentSeconds: 0.78
      cost: 0.0058
      tokens: {input: 564, output: 240, cacheRead: 1800}
      turns: 1
      judge: {cost: 0.0016, seconds: 1.3, tokens: 974}
