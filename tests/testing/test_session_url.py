"""`mock_platform_url`, with a client that is built once."""

import pytest
import requests

CLIENT = """
import pytest, requests

class Client:
    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.datasets_url = url + "/api/v1/platform/evaluations/datasets"
        self.initial_names = self.list_names()

    def list_names(self):
        return [item["name"] for item in self.session.get(self.datasets_url).json()["data"]]

    def create_dataset(self):
        return self.session.post(self.datasets_url, json={"name": "new"}).status_code

@pytest.fixture(scope="session")
def client(mock_platform_url):
    client = Client(mock_platform_url)
    yield client
    assert client.list_names() == ["default"]

@pytest.fixture(scope="class")
def class_client(mock_platform_url):
    return Client(mock_platform_url)
"""


@pytest.fixture(autouse=True)
def _project(pytester):
    pytester.makeconftest(CLIENT)
    pytester.makeini("[pytest]\nmock_platform_seed = default.yaml")
    pytester.makefile(".yaml", default="kind: dataset\nname: default", other="kind: dataset\nname: other")


@pytest.mark.parametrize("workers", ["0", pytest.param("2", marks=pytest.mark.slow)])
def test_the_url_is_constant_and_each_test_starts_from_its_own_seed_and_settings(pytester, server_options, workers):
    pytester.makepyfile("""
import pytest

@pytest.mark.parametrize("repetition", range(3))
class TestFresh:
    @pytest.mark.mock_platform("other.yaml", page_size=5)
    def test_marker(self, client, mock_platform, repetition):
        assert client.url == mock_platform.url
        assert mock_platform.requests() == []
        assert mock_platform.settings()["pageSize"] == 5
        assert client.list_names() == ["other"]
        assert client.create_dataset() == 201
        mock_platform.fail("listDatasets", status=503, times=None)
        mock_platform.configure(tokens=["secret"])

    def test_only_the_url(self, client, repetition):
        assert client.list_names() == ["default"]
        assert client.create_dataset() == 201

    @pytest.mark.mock_platform("other.yaml")
    def test_only_the_url_with_a_marker(self, client, repetition):
        assert client.list_names() == ["other"]

class TestLater:
    def test_a_wider_fixture_sees_the_default_seed(self, class_client):
        assert class_client.initial_names == ["default"]
""")
    pytester.runpytest("-n", workers, *server_options).assert_outcomes(passed=10)


def test_a_dynamically_requested_url_starts_fresh_and_an_ignored_marker_is_an_error(pytester, server_options):
    pytester.makepyfile("""
import pytest

@pytest.mark.mock_platform("other.yaml")
def test_after_the_platform(mock_platform, request):
    assert request.getfixturevalue("client").list_names() == ["other"]

@pytest.mark.parametrize("repetition", range(2))
def test_dynamic(request, repetition):
    assert request.getfixturevalue("client").create_dataset() == 201

@pytest.mark.mock_platform("other.yaml")
def test_ignored_marker(request):
    request.getfixturevalue("client")
""")
    result = pytester.runpytest(*server_options)
    result.assert_outcomes(passed=4, errors=1)
    result.stdout.fnmatch_lines(["*marker was not applied*"])


def test_the_url_survives_a_test_that_stops_the_server(pytester):
    pytester.makepyfile("""
def test_stop(client, mock_platform):
    mock_platform.httpserver.stop()

def test_next(client, mock_platform):
    assert client.url == mock_platform.url
    assert client.list_names() == ["default"]
""")
    pytester.runpytest().assert_outcomes(passed=2)


def test_the_sandbox_is_deleted_when_the_session_ends(pytester, served):
    pytester.makepyfile("def test_it(client): open('url.txt', 'x').write(client.datasets_url)")
    pytester.runpytest("--mock-platform-url", served).assert_outcomes(passed=1)
    assert requests.get((pytester.path / "url.txt").read_text()).status_code == 404
