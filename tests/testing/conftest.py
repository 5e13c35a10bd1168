import pytest


@pytest.fixture(params=["in process", "against a server"])
def server_options(request):
    """The pytest options that select each kind of server."""
    return ["--mock-platform-url", request.getfixturevalue("served")] if request.param == "against a server" else []
