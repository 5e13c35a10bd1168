"""The simulated agent or workflow. Its random numbers depend only on the run and the trial."""

from collections.abc import Iterator
from random import Random
from statistics import NormalDist

from msgspec import UNSET
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from mockplatform.domain.definitions import credentials, workflows
from mockplatform.domain.definitions.workflow_inputs import InputSchema
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.simulation.output_schemas import OutputFormatter
from mockplatform.domain.storage.models import Run, Simulation
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types import trials
from mockplatform.domain.types.behaviour import Behaviour, Distribution
from mockplatform.domain.types.statuses import FailureKind
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import AgentError, Answered, Blocked, ExampleSnapshot, Measures, Tokens, Trial
from mockplatform.domain.types.workflows import NodeOutcome

_DEFAULT_ANSWER = "I have looked into that and taken care of it. Let me know if you need anything else."
_WRONG_ANSWERS = (
    "Sorry, I could not find anything about that.",
    "Could you say more? I am not sure what you mean.",
    "That falls outside what I can help with; please ask our support team.",
)
_ERRORS = ("model overloaded", "context window exceeded", "tool call timed out")
_NORMAL = NormalDist()
_SIMULATION = select(Simulation.__table__).where(Simulation.agent == bindparam("name"))


class Simulator:
    def __init__(self, store: Store, run: Run) -> None:
        self._behaviour = get_behaviour(store, run.target, run.model)
        if run.options.quality is not None:
            self._behaviour = replace(self._behaviour, quality=run.options.quality)
        self._random_seed = run.random_seed
        self._workflow_nodes = workflows.get_nodes(store, run.target)
        workflow = workflows.find_workflow(store, run.target)
        self._input_schema = InputSchema(workflow.input_schema) if workflow else None
        self._output_formatter = OutputFormatter(workflow.output_schema if workflow else None)
        self._target_name = run.target.name
        self._connected = credentials.get_connection_states(store) if self._behaviour.tools else {}

    def generate_durations(self) -> Iterator[float]:
        """Yield each trial's duration. It has its own random sequence, so a schedule needs no other part of a trial."""
        rng = Random(self._random_seed)
        while True:
            yield round(_draw_sample(self._behaviour.duration_seconds, rng), 9)

    def simulate_trial(self, example: ExampleSnapshot, trial_index: int, duration: float) -> Trial:
        schema = self._input_schema
        if schema and (error := schema.validate_input(example.prompt or "", example.input_data)):
            return Trial(trials.build_workflow_failure(FailureKind.INVALID_INPUT, f"The workflow's input {error}"))
        behaviour = self._behaviour
        rng = Random(f"{self._random_seed}/{example.sequence_number}/{trial_index}")
        is_correct = rng.random() < behaviour.quality
        has_error = rng.random() < behaviour.error_rate
        no_verdict = rng.random() < behaviour.no_verdict_rate
        steps, blocked = self._call_tools(example.prompt or "")
        if blocked or has_error:
            failure = blocked or AgentError(_choose_item(_ERRORS, rng))
            return self._simulate_failure(Trial(failure, duration, steps), rng)
        ideal = get_ideal_response(example)
        tokens = self._draw_tokens(rng)
        answer = Answered(ideal if is_correct else _generate_wrong_answer(ideal, rng), ideal, no_verdict)
        measures = Measures(
            cost=round(_draw_sample(behaviour.cost, rng), 6),
            turns=max(round(_draw_sample(behaviour.turns, rng)), 1),
            agent_seconds=round(duration * 0.9, 3),
        )
        trial = Trial(answer, duration, steps, tokens=tokens, measures=measures)
        if self._workflow_nodes is None:
            return trial
        trial = workflow_runs.add_path(trial, self._workflow_nodes, example.expected_path, deviates=not is_correct)
        branch_failed = any(run.outcome == NodeOutcome.FAILED for run in trial.nodes or ())
        response = ideal = self._output_formatter.format_answer(ideal)
        if not is_correct:
            response = self._output_formatter.format_answer(answer.response, different_from=ideal)
        return replace(trial, outcome=Answered(response, ideal, no_verdict, partial_failure=branch_failed))

    def _simulate_failure(self, trial: Trial, rng: Random) -> Trial:
        """Complete a blocked or errored trial. It has tokens and a cost if an LLM responded before the failure."""
        has_llm_response = bool(trial.steps)
        if (nodes := self._workflow_nodes) is not None:
            if isinstance(trial.outcome, AgentError):
                trial = workflow_runs.describe_node_failure(trial, self._target_name, nodes, trial.outcome.text)
            path = workflow_runs.add_path(trial, nodes, None).nodes or ()
            has_llm_response = any(workflow_runs.has_output(run, is_answered=False) for run in path)
        if not has_llm_response:
            return trial
        tokens = self._draw_tokens(rng)
        return replace(trial, tokens=tokens, measures=Measures(cost=round(_draw_sample(self._behaviour.cost, rng), 6)))

    def _draw_tokens(self, rng: Random) -> Tokens:
        total = round(_draw_sample(self._behaviour.tokens, rng))
        return Tokens(input=total - total // 8, output=total // 8)

    def _call_tools(self, prompt: str) -> tuple[tuple[trials.Step, ...], Blocked | None]:
        """Return the steps that `prompt` triggers, up to the first tool whose credential is missing."""
        steps: list[trials.Step] = []
        for tool in self._behaviour.tools:
            if tool.when.lower() not in prompt.lower():
                continue
            blocked = None
            if tool.credential and not self._connected.get(tool.credential):
                blocked = Blocked(tool.name, tool.credential, tool.peer)
            result = {"status": "ok"} if tool.result is UNSET else tool.result
            call = trials.ToolCall(tool.name, tool.args, UNSET if blocked else result)
            steps.append(trials.Delegation(tool.peer, prompt, (call,)) if tool.peer else call)
            if blocked:
                return tuple(steps), blocked
        return tuple(steps), None


def get_behaviour(store: Store, target: Target, model: str) -> Behaviour:
    workflow = workflows.find_workflow(store, target)  # its name may differ from the target's in letter case
    simulation = store.execute(_SIMULATION, name=workflow.name if workflow else target.name).first()
    behaviour: Behaviour = simulation.by_model.get(model, simulation.behaviour) if simulation else Behaviour()
    return behaviour


def get_ideal_response(example: ExampleSnapshot) -> str:
    """Return the expected response, or else a sentence that contains the example's required facts."""
    if example.expected_response:
        return example.expected_response
    required = example.expected_facts.required if example.expected_facts else ()
    return "; ".join(required) + "." if required else _DEFAULT_ANSWER


def _draw_sample(distribution: Distribution, rng: Random) -> float:
    """Draw a value of at least 5% of the mean. Only `random()` has a stable sequence across Python versions."""
    value = distribution.mean + distribution.sd * _NORMAL.inv_cdf(rng.random() or 0.5)
    return max(value, distribution.mean / 20)


def _choose_item(choices: tuple[str, ...], rng: Random) -> str:
    return choices[int(rng.random() * len(choices))]


def _generate_wrong_answer(ideal: str, rng: Random) -> str:
    """Return a canned wrong answer, or a prefix of `ideal`."""
    words = ideal.split()
    if len(words) < 6 or rng.random() < 0.5:
        return _choose_item(_WRONG_ANSWERS, rng)
    word_count = max(int(len(words) * (0.2 + 0.3 * rng.random())), 2)
    return " ".join(words[:word_count]).rstrip(".,;:") + "."
