"""Only a request that is certain to be fast may run on the event loop."""

import json

import pytest
from multidict import CIMultiDict

from mockplatform import app
from mockplatform.sandbox.messages import Request
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.testing.connection import Connection

API = "/api/v1/platform/evaluations"


@pytest.mark.parametrize(("example_count", "expected"), [(30, True), (1000, False)])
def test_a_poll_is_small_only_while_few_trials_remain(example_count, expected):
    gateway = app.create_private_gateway(load_starting_state("empty"), Settings())
    experiment = Connection.from_gateway(gateway, "").call_route("POST", "experiments", {"examples": example_count})
    trigger = Request("POST", f"{API}/experiments/{experiment['id']}/trigger", "", CIMultiDict())
    (run,) = json.loads(gateway.handle(trigger).response.body)["data"]
    assert gateway.accept_request(Request("GET", f"{API}/runs/{run['id']}", "", CIMultiDict())).is_small is expected
