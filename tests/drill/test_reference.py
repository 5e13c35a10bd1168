"""A reference client's outcome is compared with the client's, in the baseline case and in each data case."""

import itertools

import pytest
import requests

from tests.drill.support import API, SEED, get_failure_report, get_headlines

pytestmark = pytest.mark.mock_platform(SEED)
HEADLINE = "Its outcome differs from the reference's"


def build_exporter(version, format_row):
    def export_rows(platform):
        url = f"{platform.url}{API.replace('v1', version)}/runs/{platform.runs['yesterday'].id}/results"
        return "\n".join(map(format_row, requests.get(url).json()["data"]))

    return export_rows


def build_time_formatter(key):
    return lambda row: f"{row['id']},{row.get(key, '')}"


V1_EXPORTER = build_exporter("v1", build_time_formatter("createdAt"))


@pytest.mark.slow
def test_an_empty_timestamp_after_a_migration_is_found(mock_platform):
    client = build_exporter("v2", build_time_formatter("createdAt"))
    report = get_failure_report(mock_platform, client, reference=V1_EXPORTER, case="reference")
    assert get_headlines(report) == [HEADLINE]


def test_a_complete_migration_matches_although_the_timestamp_format_differs(mock_platform):
    client = build_exporter("v2", build_time_formatter("createdTime"))
    assert mock_platform.drill(client, reference=V1_EXPORTER, case="reference").findings == []


def test_a_difference_that_needs_other_data_is_found_in_its_data_case(mock_platform):
    reference = build_exporter("v1", lambda row: f"{row['id']},{row['scores'][0]['passed']}")
    client = build_exporter("v1", lambda row: f"{row['id']},{bool(row['scores'][0]['passed'])}")
    assert mock_platform.drill(client, reference=reference, case="reference").findings == []
    report = get_failure_report(mock_platform, client, reference=reference, case="data/some-null")
    assert get_headlines(report) == [HEADLINE]


def test_a_line_that_only_the_client_writes_is_a_difference(mock_platform):
    report = get_failure_report(
        mock_platform, lambda platform: f"{V1_EXPORTER(platform)}\nextra", reference=V1_EXPORTER, case="reference"
    )
    assert "+ extra\n" in report


def test_a_line_that_always_varies_is_not_a_difference(mock_platform):
    numbers = itertools.count()

    def export_with_counter(platform):
        return f"{V1_EXPORTER(platform)}\njob {next(numbers)}"

    assert (
        mock_platform.drill(export_with_counter, reference=export_with_counter, case="data/all-failed").findings == []
    )


@pytest.fixture
def drill_commands(cli, program):
    program("curl")
    script = f"curl -sf {{url}}{API}/datasets"
    return lambda reference: cli(
        "drill", "--seed", SEED, "--case", "reference", "--reference", reference, "--", *script.split()
    )


@pytest.mark.parametrize(("resource", "exit_code"), [("datasets", 0), ("experiments", 1)])
def test_the_option_takes_a_command(drill_commands, resource, exit_code):
    assert drill_commands(f"curl -sf '{{url}}{API}/{resource}'").exit_code == exit_code


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("", "The command is empty"),
        ("echo 'a", "No closing quotation"),
        ("true", "The reference exited with 0 and made"),
    ],
)
def test_an_unusable_reference_is_an_error(drill_commands, reference, message):
    result = drill_commands(reference)
    assert result.exit_code == 2
    assert message in result.stderr
