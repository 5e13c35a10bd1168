import pytest

from mockplatform.client.http import Client, ClientError
from mockplatform.client.platform import RemotePlatform
from tests.support import build_documents

pytestmark = pytest.mark.mock_platform(seed=build_documents({"name": "r"}, examples=65, runsPerExample=10))


@pytest.fixture
def read_pages(mock_platform):
    path = f"runs/{mock_platform.runs['r'].id}/results"
    with Client(mock_platform.url) as client:
        yield lambda: list(RemotePlatform(client, "v1").stream_pages(path))


def test_pages_come_in_order_and_every_is_requested_once(mock_platform, read_pages):
    mock_platform.fail("listRunResults", query={"pageNumber": 2}, delay_ms=100)
    pages = [(page["meta"]["pagination"]["pageNumber"], len(page["data"])) for page in read_pages()]
    assert pages == [(1, 100), (2, 100), (3, 100), (4, 100), (5, 100), (6, 100), (7, 50)]
    assert sorted(request.query["pageNumber"] for request in mock_platform.requests()) == list("1234567")


@pytest.mark.parametrize("total", [None, 1, "7"])
def test_next_page_decides_where_the_list_ends_regardless_of_total_pages(mock_platform, read_pages, total):
    first = {"data": [{}], "meta": {"pagination": {"nextPage": 2, "totalPages": total}}}
    mock_platform.fail("listRunResults", body=first)
    assert len(read_pages()) == 7


def test_a_page_that_fails_fails_the_list(mock_platform, read_pages):
    mock_platform.fail("listRunResults", query={"pageNumber": 3}, status=403)
    with pytest.raises(ClientError, match="pageNumber=3 returned 403"):
        read_pages()
