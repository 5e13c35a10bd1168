"""`create_app` is an ordinary Flask app."""

import flask
import pytest

from mockplatform import create_app

DATASETS = "/api/v1/platform/evaluations/datasets"


@pytest.fixture
def app():
    return create_app("empty", tokens=["t"])


def test_hooks_run_for_every_request_and_their_headers_do_not_accumulate(app):
    seen = []
    app.before_request(lambda: seen.append(flask.request.path))

    @app.after_request
    def add_header(response):
        response.headers.add("X-Number", str(len(seen)))
        return response

    paths = [DATASETS, DATASETS, "/", "/", "/_mock/health", "/nothing", f"{DATASETS}/1"]
    responses = [app.test_client().get(path, headers={"Authorization": "Bearer t"}) for path in paths]
    responses.append(app.test_client().get(DATASETS))
    assert seen == [*paths, DATASETS]
    assert [response.status_code for response in responses] == [200, 200, 200, 200, 200, 404, 422, 401]
    assert [response.headers.getlist("X-Number") for response in responses] == [[number] for number in "12345678"]


def test_a_hooks_response_replaces_only_that_requests_response(app):
    app.before_request(lambda: flask.request.headers.get("X-Answer"))
    client, token = app.test_client(), {"Authorization": "Bearer t"}
    first = client.get("/", headers=token).text
    assert client.get("/", headers=token | {"X-Answer": "mine"}).text == "mine"
    assert client.get("/", headers=token).text == first
