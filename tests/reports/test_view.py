import html
import json
import os
import re
import subprocess
import sys

import pytest
import requests

from tests.reports.support import build_run, simulate_real_server
from tests.support import FIRST_SEED, MOCKPLATFORM, build_documents

TESSL = """\
Test variant Score Cost / solve Duration Tokens / solve Turns / solve
opus-5 100% ± 0.0pp $0.9835 ± $0.1550 183.3s ± 17.5s 730,012 26.67 ± 1.63
sonnet-4-6 98% ± 2.8pp $0.3698 ± $0.0935 126.6s ± 27.0s 533,055 24 ± 3.02
haiku-4-5 92% ± 7.9pp $0.1258 ± $0.0635 50.3s ± 42.2s 451,771 15.22 ± 13.45
deepseek-v4-flash 98% ± 2.7pp $1.3125 ± $0.3342 245.8s ± 84.0s 801,544 43 ± 9.94
"""


def collapse_spaces(result):
    return re.sub(" +", " ", result.stdout)


def build_scored_run(name, *scores, **spec):
    trials = [{"example": n % 2 + 1, "response": "a", "scores": {"Closed QA": score}} for n, score in enumerate(scores)]
    return {"name": name, "group": "g", "trials": trials, **spec}


@pytest.mark.parametrize("options", [(), ("--full",)])
def test_model_comparison_prints_the_published_table_in_any_width(cli, options):
    assert TESSL in collapse_spaces(
        cli("view", "model-comparison", "--seed", "model-comparison", *options, env={"COLUMNS": "40"})
    )


def test_full_expands_the_scenario_cells_and_counts_what_is_missing(cli):
    output = collapse_spaces(cli("view", "running", "--full"))
    assert "\n n=1 missing n=1 missing" in output
    assert "Tool calls in trace 0 ± 0 (n=3 of 6)" in output


def test_blocked_trials_are_missing_and_agent_errors_are_zeros(cli):
    (variant,) = json.loads(cli("view", "monday", "--seed", FIRST_SEED, "--json").stdout)["variants"]
    score = variant["measures"]["score"]
    assert score["count"] == 4
    assert score["missing"] == 2
    assert score["min"] == 0
    assert score["mean"] == pytest.approx(54.1666667)
    assert variant["passed"] == 4
    assert variant["verdicts"] == 7
    assert variant["blocked"] == 2
    assert variant["measures"]["durationSeconds"]["count"] == 4
    assert variant["measures"]["cost"] == {"count": 0, "missing": 6} | dict.fromkeys(
        ("min", "q1", "median", "mean", "q3", "max", "sd")
    )


def test_weights_activation_and_total_cost(cli, seed_file):
    trial = {"example": 1, "response": "a", "scores": {"Closed QA": 1, "SQL": 0}, "cost": 1, "judge": {"cost": 0.5}}
    trials = [trial | {"skills": ["s"]}, trial | {"skills": ["other"], "reused": True}, trial]
    seed = build_documents(
        {"name": "r", "skill": "s", "trials": trials}, evaluatorIds=["Closed QA", "SQL"], weights={"Closed QA": 3}
    )
    output = collapse_spaces(cli("view", "--last", "--seed", seed_file(seed)))
    for text in (
        "r 75% ± 0.0pp $1.0000 ± $0.0000 2.5s ± 0.0s – –",
        "r: s, 50% (1 of 2 measured)",
        "Skills invoked: s (1), other (1).",
        "Total cost: $3.0000. Reused attempts: 1.",
    ):
        assert text in output


@pytest.mark.parametrize(
    ("runs", "lines"),
    [
        (
            [build_scored_run("a", 1, 0, baseline=True), build_scored_run("b", 1, 1)],
            [
                "b scored 100% ± 0.0pp, 50.0pp above a, which is no clear difference.",
                "b: Unchanged (+50.0pp, noise ±50.0pp, over 2 examples; ",
                "p-value 1)",
            ],
        ),
        (
            [build_scored_run("a", 0.9, 0.9, baseline=True), build_scored_run("b", 0.2, 0.2)],
            [
                "70.0pp below a, which is no clear difference.",
                "For b, the gap is beyond the noise band, but",
                "b: Worse",
            ],
        ),
        (
            [build_scored_run("a", 0.2, 0.2), build_scored_run("b", 1, 0.8), build_scored_run("c", 0.9, 0.8)],
            [
                "b scored highest, at 90% ± 10.0pp, with no clear difference from c and a.",
                "a: Trails",
                "c: Within noise",
            ],
        ),
        (
            [build_scored_run("a", 1, 1), build_scored_run("b", 1, 1), build_scored_run("c", *[0] * 2)],
            ["a scored 100% ± 0.0pp, level with b, and with no clear", "Score against a\nb: Tied", "c: Trails"],
        ),
        (
            [
                build_scored_run("a", *[0.5] * 8, baseline=True),
                build_scored_run("b", *[1] * 8),
                build_scored_run("c", *[0] * 8),
                build_scored_run("d", *[0.5] * 8),
            ],
            [
                "b scored 100% ± 0.0pp, 50.0pp above a, which is clearly better. ",
                "c scored 0% ± 0.0pp, 50.0pp below a, which is clearly worse. ",
                "There is no clear difference from a for d.",
            ],
        ),
        (
            [build_scored_run("a", *[0] * 8), build_scored_run("b", *[1] * 8), build_scored_run("c", *[0.5] * 8)],
            ["b scored highest, at 100% ± 0.0pp, clearly ahead of c and a."],
        ),
        ([build_scored_run("a", 1, skill="s")], ["With 1 repeat of each scenario", "a: s, Not measured"]),
        ([build_scored_run("a"), build_scored_run("b")], ["No attempt has a score."]),
    ],
)
def test_the_noise_band_is_centred_on_the_baseline_or_the_best(cli, seed_file, runs, lines):
    output = cli("view", "g", "--seed", seed_file(build_documents(*runs))).stdout
    assert [line for line in lines if line not in output] == []


def test_a_large_gain_on_pass_or_fail_examples_is_clear_although_it_is_inside_the_band(cli, seed_file):
    without = build_run("a", "p" * 50 + "f" * 50, group="g", baseline=True)
    seed = seed_file(build_documents(without, build_run("b", "p" * 95 + "f" * 5, group="g"), examples=100))
    output = cli("view", "g", "--seed", seed).stdout
    assert "45.0pp above a, which is clearly better.\nFor b, the gap is inside the noise band, but" in output
    assert "b: Better (+45.0pp" in output


def test_tied_variants_have_no_best(cli, seed_file):
    seed = seed_file(
        build_documents(build_scored_run("a", 0, 0), build_scored_run("b", 1, 0), build_scored_run("c", 0, 1))
    )
    variants = json.loads(cli("view", "g", "--seed", seed, "--json").stdout)["variants"]
    assert [variant["standing"]["score"]["verdict"] for variant in variants] == ["Within noise", "Tied", "Tied"]


@pytest.mark.parametrize(
    "arguments", [("view", "skill-trial"), ("view", "--last"), ("compare", "before-upgrade", "after-upgrade")]
)
def test_a_seed_and_a_mock_agree(cli, served, arguments):
    from_the_mock = cli(*arguments, "--json", "--url", served).stdout
    assert from_the_mock.replace(served, "the bundled demo") == cli(*arguments, "--json").stdout


def test_with_a_mocks_url_it_links_to_the_page(cli, served):
    assert cli("view", "all-passed", "--url", served).stdout.endswith(
        f"Page: {served}/runs/01990000-0000-7000-8000-000000000001\n"
    )


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("name", ["after-upgrade", "peer-blocked", "cancelled"])
def test_a_real_server_gives_all_that_its_api_has(cli, mock_platform, version, name):
    simulate_real_server(mock_platform)
    mock_platform.configure(api=version)
    (ours,), (theirs,) = (
        json.loads(cli("view", mock_platform.runs[name].id, "--json", *source_options).stdout)["variants"]
        for source_options in ((), ("--url", mock_platform.url))
    )
    for key in ("score", "durationSeconds", "tokens", "traceTurns", "toolCalls"):
        assert theirs["measures"][key] == ours["measures"][key]
    assert theirs["evaluators"] == ours["evaluators"]
    assert theirs["measures"]["cost"] == ours["measures"]["cost"]


def test_a_server_without_the_mocks_routes_is_read_through_its_api(cli, mock_platform):
    simulate_real_server(mock_platform)
    output = cli("view", "--last", "--url", mock_platform.url).stdout
    assert "Page:" not in output
    assert "63.8% (46 of 72)" in output


def test_markup_stays_text_in_a_terminal_of_any_encoding():
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([*MOCKPLATFORM, "view", "awkward-text"], env=environment, text=True)
    for text in ("[bold]PAID[/bold]", "\\x1b[31mred", "\x1b[1mEval Results"):
        assert text in output
    assert "\x1b[31m" not in output
    assert max(map(len, output.splitlines())) < 300


@pytest.mark.parametrize(
    "command", [("view", "g", "--full"), ("compare", "g", "--full"), ("gate", "g", "--baseline", "\x1b[2Ja")]
)
def test_control_characters_in_names_are_escaped(cli, seed_file, command):
    bad = "\x1b[2J"
    runs = [
        build_scored_run(f"{bad}a", 1, 1, skill=bad, config={bad: bad}),
        build_scored_run("b", 0, 0, variant=f"{bad}\nb", model=bad),
    ]
    result = cli(*command, "--seed", seed_file(build_documents(*runs, targetAgent=bad)), color=True)
    assert "\\x1b[2J" in result.stdout
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("view", "al-passed"), "Did you mean 'all-passed'?"),
        (("view",), "or else --last"),
        (("view", "--last", "--seed", "empty"), "No run has finished"),
        (("view", "--last", "--seed", "demo", "--url", "http://127.0.0.1"), "not both"),
        (("compare", "all-passed"), "two to 10 runs, not 1"),
        (("compare", *["skill-trial"] * 6), "two to 10 runs, not 12"),
        (("compare", "all-passed", "all-passed"), "'all-passed' is given twice"),
        (("compare", "skill-trial", "without-skill"), "'without-skill' is given twice"),
        (("gate", "all-passed"), "Give --threshold, --baseline or both"),
        (("gate", "all-passed", "--threshold", "90"), "not in the range"),
        (("gate", "all-passed", "--threshold", "nan"), "not a number"),
        (("gate", "all-passed", "--threshold", "0", "--max-drop", "0"), "--max-drop needs --baseline"),
        (("gate", "all-passed", "--baseline", "all-passed"), "is the run itself"),
        (("gate", "all-passed", "--baseline", "all-passed", "--baseline-seed", "demo"), "is the run itself"),
        (("gate", "all-passed", "--threshold", "Closd QA=1"), "Did you mean 'Closed QA'?"),
        (("gate", "all-passed", "--threshold", "=1"), "an unknown evaluator"),
        (("gate", "all-passed", "--threshold", "Closed QA=nan"), "not a number"),
        (("gate", "all-passed", "--threshold", "0", "--confidence", "0.95"), "--confidence needs --baseline"),
        (("gate", "after-upgrade", "--baseline", "previous", "--confidence", "95"), "not in the range"),
        (("gate", "all-passed", "--threshold", "0", "--allow-first"), "--allow-first needs"),
        (("gate", "all-passed", "--baseline", "lost", "--allow-first"), "--allow-first needs"),
        (("gate", "running", "--threshold", "0", "--wait"), "--wait needs --url"),
        (("gate", "running", "--threshold", "0", "--timeout", "1"), "--timeout needs --wait"),
        (("gate", "--last", "--threshold", "0"), "--last needs --url or --seed"),
        (("gate", "before-upgrade", "--baseline", "previous"), "no earlier completed run"),
        (("gate", "all-passed", "--baseline", "skill-trial"), "not clear which run is the baseline"),
    ],
)
def test_a_bad_call_exits_with_2_and_names_the_cause(cli, arguments, message):
    result = cli(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_ambiguous_name_lists_the_choices(cli, mock_platform, v1):
    ids = [v1.trigger(mock_platform.experiments["support-smoke"].id)[0] for _ in range(2)]
    result = cli("view", "support-smoke", "--url", mock_platform.url)
    assert result.exit_code == 2
    assert [line.split()[0] for line in result.stderr.splitlines()[1:]] == ids[::-1]


def test_the_upgrade_shows_a_regression_and_the_examples_behind_it(cli):
    (difference,) = json.loads(cli("compare", "before-upgrade", "after-upgrade", "--json").stdout)["differences"]
    assert [example["number"] for example in difference["regressed"]] == [4, 3, 6]
    output = collapse_spaces(cli("compare", "before-upgrade", "after-upgrade"))
    assert "config.platformVersion 2.3.0 2.4.0" in output
    assert "Of the 8 examples that both runs measured, 3 regressed and 0 improved.\n" in output
    assert "Score: Worse (-31.9pp, noise ±46.0pp, over 8 examples" in output
    assert "inside the noise band, but it is significant when each example is compared with itself." in output


def test_a_comparison_leaves_blocked_examples_out(cli, seed_file):
    blocked = build_scored_run("b", 1, 0)
    blocked["trials"][0] = {"example": 1, "blocked": {"tool": "t", "credential": "c"}}
    output = collapse_spaces(
        cli("compare", "g", "--seed", seed_file(build_documents(build_scored_run("a", 1, 0), blocked)))
    )
    for text in (
        "leave out 1 example with a blocked trial",
        "Closed QA 0% (0 of 1) 0% (0 of 1)",
        "No clear difference (0.0pp",
    ):
        assert text in output


def test_a_shared_report_masks_credentials_in_the_settings(cli, seed_file, tmp_path):
    runs = [
        build_scored_run(name, 1, config={"api_key": f"hunter-{name}", "db": {"password": "swordfish"}})
        for name in "ab"
    ]
    arguments = ("view", "g", "--shared", "--seed", seed_file(build_documents(*runs)))
    shown = cli(*arguments).stdout + cli(*arguments, "--json", "--html", tmp_path / "r.html").stdout
    shown += (tmp_path / "r.html").read_text()
    assert "config.api_key" in shown
    assert "hunter" not in shown
    assert "swordfish" not in shown


@pytest.mark.parametrize(
    "arguments", [("view", "all-passed"), ("compare", "skill-trial"), ("gate", "all-passed", "--threshold", 1)]
)
def test_every_report_names_its_source(cli, mock_platform, arguments):
    assert "Source: the bundled demo\n" in cli(*arguments).stdout
    assert f"Source: {mock_platform.url}\n" in cli(*arguments, "--url", mock_platform.url).stdout


def test_each_variant_is_compared_with_its_own_earlier_run(cli, mock_platform, seed_file):
    scores = {("old", "a"): 0.3, ("old", "b"): 0.9, ("new", "a"): 0.3, ("new", "b"): 0.6}
    seed = build_documents(
        *(build_scored_run(f"{g}-{m}", *[score] * 6, group=g, model=m) for (g, m), score in scores.items())
    )
    output = cli("compare", "old", "new", "--seed", seed_file(seed)).stdout
    assert re.findall(r"(.+ against .+)\n.*\nScore: ([\w ]+ \(\S+),", output) == [
        ("new-a against old-a", "No clear difference (0.0pp"),
        ("new-b against old-b", "Worse (-30.0pp"),
    ]
    mock_platform.add_seed(seed)
    link = re.search(r'href="[^"]*(/compare[^"]+)">Compare with', requests.get(f"{mock_platform.url}/runs/new").text)
    page = requests.get(mock_platform.url + html.unescape(link[1])).text
    assert re.findall(r"Score: ([\w ]+ \(\S+),", page) == ["No clear difference (0.0pp", "Worse (-30.0pp"]


@pytest.mark.parametrize("arguments", [["view", "--html", "report.html"], ["gate", "--threshold", "0.5"]], ids=" ".join)
def test_reading_a_server_does_not_import_the_database(served, tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", *MOCKPLATFORM[1:], *arguments, "all-passed", "--url", served]
    process = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True, timeout=60)
    imported = {line.split()[-1] for line in process.stderr.splitlines()}
    assert imported & {"urllib3", "sqlalchemy"} == {"urllib3"}
