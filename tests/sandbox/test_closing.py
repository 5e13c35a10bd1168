"""A private database is closed explicitly. The tests keep a reference to it, so no finalizer can close it."""

import sqlite3
import weakref
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from mockplatform import MockPlatform
from mockplatform.domain.errors import InvalidInputError, NotFoundError
from mockplatform.domain.storage.models import Experiment
from mockplatform.sandbox.sandboxes import SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import scripting
from tests.support import build_documents


def is_closed(state):
    try:
        return not state.database.size
    except sqlite3.ProgrammingError:
        return True


def add_experiment(sandbox):
    with sandbox.open_transaction(sandbox.settings, write=True) as (store, _):
        scripting.add_experiment(store, {})


def expire_sandbox(sandboxes, sandbox):
    sandbox.used_at -= sandbox.idle_seconds + 1
    sandboxes.delete_expired()


@pytest.fixture
def sandboxes():
    return SandboxRegistry(load_starting_state(build_documents()), Settings())


@pytest.fixture
def sandbox(sandboxes):
    return sandboxes.create(sandboxes.root, sandboxes.root.start, Settings(), "name", 60)


@pytest.fixture
def private_copies(monkeypatch):
    copies, create_copy = [], State.create_private_copy

    def record_copy(state):
        copies.append(create_copy(state))
        return copies[-1]

    monkeypatch.setattr(State, "create_private_copy", record_copy)
    return copies


DISCARD_ACTIONS = {
    "delete": lambda sandboxes, sandbox: sandboxes.delete(sandbox.name, sandboxes.root),
    "expire": expire_sandbox,
    "reset": lambda _, sandbox: sandbox.reset(),
    "replace the seed": lambda _, sandbox: sandbox.replace_data(load_starting_state("empty")),
}


@pytest.fixture(params=DISCARD_ACTIONS)
def discard_data(request, sandboxes, sandbox):
    return lambda: DISCARD_ACTIONS[request.param](sandboxes, sandbox)


def test_discarded_private_data_is_closed(sandbox, discard_data):
    add_experiment(sandbox)
    state = sandbox.state
    assert not is_closed(state)
    discard_data()
    assert is_closed(state)


def test_a_shared_starting_state_stays_open(sandbox, discard_data):
    state = sandbox.state
    discard_data()
    assert not is_closed(state)


def test_closing_waits_for_an_open_transaction(sandbox, discard_data, private_copies):
    with ThreadPoolExecutor(1) as pool:
        with sandbox.open_transaction(sandbox.settings, write=True) as (store, _):
            scripting.add_experiment(store, {})
            discarding = pool.submit(discard_data)
            wait([discarding], timeout=0.05)
            assert len(store.list_resources(Experiment)) == 2
        discarding.result()
    assert list(map(is_closed, private_copies)) == [True]


def test_the_copy_of_a_rejected_write_is_closed(sandbox, private_copies):
    with pytest.raises(InvalidInputError), sandbox.open_transaction(sandbox.settings, write=True):
        raise InvalidInputError("rejected")
    assert list(map(is_closed, private_copies)) == [True]


def test_the_copy_of_a_write_that_changes_nothing_is_closed(sandbox, private_copies):
    with sandbox.open_transaction(sandbox.settings, write=True):
        pass
    assert list(map(is_closed, private_copies)) == [True]


@pytest.mark.parametrize("write", [True, False])
def test_a_late_request_to_a_deleted_sandbox_is_not_found(sandboxes, sandbox, write):
    add_experiment(sandbox)
    sandboxes.delete(sandbox.name, sandboxes.root)
    with pytest.raises(NotFoundError), sandbox.open_transaction(sandbox.settings, write=write):
        pass


def test_a_deleted_sandbox_releases_a_starting_state_that_only_it_used(sandboxes, sandbox):
    sandbox.replace_data(load_starting_state(build_documents()))
    state_reference = weakref.ref(sandbox.start)
    sandboxes.delete(sandbox.name, sandboxes.root)
    assert state_reference() is None


def test_stopping_a_mock_platform_closes_all_its_sandboxes(private_copies):
    with MockPlatform(build_documents()) as platform, platform.sandbox() as sandbox:
        platform.add_run()
        sandbox.add_run()
    assert list(map(is_closed, private_copies)) == [True, True]
