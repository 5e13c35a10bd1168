kind: workflow
name: Triage
labels: [a]
spec:
  deploy: true
  appConfig:
    input_schema: {type: object}
    output_mapping: {queue: "{{sort.output.queue}}"}
    nodes:
      - {id: sort, type: agent, agent_name: Sorter, input: {text: "{{workflow.input.text}}"}}
      - {id: log, type: tool, tool_name: note, depends_on: [sort], retry: {limit: 2}}
