"""The gateway's response cache."""

import flask
import pytest

from mockplatform.app import create_private_gateway
from mockplatform.sandbox.messages import Request
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state

DATASETS = "/api/v1/platform/evaluations/datasets"


@pytest.mark.parametrize(
    ("path", "expected_count"), [(DATASETS, 1), ("/", 1), ("/_mock/catalog", 2), (f"{DATASETS}/1", 2)]
)
def test_only_a_successful_api_or_page_request_is_repeated_without_flask(path, expected_count):
    gateway, flask_calls = (
        create_private_gateway(load_starting_state([{"kind": "dataset", "name": "d"}]), Settings()),
        [],
    )
    with flask.request_started.connected_to(lambda app: flask_calls.append(app)):
        for _ in range(2):
            gateway.handle(Request("GET", path, "", {}))
    assert len(flask_calls) == expected_count
