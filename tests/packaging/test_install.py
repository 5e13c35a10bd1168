"""Each way to install, from nothing and outside the checkout."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from zipfile import ZipFile

from tests.packaging.support import assert_serves_the_demo, run_command, skip_unless_ci
from tests.support import ROOT

skip_unless_ci()

JSONSCHEMA_TESTS = [
    "tests/api/test_workflow_experiments.py",
    "tests/contract/test_spec.py",
    "tests/contract/test_violations.py",
    "tests/control/test_description.py",
    "tests/domain/test_output_schemas.py",
    "tests/domain/test_workflow_results.py",
    "tests/seeds/test_workflows.py",
]


@contextmanager
def start_server(*command, cwd):
    """The URL on the command's first line. It gets a process group, since make passes no signal on."""
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on http://127.0.0.1:")
            yield line.split()[-1]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def install_in_new_venv(directory, *requirements):
    """Return the bin directory of a new virtual environment in `directory` that has `requirements`."""
    run_command(sys.executable, "-m", "venv", directory / "venv")
    run_command(directory / "venv/bin/pip", "install", "--no-compile", *requirements, cwd=directory)
    return directory / "venv/bin"


def assert_has_latest_schemathesis(scripts):
    """On a conflict, pip does not fail: it selects an older Schemathesis."""
    versions = json.loads(run_command(scripts / "pip", "index", "versions", "--json", "schemathesis"))
    assert versions["installed_version"] == versions["latest"]


def assert_readme_test_passes(scripts, directory):
    (source,) = re.findall(r"^```python\n(.*?)^```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL | re.MULTILINE)
    (directory / "test_readme.py").write_text(source, "utf-8")
    assert "1 passed" in run_command(scripts / "pytest", "test_readme.py", cwd=directory)


def assert_schemathesis_passes(scripts, url, directory):
    command = [scripts / "schemathesis", "--config-file", ROOT / "tests/contract/schemathesis.toml", "run"]
    options = ["--url", url, "--include-operation-id", "listRunResultsV2", "-n", "3", "--seed", "1", "--no-color"]
    options += ["--phases", "examples,coverage,fuzzing"]
    assert re.search(r"Tested: 1\b", run_command(*command, f"{url}/openapi.yaml", *options, cwd=directory))


def test_a_wheel_from_the_sdist_is_complete_and_works_beside_schemathesis(tmp_path, program):
    run_command(sys.executable, "-m", "build", "--outdir", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        shipped = {name.removeprefix("mockplatform/_bundled/") for name in archive.namelist()}
    assert set(run_command(program("git"), "ls-files", "mockplatform", "seeds").splitlines()) - shipped == set()
    scripts = install_in_new_venv(tmp_path, f"{wheel}[pytest]", "schemathesis")
    assert_has_latest_schemathesis(scripts)
    assert_readme_test_passes(scripts, tmp_path)
    with start_server(scripts / "mockplatform", "serve", "--port", "0", cwd=tmp_path) as url:
        assert_serves_the_demo(url)
        assert_schemathesis_passes(scripts, url, tmp_path)
    shutil.copytree(ROOT / "examples" / "python_client", tmp_path / "python_client")
    assert "8 passed" in run_command(scripts / "pytest", "python_client", cwd=tmp_path)


def test_a_git_url_works_beside_schemathesis(tmp_path, program):
    program("git")
    scripts = install_in_new_venv(tmp_path, f"mockplatform[pytest] @ git+{ROOT.as_uri()}", "schemathesis")
    assert_has_latest_schemathesis(scripts)
    assert_readme_test_passes(scripts, tmp_path)
    with start_server(scripts / "mockplatform", "serve", "--port", "0", cwd=tmp_path) as url:
        assert_serves_the_demo(url)
        assert_schemathesis_passes(scripts, url, tmp_path)


def test_the_lowest_allowed_jsonschema_rs_passes_the_tests_that_use_it(tmp_path):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    (lower_bound,) = (requirement for requirement in dependencies if requirement.startswith("jsonschema-rs>="))
    scripts = install_in_new_venv(tmp_path, "--editable", f"{ROOT}[test]", lower_bound.replace(">=", "=="))
    assert " passed" in run_command(scripts / "pytest", "-q", "-p", "no:cacheprovider", *JSONSCHEMA_TESTS)


def test_make_serve_sets_up_a_new_clone_without_the_test_tools(tmp_path, program, monkeypatch):
    for inherited in ("MAKEFLAGS", "MAKELEVEL", "VENV"):  # from the `make test` that runs this
        monkeypatch.delenv(inherited, raising=False)
    run_command(program("git"), "clone", ROOT, tmp_path)
    with start_server(program("make"), "serve", f"PYTHON={sys.executable}", "ARGS=--port 0", cwd=tmp_path) as url:
        assert_serves_the_demo(url)
    assert not (tmp_path / ".venv/bin/pytest").exists()
