"""`mockplatform generate`."""

from pathlib import Path
from typing import Any

import click

from mockplatform.cli.numbers import FiniteFloatRange
from mockplatform.cli.seed_output import add_output_options, save_seed
from mockplatform.domain import limits
from mockplatform.seeds.writing import writer
lazy from mockplatform.seeds.generating.generator import GeneratorOptions, generate_seed

_RATIO = FiniteFloatRange(0, 1)


@click.command(context_settings={"show_default": True})
@click.option("--examples", type=click.IntRange(1, limits.MAX_EXAMPLES), default=20, help="Examples in the dataset.")
@click.option("--runs", type=click.IntRange(0, 1000), default=3, help="Runs of each variant, a day apart.")
@click.option("--trials", type=click.IntRange(1, limits.MAX_TRIALS), default=3, help="Trials of each example.")
@click.option("--variants", type=click.IntRange(1, 10), default=1, help="Models that run side by side.")
@click.option("--failed", type=_RATIO, default=0.15, help="The share of trials with a wrong answer.")
@click.option("--blocked", type=_RATIO, default=0.0, help="The share that lack a credential.")
@click.option("--no-verdict", type=_RATIO, default=0.0, help="The share that the judge does not decide.")
@click.option(
    "--locale", default="en_US", help="Faker's locale, for names, places and companies. Sentences stay English."
)
@click.option("--random-seed", type=click.IntRange(0), default=0, help="The seed of the random generator.")
@add_output_options
def command(output: Path, force: bool, **options: Any) -> None:
    """Generate a synthetic seed: a shop's assistant with its tools, peers, files and runs.

    The same arguments and Faker release give the same files. Each share applies to each run, and is exact to the
    nearest trial.
    """
    writer.check_directory(output, force=force)
    save_seed(generate_seed(GeneratorOptions(**options)), output, force=force)
