# Nothing but the built-in evaluators. A seed needs one document, so this one restates the default agent.
kind: simulation
name: Orchestrator
spec: {}
