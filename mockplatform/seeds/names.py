"""Allocates names that the stored documents do not have."""

from sqlalchemy import select, union_all

from mockplatform.domain.names import NameAllocator
from mockplatform.domain.storage.models import Dataset, Experiment, Run, RunGroup
from mockplatform.domain.storage.store import Store

_SELECT_NAMES = union_all(*(select(model.name) for model in (Dataset, Experiment, Run, RunGroup)))


def create_name_allocator(store: Store) -> NameAllocator:
    """Return an allocator of names that no dataset, experiment, run or group has."""
    store.transaction.flush()
    return NameAllocator(filter(None, store.execute(_SELECT_NAMES).scalars().all()))
