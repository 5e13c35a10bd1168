"""The server needs no temporary directory, which a read-only container lacks."""

import re
import tempfile

import pytest

from mockplatform import create_app
from tests.support import Api

LARGE_CONTENT = b"x" * 600_000
"""Above the 500 KiB at which Werkzeug writes a file part to disk."""


@pytest.fixture
def platform(mock_platform, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    return mock_platform


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_upload_of_the_maximum_size_is_stored(platform, version):
    api = Api(platform.url, version)
    examples = f"datasets/{api.send('POST', 'datasets', {'name': 'uploads'})['id']}/examples"
    artifact = f"examples/{api.send('POST', examples, {'prompt': 'Read it.'})['id']}/inputArtifact"
    assert api.upload(artifact, "large.txt", b"x" * 10_000_000, "text/plain").status_code == 200
    assert len(api.call("GET", f"{artifact}/large.txt").content) == 10_000_000


@pytest.mark.slow
def test_no_route_responds_to_a_large_file_part_with_500(platform):
    api, files = Api(platform.url), {"file": ("large.csv", LARGE_CONTENT)}
    routes = {
        (method, re.sub("<.*?>", "01990000-0000-7000-8000-000000000004", rule.rule))
        for rule in create_app("empty").url_map.iter_rules()
        for method in rule.methods & {"POST", "PUT", "PATCH"}
    }
    assert ("POST", "/sign-in") in routes
    assert [route for route in sorted(routes) if api.get_status(*route, files=files, faulty=True) == 500] == []
