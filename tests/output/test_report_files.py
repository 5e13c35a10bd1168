from xml.etree import ElementTree

import pytest

from mockplatform.errors import UserError
from mockplatform.output.files import write_report_file
from mockplatform.output.junit import JUnitCase, JUnitOutcome, render_junit


def test_a_missing_directory_is_created_and_an_existing_file_is_replaced(tmp_path):
    path = tmp_path / "new" / "report.xml"
    write_report_file(path, "first")
    write_report_file(path, "second")
    assert path.read_text() == "second"


def test_an_unwritable_path_is_named_in_the_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=r"Cannot write .*report\.xml"):
        write_report_file(tmp_path / "file" / "report.xml")


@pytest.mark.parametrize("options", [(), ("--force",)])
def test_view_replaces_its_html_file_with_or_without_force(cli, tmp_path, options):
    (tmp_path / "report.html").write_text("previous report")
    assert cli("view", "all-passed", "--html", tmp_path / "report.html", *options).exit_code == 0
    assert "all-passed" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_junit_root_counts_the_outcomes_of_all_suites():
    cases = [JUnitCase(tag, "case", JUnitOutcome(tag, "message")) for tag in ("failure", "error", "skipped", "skipped")]
    root = ElementTree.fromstring(render_junit([*cases, JUnitCase("passed", "case")]))
    assert root.attrib == {"name": "mockplatform", "tests": "5", "failures": "1", "errors": "1", "skipped": "2"}
