"""`mockplatform import`."""

from pathlib import Path

import click

from mockplatform.cli.seed_output import add_output_options, print_section, save_seed
from mockplatform.errors import UserError
from mockplatform.recording.importer import Importer
from mockplatform.seeds.writing import writer


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--evaluator",
    multiple=True,
    metavar="ID=NAME",
    help="Name an evaluator. A built-in name also brings its definition. Repeatable.",
)
@add_output_options
def command(paths: tuple[Path, ...], evaluator: tuple[str, ...], output: Path, force: bool) -> None:
    """Write a seed from the output of `sam eval run --output-dir`.

    PATH is an output directory, one of its subdirectories, or a results.json file. A malformed result is an error that
    names the row and the field. What the output lacks is derived, and listed:

    \b
      Dataset      Rebuilt from the prompts and input data, without expected paths or
                   facts. Experiments with a common example share one dataset.
      Evaluators   Placeholders, unless --evaluator names them.
      Workflows    Their nodes are placeholders.
      Run status   Derived from the results, as are the means and statistics. A failed
                   judge's score gives a warning, and is excluded from the mean. A run
                   with nothing scored is `failed`.
      Ending       Derived from back-filled results. "Run cancelled" and "Run failed" set
                   the status. "Run exceeded" and "Agent unavailable:" set errorMessage.
      Run cost     The sum over the results. The platform's total can be higher, because
                   it includes blocked and errored trials.
      Run start    The earliest trial's start. The run has no model.
      Files        Only their names and versions. Downloads are 404.
    """
    writer.check_directory(output, force=force)
    names = {id.strip().lower(): name.strip() for id, _, name in (pair.partition("=") for pair in evaluator)}
    if not all(names.values()):
        raise UserError("--evaluator takes an id and a name, as in 01990000-0000-7000-8000-0000000000c1=polite.")
    importer = Importer(names)
    save_seed(importer.build_documents(paths), output, force=force)
    print_section("Missing from the source, and derived or omitted:", importer.notes)
