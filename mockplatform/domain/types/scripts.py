"""Run options, presentation, and scripts, which specify a run's trials instead of the simulation."""

from mockplatform.domain.types.records import Json, Record
from mockplatform.domain.types.statuses import Ending
from mockplatform.domain.types.trials import Trial


class ScriptedTrial(Record, frozen=True):
    example_id: str
    trial_index: int
    trial: Trial


class RunOptions(Record, frozen=True):
    """The options of a whole run. By default it completes, with the simulation's quality."""

    ending: Ending | None = None
    after: int = 0
    """The number of trials that finish before `ending` applies."""
    error_message: str | None = None
    """Overrides the error message that `ending` implies."""
    unreachable_evaluator_ids: frozenset[str] = frozenset()
    quality: float | None = None


class Script(Record, frozen=True):
    """The options and the listed trials for one trigger of an experiment."""

    options: RunOptions = RunOptions()
    trials: tuple[ScriptedTrial, ...] = ()
    """The listed trials, which run before any simulated ones."""
    simulates_unlisted_trials: bool = True
    model: str | None = None
    """The model to whose run the script applies. None applies it to every model."""


class Presentation(Record, frozen=True):
    """The attributes that distinguish a run from the others of its group in reports."""

    label: str | None = None
    is_baseline: bool = False
    skill: str | None = None
    config: Json = {}
