import sys
from pathlib import Path

SCRIPT = Path(__file__).with_name("cli_requests.py")
WORKFLOW = {"kind": "workflow", "name": "Desk", "spec": {"appConfig": {"nodes": [{"id": "a", "agent_name": "Porter"}]}}}


def test_exec_verify_passes_around_the_requests_of_apply_eval_run_and_pull(cli, seed_file, capfd):
    options = ("--seed", seed_file([WORKFLOW]), "--api", "v2", "--verify")
    result = cli("exec", *options, "--", sys.executable, SCRIPT, "{url}")
    assert capfd.readouterr() == ("succeeded 2\nsucceeded 1\n", "")
    assert result.exit_code == 0
    assert result.stderr == ""
