"""The drill's test clients, and their seed."""

from pathlib import Path

import pytest

from mockplatform.drill.engine import DrillOptions
from mockplatform.testing.controls import Controls
from mockplatform.testing.drilling import drill_function

CLIENTS = Path(__file__).with_name("clients")
SEED = str(CLIENTS / "seed.yaml")
API = "/api/v1/platform/evaluations"


def run_drill(platform, client, **options):
    """Call `platform.drill`, or its implementation if `options` has an internal `config`."""
    if "config" not in options:
        return platform.drill(client, **options)
    return drill_function(platform._connection, client, Controls, DrillOptions(**options))


def get_failure_report(platform, client, **options):
    """The text of a drill that must have findings."""
    with pytest.raises(AssertionError, match=r"\d findings? in") as raised:
        run_drill(platform, client, **options)
    return str(raised.value)


def get_headlines(report):
    return [line.partition(". ")[2] for line in report.splitlines() if line[:1].isdigit() and line[1:3] == ". "]
