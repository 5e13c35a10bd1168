import pytest

from tests.support import FIRST_SEED

pytestmark = pytest.mark.mock_platform(FIRST_SEED)


def upload_file(api, quoted_name):
    body = f'--b\r\nContent-Disposition: form-data; name="file"; filename="{quoted_name}"\r\n\r\ntext\r\n--b--\r\n'
    path = "examples/01990000-0000-7000-8000-0000000000e2/inputArtifact"
    return api.call(api.action, path, data=body, headers={"Content-Type": "multipart/form-data; boundary=b"})


@pytest.mark.parametrize("name", [r"notes\a.txt", r"notes\\a.txt", r"C:\Users\me\a.txt"])
def test_a_name_with_a_backslash_is_rejected_and_never_shortened(api, name):
    assert upload_file(api, name).status_code == 422


def test_a_backslash_before_a_quote_is_an_escape(api):
    assert upload_file(api, r"the \"best\".txt").json()["data"]["filename"] == 'the "best".txt'
