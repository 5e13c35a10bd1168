"""`--markdown`, `--junit` and `--html`: the files that a command writes for a CI server, also after an error."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mockplatform.cli.error_handling import describe_error
from mockplatform.cli.sources import mask_errors
from mockplatform.errors import UserError
from mockplatform.masking import mask_secrets
from mockplatform.output.files import write_report_file
from mockplatform.output.junit import render_junit
from mockplatform.output.markdown import render_markdown
from mockplatform.reports.views import summaries
from mockplatform.reports.views.summaries import Summary
lazy from mockplatform.output.html import render_html

_OPTIONS = {
    "junit": "Also write the checks to this file, as JUnit XML.",
    "html": "Also write a summary with every row to this file, as one page.",
    "markdown": "Also append a summary in Markdown to this file, with the first 30 rows of each table.",
}


class SummaryFiles:
    """The files that the options name. The constructor removes those options from `options`."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.paths: dict[str, Path] = {name: path for name in _OPTIONS if (path := options.pop(name, None))}

    def write(self, summary: Summary | None) -> None:
        """Write every writable file, then raise UserError for the others. None empties the JUnit and HTML files."""
        errors = []
        for name, path in self.paths.items():
            try:
                write_report_file(path, _render_summary(summary, name) if summary else "", append=name == "markdown")
            except UserError as error:
                errors.append(str(error))
        if errors:
            raise UserError(" ".join(errors))


def _render_summary(summary: Summary, format_name: str) -> str:
    if format_name == "junit":
        return render_junit(summary.cases)
    return (render_html if format_name == "html" else render_markdown)(summary.title, summary.document)


class SummarizedCommand(click.Command):
    """A command with the three options, passed to it as `files`. If it raises an error, the files report that."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        file = click.Path(dir_okay=False, path_type=Path)
        self.params += [click.Option([f"--{name}"], type=file, help=text) for name, text in _OPTIONS.items()]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError as error:
            lenient = self.make_context(ctx.info_name, args, resilient_parsing=True, ignore_unknown_options=True)
            self._write_error(SummaryFiles(lenient.params), error.format_message())
            raise

    def invoke(self, ctx: click.Context) -> Any:
        files = ctx.params["files"] = SummaryFiles(ctx.params)
        try:
            if len({path.resolve() for path in files.paths.values()}) < len(files.paths):
                raise UserError("--markdown, --junit and --html must be different files.")
            files.write(None)
            with mask_errors():
                return super().invoke(ctx)
        except (Exception, KeyboardInterrupt) as error:
            self._write_error(files, mask_secrets(describe_error(error)))
            raise

    def _write_error(self, files: SummaryFiles, message: str) -> None:
        with suppress(UserError):  # the first error is the one to report
            files.write(summaries.summarize_error(str(self.name), message))
