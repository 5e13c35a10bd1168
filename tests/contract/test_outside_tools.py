"""Third-party tools that consume the OpenAPI files."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mockplatform import MockPlatform
from mockplatform.bundled import OPENAPI, SEEDS
from tests.support import ROOT

pytestmark = pytest.mark.slow

TEST_DIRECTORY = Path(__file__).parent
CONTROL_OPENAPI = ROOT / "mockplatform/control/openapi.yaml"


def run_command(*command, **options):
    process = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=280, check=False, **options
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout + process.stderr


def find_generator_python(generator):
    """Return the interpreter that has the packages which the generated code imports."""
    python = generator.with_name("python")
    return python if python.exists() else sys.executable


# Fuzzing excludes DELETE, which would remove the resources that the other operations' examples refer to.
@pytest.mark.parametrize(
    "phase_options",
    ["--exclude-method DELETE --phases examples,fuzzing -n 3", "--phases stateful --max-time 20"],
    ids=["fuzzing", "stateful"],
)
def test_schemathesis_finds_no_undocumented_status_schema_violation_or_500(program, served, tmp_path, phase_options):
    command = [
        program("schemathesis"),
        "--config-file",
        TEST_DIRECTORY / "schemathesis.toml",
        "run",
        OPENAPI,
        *phase_options.split(),
    ]
    with MockPlatform(url=served) as sandbox:
        output = run_command(*command, "--url", sandbox.url, "--seed", "1", "--no-color", cwd=tmp_path)
        assert len(sandbox.requests(status=200)) > 30
    assert "stateful" not in phase_options or re.search(r"API Links: +[1-9]\d* covered", output)


def test_a_generated_python_client_reads_the_five_documented_endpoints(program, served, tmp_path):
    generator = Path(program("openapi-python-client")).resolve()
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    options = ["--meta", "none", "--config", "config.yaml", "--output-path", "sam"]
    output = run_command(generator, "generate", "--path", OPENAPI, *options, cwd=tmp_path)
    # It has no way to send a CSV body, and makes the import with the two other forms.
    assert re.findall("^(?:WARNING|Unable).*\n\n(.*)", output, re.MULTILINE) == ["Unsupported content type text/csv"]
    script = [find_generator_python(generator), TEST_DIRECTORY / "generated_client.py"]
    client_output = run_command(
        *script, served, "01990000-0000-7000-8000-000000000004", env={**os.environ, "PYTHONPATH": str(tmp_path)}
    )
    assert json.loads(client_output) == {
        "passed": [True, True],
        "csv": "example_id,trial_index",
        "lastEvent": "task_result",
        "input": (SEEDS / "demo/files/order-1042.csv").read_text("utf-8"),
        "expected": (SEEDS / "demo/files/packing-note.md").read_text("utf-8"),
    }


def test_a_python_client_generated_without_csv_parses_the_json_exports(program, served, tmp_path):
    generator = Path(program("openapi-python-client")).resolve()
    (tmp_path / "config.yaml").write_text("{post_hooks: [], content_type_overrides: {text/csv: application/x-ignored}}")
    options = ["--meta", "none", "--config", "config.yaml", "--output-path", "sam"]
    run_command(generator, "generate", "--path", OPENAPI, *options, cwd=tmp_path)
    script = f"""
from sam import Client
from sam.api.v1_datasets import export_examples
from sam.api.v1_results import export_run
from sam.api.v2_datasets import export_examples_v2
from sam.api.v2_results import export_run_v2
from sam.models import ExportRunFormat

for module, suffix in (export_run, "04"), (export_run_v2, "04"), (export_examples, "d1"), (export_examples_v2, "d1"):
    resource_id = "01990000-0000-7000-8000-0000000000" + suffix
    print(type(module.sync(resource_id, client=Client("{served}"), format_=ExportRunFormat.JSON)[0]).__name__)
"""
    output = run_command(find_generator_python(generator), "-c", script, cwd=tmp_path)
    assert output.split() == ["ExportedResult", "ResultV2", "ExportedExample", "ExportedExample"]


@pytest.mark.parametrize(
    ("path", "package"), [(OPENAPI, "sam_evaluations_client"), (CONTROL_OPENAPI, "mockplatform_control_api_client")]
)
def test_a_generated_python_client_has_a_short_package_name(program, tmp_path, path, package):
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    run_command(program("openapi-python-client"), "generate", "--path", path, "--config", "config.yaml", cwd=tmp_path)
    assert [module.parent.name for module in tmp_path.glob("*/*/client.py")] == [package]


@pytest.mark.parametrize("path", [OPENAPI, CONTROL_OPENAPI], ids=["platform", "control"])
def test_redocly_reports_no_error(program, tmp_path, path):
    environment = os.environ | {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    output = run_command(program("redocly"), "lint", "--format", "summary", path, cwd=tmp_path, env=environment)
    assert "Your API description is valid" in output


def test_generated_typescript_types_know_a_result(program, tmp_path):
    run_command(program("openapi-typescript"), OPENAPI, "-o", tmp_path / "sam.d.ts")
    (tmp_path / "use.ts").write_text("""
        import type {components} from "./sam";
        declare const row: components["schemas"]["Result"];
        const passed: boolean | null = row.scores[0].passed;
        // @ts-expect-error: a score may have no verdict
        const certain: boolean = row.scores[0].passed;
    """)
    run_command(program("tsc"), "--strict", "--noEmit", "--lib", "es5", "use.ts", cwd=tmp_path)
