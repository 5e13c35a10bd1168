import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mockplatform.app import create_private_gateway
from mockplatform.sandbox.messages import Request
from mockplatform.sandbox.sandboxes import DataQuota, SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.server import async_server
from mockplatform.testing import ControlError
from tests.support import FIRST_SEED, Api

pytestmark = pytest.mark.mock_platform(FIRST_SEED)


def list_dataset_names(api):
    return [dataset["name"] for dataset in api.get("datasets")]


def create_sandbox(api, **body):
    response = api.call("POST", "/_mock/sandboxes", json=body)
    assert response.status_code == 201, response.text
    return response.json()


def expire_sandbox(platform, name):
    sandbox = platform._connection.gateway.sandboxes.find_by_name(name)
    sandbox.used_at -= sandbox.idle_seconds + 1


def test_a_sandbox_is_a_private_copy_of_the_starting_state_by_url_or_by_token(mock_platform, v1):
    v1.send("POST", "datasets", {"name": "shared"})
    created, other = create_sandbox(v1), create_sandbox(v1)
    by_url, by_token = Api(created["url"]), Api(mock_platform.url, token=created["token"])
    response = by_url.call("POST", "datasets", json={"name": "private"})
    assert response.headers["Location"].startswith(f"/_sandbox/{created['name']}/api/v1/")
    assert list_dataset_names(by_url) == list_dataset_names(by_token) == ["private", "bike-shop"]
    assert list_dataset_names(v1) == ["shared", "bike-shop"]
    assert list_dataset_names(Api(other["url"])) == ["bike-shop"]


def test_sandboxes_that_share_a_cache_keep_their_own_settings(mock_platform, v1):
    assert len(v1.get("evaluators")) == 14
    with mock_platform.sandbox(page_size=2) as sandbox:
        assert len(Api(sandbox.url).get("evaluators")) == 2
    assert len(v1.get("evaluators")) == 14


@pytest.mark.parametrize(
    "seed",
    ["model-comparison", [{"kind": "dataset", "name": "analysis-tasks"}], "kind: dataset\nname: analysis-tasks\n"],
)
def test_a_sandbox_can_start_from_any_seed(v1, seed):
    assert list_dataset_names(Api(create_sandbox(v1, seed=seed)["url"])) == ["analysis-tasks"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"seed": FIRST_SEED}, "no path is read"),
        ({"seed": [{"kind": "dataset", "name": "d", "spec": {"examples_file": "examples.csv"}}]}, "inline"),
        ({"seed": []}, "no document"),
        ({"settings": {"pase": "manual"}}, "'pace'"),
        ({"name": "a/b"}, "letters"),
    ],
)
def test_a_bad_sandbox_is_rejected_with_the_cause(v1, body, cause):
    response = v1.call("POST", "/_mock/sandboxes", json=body)
    assert response.status_code == 422
    assert cause in response.json()["message"]


@pytest.mark.parametrize("expire", [False, True])
def test_a_deleted_or_expired_sandbox_never_resolves_to_the_shared_state(mock_platform, v1, expire):
    created = create_sandbox(v1, name="mine")
    assert v1.get_status("POST", "/_mock/sandboxes", json={"name": "mine"}) == 409
    if expire:
        expire_sandbox(mock_platform, "mine")
    else:
        assert v1.get_status("DELETE", "/_mock/sandboxes/mine") == 204
    assert Api(created["url"]).get_status("GET", "datasets", faulty=True) == 404
    by_token = Api(mock_platform.url, token=created["token"])
    assert [by_token.get_status("POST", path) for path in ("datasets", "/_mock/reset")] == [401, 401]
    assert Api(create_sandbox(v1, name="mine")["url"], token=created["token"]).get_status("GET", "datasets") == 401


def test_a_sandbox_cannot_reach_another(v1):
    one, other = create_sandbox(v1), create_sandbox(v1)
    assert Api(other["url"], token=one["token"]).get_status("GET", "datasets") == 401
    assert Api(one["url"]).get_status("DELETE", f"/_mock/sandboxes/{other['name']}") == 404


def test_at_the_limit_a_new_sandbox_is_rejected_until_one_expires(mock_platform, v1):
    for index in range(1000):
        mock_platform._call("POST", "sandboxes", {"name": f"sandbox-{index}"})
    with pytest.raises(ControlError, match="limit of 1,000 sandboxes"), mock_platform.sandbox():
        pass
    expire_sandbox(mock_platform, "sandbox-0")
    create_sandbox(v1)


@pytest.mark.mock_platform(now="2027-01-01")
def test_a_reset_covers_everything_and_leaves_other_sandboxes_alone(mock_platform, v1):
    def capture_state():
        return (
            mock_platform.dump(),
            mock_platform.faults(),
            mock_platform.requests(),
            mock_platform.now(),
            mock_platform.settings(),
        )

    def create_dataset(api):
        return api.call("POST", "datasets", json={"name": "new"}).content

    before, other = capture_state(), Api(create_sandbox(v1)["url"])
    first = create_dataset(v1)
    create_dataset(other)
    mock_platform.fail("getRun", status=500)
    mock_platform.advance_clock(5)
    mock_platform.configure(pace="manual", page_size=1)
    mock_platform.connect("payments-oauth")
    assert v1.get_status("GET", "/_mock/reset") == 405
    assert v1.get_status("POST", "/_mock/reset") == 204
    assert capture_state() == before
    assert create_dataset(v1) == first
    assert list_dataset_names(other) == ["new", "bike-shop"]


def test_posted_documents_are_added_whole_or_not_at_all(mock_platform, v1):
    def post_seed(*names):
        return v1.call("POST", "/_mock/seed", data="\n---\n".join(f"kind: dataset\nname: {name}" for name in names))

    assert post_seed("one", "Bike-Shop").status_code == 409
    assert list_dataset_names(v1) == ["bike-shop"]
    broken = post_seed("one", "two\nspce: {}")
    assert broken.status_code == 422
    assert "body:6" in broken.text
    assert list_dataset_names(v1) == ["bike-shop"]
    assert post_seed("one").status_code == 201
    assert list_dataset_names(v1) == ["one", "bike-shop"]
    mock_platform.reset()
    assert list_dataset_names(v1) == ["bike-shop"]


def test_put_documents_become_the_starting_state(mock_platform, v1):
    mock_platform.load({"kind": "dataset", "name": "only"})
    v1.send("POST", "datasets", {"name": "later"})
    mock_platform.reset()
    assert list_dataset_names(v1) == list_dataset_names(Api(create_sandbox(v1)["url"])) == ["only"]


def test_a_write_that_would_pass_the_size_limit_is_rejected_whole(v1, monkeypatch):
    monkeypatch.setattr("mockplatform.domain.storage.database.MAX_BYTES", 1 << 20)
    example = "examples/01990000-0000-7000-8000-0000000000e2"
    before = v1.get(example)
    assert v1.upload(f"{example}/inputArtifact", "big.bin", bytes(2 << 20)).status_code == 507
    assert v1.get(example) == before
    assert v1.get_status("GET", f"{example}/inputArtifact/order.csv") == 200


@pytest.fixture
def limited_server():
    """A client of a server whose quota is 3.5 times the size of its starting state, and that size."""
    start = load_starting_state(FIRST_SEED)
    sandboxes = SandboxRegistry(start, Settings(), DataQuota(3 * start.size + start.size // 2))
    with async_server.serve_in_thread(create_private_gateway(start, Settings()).with_sandboxes(sandboxes)) as url:
        yield Api(url), start.size


def test_over_the_quota_a_write_is_507_until_a_sandbox_releases_its_copy(limited_server):
    v1, size = limited_server
    created = [create_sandbox(v1) for _ in range(4)]
    one, two, three, four = (Api(item["url"]) for item in created)

    def create_dataset(api):
        return api.get_status("POST", "datasets", json={"name": "new"})

    assert four.get_status("POST", "datasets", json={}) == 422  # a rejected write keeps no copy
    assert [create_dataset(api) for api in (one, two, three)] == [201, 201, 507]
    assert "all sandboxes together" in v1.call("POST", "/_mock/sandboxes", json={"seed": "empty"}).text
    example = "examples/01990000-0000-7000-8000-0000000000e2/inputArtifact"
    assert one.upload(example, "big.bin", bytes(size)).status_code == 507
    assert one.get_status("GET", f"{example}/order.csv") == 200
    assert list_dataset_names(three) == ["bike-shop"]
    one.call("POST", "/_mock/reset")
    assert [create_dataset(api) for api in (three, four)] == [201, 507]
    v1.call("DELETE", f"/_mock/sandboxes/{created[1]['name']}")
    assert create_dataset(four) == 201


def test_a_queued_request_keeps_its_settings_and_corrupts_no_shared_cache():
    gateway = create_private_gateway(load_starting_state("empty"), Settings())

    def build_request(method, path, body=b""):
        return Request(method, path, "", {}, body)

    evaluators = "/api/v1/platform/evaluations/evaluators"
    gateway.handle(build_request("POST", "/_mock/sandboxes", b'{"name": "a"}'))
    queued = gateway.accept_request(build_request("GET", f"/_sandbox/a{evaluators}"))
    gateway.handle(build_request("PATCH", "/_sandbox/a/_mock/settings", b'{"pageSize": 1}'))
    outcomes = [queued.finish(), *(gateway.handle(build_request("GET", at + evaluators)) for at in ("", "/_sandbox/a"))]
    assert [json.loads(item.response.body)["meta"]["pagination"]["pageSize"] for item in outcomes] == [20, 20, 1]


def test_cached_responses_equal_uncached_ones_while_settings_change(hosted):
    with hosted.sandbox() as changing, ThreadPoolExecutor(4) as pool:
        queries = [f"evaluators?n={n}" for n in range(40)]
        reads = pool.map(lambda query: Api(changing.url).call("GET", query), queries)
        for size in (1, None) * 20:
            changing.configure(page_size=size)
        assert all(response.ok for response in reads)
        for size in (None, 1):
            with hosted.sandbox(page_size=size) as other:
                api = Api(other.url)
                uncached = api.call("GET", "evaluators?n=new").content
                assert {api.call("GET", query).content for query in queries} == {uncached}


def test_a_copy_that_memory_cannot_hold_is_507_and_changes_nothing(v1, monkeypatch):
    def raise_memory_error(state):
        raise MemoryError

    monkeypatch.setattr("mockplatform.sandbox.state.State.create_private_copy", raise_memory_error)
    response = v1.call("POST", "datasets", json={"name": "new"})
    assert response.status_code == 507
    assert "out of memory" in response.text
    assert list_dataset_names(v1) == ["bike-shop"]
