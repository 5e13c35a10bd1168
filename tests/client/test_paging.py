"""Lists that change between two pages."""

import pytest

from mockplatform import MockPlatform
from mockplatform.client.http import Client
from mockplatform.client.pagination import ListChangedError, read_all_pages
from mockplatform.client.platform import RemotePlatform
from tests.support import Api, build_documents


def build_page(row_ids, row_count, next_page):
    return {"data": [{"id": id} for id in row_ids], "meta": {"pagination": {"count": row_count, "nextPage": next_page}}}


def read_ids(*list_versions):
    """Read a list in pages of 2. Each request sees the next of `list_versions`, and the last one stays."""
    versions = iter(list_versions)

    def fetch_page(page_number):
        row_ids, end = next(versions, list_versions[-1]), page_number * 2
        return build_page(row_ids[end - 2 : end], len(row_ids), page_number + 1 if end < len(row_ids) else None)

    return "".join(row["id"] for page in read_all_pages("rows", fetch_page) for row in page["data"])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        pytest.param("abcde", "xabcde", "abcde", id="insertion at the start"),
        pytest.param("abcde", "abcdex", "abcdex", id="insertion at the end"),
        pytest.param("abcde", "bcde", "bcde", id="deletion of a read row"),
        pytest.param("abc", "bc", "bc", id="deletion that empties the last page"),
        pytest.param("abcde", "abce", "abce", id="deletion of an unread row"),
        pytest.param("abcde", "acbde", "acbde", id="reordering"),
    ],
)
def test_every_remaining_row_is_read_once(before, after, expected):
    assert read_ids(before, after) == expected


def test_a_list_that_keeps_shrinking_is_an_error():
    with pytest.raises(ListChangedError, match="The list rows changed between two pages"):
        read_ids(*["abcdefghijkl"[index:] for index in range(9)])


@pytest.fixture
def before_second_page(monkeypatch):
    """Registers an action to run once, before the first request for page 2 of a path with that suffix."""
    actions, send = {}, Client.send

    def send_after_action(client, method, path, **options):
        if (options.get("query") or {}).get("pageNumber") == 2 and (
            action := actions.pop(path.rpartition("/")[2], None)
        ):
            action()
        return send(client, method, path, **options)

    monkeypatch.setattr(Client, "send", send_after_action)
    return actions.__setitem__


@pytest.mark.slow
@pytest.mark.mock_platform(
    seed=build_documents(*({"name": f"r{index}", "trials": []} for index in range(101)), examples=1)
)
@pytest.mark.parametrize("change", ["add", "delete"])
def test_record_keeps_every_run_once(mock_platform, cli, tmp_path, before_second_page, change):
    run_ids = [run.id for run in mock_platform.runs.values()]
    actions = {
        "add": lambda: mock_platform.add_run(experiment="e"),
        "delete": lambda: Api(mock_platform.url).send("DELETE", f"runs/{run_ids.pop()}"),
    }
    before_second_page("runs", actions[change])
    result = cli("record", mock_platform.url, "--no-traces", "-o", tmp_path / "seed")
    assert result.exit_code == 0, result.output
    with MockPlatform(tmp_path / "seed") as recorded:
        assert [run.id for run in recorded.runs.values()] == run_ids


@pytest.mark.mock_platform(seed=build_documents({"name": "r"}, examples=101))
def test_streamed_results_are_an_error_if_one_is_deleted_between_pages(mock_platform, v1, before_second_page):
    examples_path = f"datasets/{mock_platform.datasets['d'].id}/examples"
    before_second_page("results", lambda: v1.send("DELETE", f"examples/{v1.get(examples_path)[0]['id']}"))
    with Client(mock_platform.url) as client, pytest.raises(ListChangedError):
        list(RemotePlatform(client, "v1").stream_pages(f"runs/{mock_platform.runs['r'].id}/results"))


@pytest.mark.mock_platform(seed=build_documents({"name": "r"}, examples=101))
def test_a_stale_prefetched_page_is_requested_again(mock_platform):
    mock_platform.fail("listRunResults", query={"pageNumber": 2}, body=build_page([], 100, None))
    with Client(mock_platform.url) as client:
        pages = RemotePlatform(client, "v1").stream_pages(f"runs/{mock_platform.runs['r'].id}/results")
        assert [len(page["data"]) for page in pages] == [100, 1]
