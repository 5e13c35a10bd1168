"""`mockplatform validate`."""

import click
from sqlalchemy import func, select

from mockplatform.cli.completion import complete_path
from mockplatform.domain.runs import results
from mockplatform.domain.storage.models import RESULT_TABLE, Run
from mockplatform.domain.storage.store import Store
from mockplatform.errors import escape_control_characters, pluralize
from mockplatform.seeds.loading import loader


@click.command()
@click.argument("seeds", nargs=-1, required=True, metavar="SEED...", shell_complete=complete_path)
@click.option("--strict", is_flag=True, help="Fail on warnings, and on what would be skipped as not valid.")
def command(seeds: tuple[str, ...], strict: bool) -> None:
    """Load seeds, and report every problem or what they hold."""
    database, seed = loader.load_seed(seeds, strict=strict)
    if seed.notice:
        click.echo(seed.notice, err=True)
    with database.open_transaction() as transaction:
        store = Store(transaction, 0)
        counts = []
        for name in ("dataset", "example", "evaluator", "experiment", "simulation", "run", "result"):
            count = store.execute(select(func.count()).select_from(RESULT_TABLE.metadata.tables[name])).scalar_one()
            counts.append(pluralize(count, name))
        click.echo(f"Valid: {', '.join(counts)}.")
        for run in store.list_resources(Run):
            result_count = results.count_results(store, run.id)
            line = f"  {run.id}  {run.status:<23}  {result_count:>6,} results  {run.name}"
            click.echo(escape_control_characters(line))
