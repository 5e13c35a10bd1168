"""Shell completion of the parameters that take a path but are not a `click.Path`, such as a seed."""

import click
lazy from click.shell_completion import CompletionItem


def complete_path(_context: click.Context, _parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    return [CompletionItem(incomplete, type="file")]
