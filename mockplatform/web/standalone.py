"""The report as one self-contained HTML file."""

from base64 import b64encode
from typing import NamedTuple

from jinja2 import Environment, PackageLoader

from mockplatform.reports.analysis.report import Report
from mockplatform.reports.attempts import Attempt, AttemptFile
from mockplatform.reports.sources.selection import Source
from mockplatform.reports.variants import Variant
from mockplatform.web.activity import Activity
from mockplatform.web.render import JINJA_OPTIONS, FileLink, escape_controls, register_template_functions

MAX_TRACED_ATTEMPTS = 200
"""A report with more attempts includes their answers and reasoning, but no traces or files."""
MAX_FILE_BYTES = 20 << 20


class EmbeddedFile(NamedTuple):
    filename: str
    content: bytes

    @property
    def data_url(self) -> str:
        return f"data:application/octet-stream;base64,{b64encode(self.content).decode()}"


class _FileList:
    """The files at the end of the report, deduplicated by name and content."""

    def __init__(self, source: Source) -> None:
        self.numbers: dict[EmbeddedFile, int] = {}
        self._source = source
        self._bytes_left = MAX_FILE_BYTES

    def add_file(self, attempt: Attempt, file: AttemptFile) -> FileLink:
        if (content := self._source.read_file(attempt.id, file)) is None:
            return FileLink(None, "not available")
        if (embedded := EmbeddedFile(file.filename, content)) not in self.numbers:
            if len(content) > self._bytes_left:
                return FileLink(None, f"left out, as a report holds {MAX_FILE_BYTES >> 20} MiB of files")
            self._bytes_left -= len(content)
            self.numbers[embedded] = len(self.numbers) + 1
        return FileLink(f"#file-{self.numbers[embedded]}")


def render_standalone_report(report: Report, source: Source) -> str:
    attempts = [attempt for variant in report.variants for attempt in variant.attempts]
    embeds_details = not report.hidden and len(attempts) <= MAX_TRACED_ATTEMPTS
    files = _FileList(source)
    detailed_attempts = attempts if embeds_details else []
    links = {(item.id, file): files.add_file(item, file) for item in detailed_attempts for file in item.files}

    def get_file_link(attempt: Attempt, file: AttemptFile) -> FileLink:
        return links.get((attempt.id, file), FileLink(None, "left out"))

    def build_activity(variant: Variant, attempt: Attempt, prompt: str) -> Activity | None:
        return Activity.from_events(source.read_events(attempt.id), variant.target.name, prompt)

    environment = Environment(loader=PackageLoader("mockplatform.web"), **JINJA_OPTIONS)
    register_template_functions(environment)
    template, activity = environment.get_template("report.html"), build_activity if embeds_details else None
    variables = {"report": report, "rows": report.rows, "files": files.numbers, "activity": activity}
    return escape_controls(template.render(variables, file_link=get_file_link))
