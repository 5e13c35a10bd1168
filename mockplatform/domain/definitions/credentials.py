"""The credentials that simulated tools and blocked trials name."""

from sqlalchemy import select

from mockplatform.domain.errors import NotFoundError
from mockplatform.domain.storage.models import Credential
from mockplatform.domain.storage.store import Store
from mockplatform.errors import suggest_name

_SELECT_STATES = select(Credential.key, Credential.connected).order_by(Credential.key)


def get_connection_states(store: Store) -> dict[str, bool]:
    store.transaction.flush()
    return {row.key: row.connected for row in store.execute(_SELECT_STATES)}


def declare_credential(store: Store, key: str) -> Credential:
    """Return the credential with `key`, creating it as disconnected if it does not exist."""
    return store.session.get(Credential, key) or store.add(Credential(key=key, connected=False))


def set_connected(store: Store, key: str, *, connected: bool) -> None:
    if not (credential := store.session.get(Credential, key)):
        raise NotFoundError("Credential", f"{key}. {suggest_name(key, get_connection_states(store))}")
    credential.connected = connected
    if not connected:
        credential.authorized_by = credential.authorized_at = None
