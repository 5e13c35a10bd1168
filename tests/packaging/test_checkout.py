"""A checkout with core.autocrlf=true, the default on Windows."""

from tests.packaging.checkout import create_autocrlf_checkout
from tests.support import ROOT


def test_autocrlf_changes_no_file(program, tmp_path):
    program("git")
    checkout = create_autocrlf_checkout(tmp_path)
    paths = [str(path.relative_to(checkout)) for path in checkout.rglob("*") if path.is_file()]
    assert "docker/entrypoint.sh" in paths
    assert [path for path in paths if (checkout / path).read_bytes() != (ROOT / path).read_bytes()] == []
