"""Generates a seed with Faker. Equal options give equal documents within one Faker release."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from faker import Faker
from faker.config import AVAILABLE_LOCALES

from mockplatform.domain import times
from mockplatform.domain.scoring import heuristics
from mockplatform.domain.types.records import Json
from mockplatform.errors import UserError, suggest_name
from mockplatform.seeds.format.fields import Millis
from mockplatform.seeds.format.schemas import build_document
from mockplatform.seeds.generating import templates
from mockplatform.seeds.generating.templates import ConversationTemplate
from mockplatform.seeds.loading.run_loader import MAX_TRIALS

_AGENT = "ShopAssistant"
_DATASET = "questions"
_EXPERIMENT = "nightly"
_JUDGE = "resolves"
_MATCH = "Response Match"
_MODELS = ("heron-large", "heron-small", "plover", "avocet", "dunlin", "godwit", "curlew", "snipe", "tern", "wren")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


@dataclass(frozen=True)
class GeneratorOptions:
    """The options of `mockplatform generate`."""

    examples: int
    runs: int
    trials: int
    variants: int
    failed: float
    blocked: float
    no_verdict: float
    locale: str
    random_seed: int


def generate_seed(options: GeneratorOptions) -> list[Json]:
    if options.examples * options.runs * options.trials * options.variants > MAX_TRIALS:
        raise UserError(f"Examples × trials × runs × variants may be at most {MAX_TRIALS:,}, a seed's limit of trials.")
    if round(options.failed + options.blocked + options.no_verdict, 9) > 1:
        raise UserError("--failed, --blocked and --no-verdict are fractions of the trials, and add up to more than 1.")
    fake, rng = _create_faker(options), Random(options.random_seed)
    examples = [_GeneratedExample(number, fake, rng) for number in range(1, options.examples + 1)]
    shop = f"{fake.company()}, an invented shop"
    judge = {
        "model": "general",
        "promptTemplate": "Does this settle the request?\n\nExpected: {{Expected Response}}\nResponse: {{Response}}",
        "choiceScores": {"Yes": 1, "No": 0},
    }
    dataset = {"examples": [example.spec for example in examples]}
    experiment = {
        "datasetId": _DATASET,
        "targetAgent": _AGENT,
        "models": [{"modelConfigId": model} for model in _MODELS[: min(options.variants, 3)]],
        "evaluatorIds": [_JUDGE, _MATCH],
        "primaryEvaluatorId": _JUDGE,
        "runsPerExample": options.trials,
    }
    run_indexes = product(range(options.runs), range(options.variants))
    return [
        build_document("evaluator", _JUDGE, judge, "Whether the answer settles what the customer asked."),
        build_document("dataset", _DATASET, dataset, f"What customers ask {shop}."),
        build_document("experiment", _EXPERIMENT, experiment, f"The assistant of {shop}."),
        *(_generate_run(options, examples, day, variant, rng) for day, variant in run_indexes),
    ]


def _create_faker(options: GeneratorOptions) -> Faker:
    known = {locale.lower(): locale for locale in AVAILABLE_LOCALES}
    if not (locale := known.get(options.locale.replace("-", "_").lower())):
        raise UserError(f"Faker has no locale '{options.locale}'. {suggest_name(options.locale, AVAILABLE_LOCALES)}")
    fake = Faker(locale)
    fake.seed_instance(options.random_seed)
    # Some locales make their word lists from sets, whose order differs from one process to the next.
    for provider in fake.get_providers():
        for name, words in vars(type(provider)).items():
            if isinstance(words, list | tuple | set) and all(isinstance(word, str) for word in words):
                setattr(provider, name, tuple(sorted(words)))
    return fake


class _TemplateValues(dict[str, str]):
    """The values of a template's fields. Each is generated on first use."""

    def __init__(self, fake: Faker, rng: Random) -> None:
        self._makers: dict[str, Callable[[], str]] = {
            "name": fake.name,
            "city": fake.city,
            "street": fake.street_address,
            "company": fake.company,
            "email": fake.safe_email,
            "color": fake.safe_color_name,
            "order": lambda: f"A{rng.randrange(100_000, 1_000_000)}",
            "price": lambda: f"{rng.randrange(9, 240)}.{rng.choice(('00', '50', '95'))}",
            "count": lambda: str(rng.randrange(2, 7)),
            "item": lambda: rng.choice(templates.ITEMS),
            "day": lambda: rng.choice(_DAYS),
        }

    def __missing__(self, key: str) -> str:
        return self.setdefault(key, " ".join(self._makers[key]().split()).rstrip("."))

    def fill(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.fill(item) for key, item in value.items()}
        return value.format_map(self) if isinstance(value, str) else value


class _GeneratedExample:
    def __init__(self, number: int, fake: Faker, rng: Random) -> None:
        values = _TemplateValues(fake, rng)
        self.number = number
        self.difficulty = rng.uniform(0.05, 1) ** 3
        raw_template = templates.TEMPLATES[(number - 1) % len(templates.TEMPLATES)]
        self.template = template = ConversationTemplate(*map(values.fill, raw_template))
        self.spec: Json = {"sequenceNumber": number, "prompt": template.prompt, "expectedResponse": template.expected}
        self.produced: Json = {}
        if template.with_files:
            note = {"filename": "packing-note.md", "content": values.fill(templates.NOTE_FILE)}
            order = {"filename": template.args["filename"], "content": values.fill(templates.ORDER_FILE)}
            self.spec |= {"inputArtifact": order, "expectedArtifact": note}
            self.produced = {"artifacts": [note]}
        step = {"tool": template.tool, "args": template.args, "result": template.result}
        self.steps = [{"peer": template.peer, "task": template.prompt, "steps": [step]} if template.peer else step]
        answers = template.expected, template.reworded, template.wrong
        self.match_scores = {answer: heuristics.score_rouge(template.expected, answer) for answer in answers}

    def generate_trial(self, outcome: str, size: float, rng: Random) -> Json:
        """Generate one trial. `size` scales its duration and cost."""
        template = self.template
        effort = rng.lognormvariate(0, 0.25) * (1.5 if self.template.peer else 1)
        trial: Json = {"example": self.number, "durationSeconds": round(4 * effort * size, 3)}
        if outcome == "blocked":
            peer = {"peer": template.peer} if template.peer else {}
            return trial | {"blocked": {"tool": template.tool, "credential": templates.CREDENTIAL, **peer}}
        response = template.wrong if outcome == "failed" else rng.choice((template.expected, template.reworded))
        verdict = {
            "passed": {"choice": "Yes", "reasoning": "The response gives the facts that were expected."},
            "failed": {"choice": "No", "reasoning": template.failure_reasoning},
            "undecided": {"score": 0.5, "passed": None, "reasoning": "The judge's reply matched neither choice."},
        }[outcome]
        tokens = round(2400 * effort)
        return trial | {
            "response": response,
            "scores": {_JUDGE: verdict, _MATCH: self.match_scores[response]},
            "tokens": {"input": tokens, "output": 30 + len(response) // 3},
            "cost": round(tokens * size * 4e-6, 6),
            "turns": 4 if template.peer else 2,
            "steps": self.steps,
            **({} if outcome == "failed" else self.produced),
        }


def _generate_run(
    options: GeneratorOptions, examples: list[_GeneratedExample], day: int, variant: int, rng: Random
) -> Json:
    slots = [example for example in examples for _ in range(options.trials)]
    outcomes = _choose_outcomes(options, slots, rng)
    trials = [example.generate_trial(outcomes.get(n, "passed"), 0.7**variant, rng) for n, example in enumerate(slots)]
    group, model = f"{_EXPERIMENT}-{day + 1}", _MODELS[variant]
    spec = {
        "experiment": _EXPERIMENT,
        "group": group,
        "model": model,
        "startedAt": Millis(times.DEFAULT_SEED_TIME + day * times.DAY_MILLIS),
        "trials": trials,
    }
    return build_document("run", group if options.variants == 1 else f"{group}-{model}", spec)


def _choose_outcomes(options: GeneratorOptions, slots: list[_GeneratedExample], rng: Random) -> dict[int, str]:
    """Choose the trials that do not pass, and return their outcomes by index.

    Shares are exact to the nearest trial. Difficult examples fail repeatedly, and blocked trials are consecutive.
    """
    first_blocked = rng.randrange(len(slots) // options.trials) * options.trials
    rankings = (
        ("blocked", options.blocked, lambda n: (n - first_blocked) % len(slots)),
        ("failed", options.failed, lambda n: rng.random() / slots[n].difficulty),
        ("undecided", options.no_verdict, lambda n: rng.random()),
    )
    outcomes: dict[int, str] = {}
    for outcome, share, rank in rankings:
        open_positions = (n for n in range(len(slots)) if n not in outcomes)
        outcomes |= dict.fromkeys(sorted(open_positions, key=rank)[: round(share * len(slots))], outcome)
    return outcomes
