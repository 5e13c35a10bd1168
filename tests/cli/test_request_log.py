"""`--log` masks only what it prints."""

from mockplatform.cli.mock_options import _print_request
from mockplatform.sandbox import journal
from tests.support import Api


def test_the_log_does_not_mask_the_body_or_the_headers(mock_platform, monkeypatch, capsys):
    entries, masked_values = [], []
    record = journal.Journal.record
    monkeypatch.setattr(journal.Journal, "record", lambda *args, **kw: entries.append(record(*args, **kw)))
    Api(mock_platform.url).call("POST", "datasets", json={"name": "a", "description": "token=abc123"})
    monkeypatch.setattr(journal, "mask_secrets", lambda value: masked_values.append(value) or value)
    _print_request(entries[0])
    assert masked_values == ["/api/v1/platform/evaluations/datasets"]
    assert "POST /api/v1/platform/evaluations/datasets -> 201" in capsys.readouterr().err
