"""axe-core on every page. All four looks take a while, so outside CI only a sample of the pages gets one."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.web import tour

SAMPLE = ("long-activity", "requests")


@pytest.fixture(scope="module")
def axe(program):
    process = subprocess.run(
        [program("node"), "-p", "require.resolve('axe-core/axe.min.js')"], capture_output=True, text=True
    )
    if process.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not on NODE_PATH")
    return Path(process.stdout.strip()).read_text(encoding="utf-8")


def find_violations(page, width):
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    faults = [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    if (needed := page.evaluate("document.documentElement.scrollWidth")) > width:
        faults.append(f"overflows to {needed} px")
    return faults


@pytest.mark.mock_platform(seed=tour.SEEDS)
def test_no_page_has_a_serious_accessibility_fault_or_overflows(page, mock_platform, axe):
    paths, violations = tour.build_page_paths(mock_platform), []
    names, looks = (paths, tour.APPEARANCES) if os.environ.get("CI") else (SAMPLE, [("dark", 375)])
    for name in names:
        tour.open_page(page, mock_platform.url + paths[name])
        page.evaluate(axe)
        for scheme, width in looks:
            tour.set_appearance(page, scheme, width)
            violations += [f"{name}, {scheme}, {width}: {fault}" for fault in find_violations(page, width)]
    assert violations == []
