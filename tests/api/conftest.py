import pytest


@pytest.fixture
def get_rejection(v2):
    """A function that sends a v2 request, and returns the status and the keys of `validationDetails`."""

    def send_request(method, path, body=None, **options):
        response = v2.call(method, path, json=body, **options)
        return response.status_code, sorted(response.json().get("validationDetails", ()))

    return send_request
