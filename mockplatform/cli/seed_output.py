"""The options and the output of the commands that write a seed directory."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from mockplatform.errors import escape_control_characters, pluralize
from mockplatform.seeds.writing import writer


def add_output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    directory = click.Path(file_okay=False, path_type=Path)
    command = click.option(
        "--force",
        is_flag=True,
        help="Write to a non-empty directory. This replaces only the files that were written before (listed in "
        ".written), and files with a new file's name.",
    )(command)
    return click.option("-o", "--output", required=True, type=directory, help="The seed directory to write.")(command)


def save_seed(documents: Sequence[dict[str, Any]], output: Path, *, force: bool) -> None:
    existing_files = writer.write_seed(documents, output, force=force)
    kinds = Counter(document["kind"] for document in documents)
    kinds["trial"] = sum(len(document["spec"].get("trials", ())) for document in documents)
    counts = (pluralize(kinds[kind], kind) for kind in ("dataset", "experiment", "run", "trial"))
    click.echo(escape_control_characters(f"Wrote {', '.join(counts)} to {output}."))
    print_section("These were there already, and load with it:", map(str, existing_files))


def print_section(heading: str, lines: Iterable[str]) -> None:
    if indented_lines := [f"  {escape_control_characters(line)}" for line in lines]:
        click.echo("\n".join([heading, *indented_lines]))
