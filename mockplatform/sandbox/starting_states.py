"""Starting states. They are read-only, so any number of sandboxes can share one."""

from collections import deque
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from weakref import WeakValueDictionary

from mockplatform import bundled
from mockplatform.sandbox.state import State
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading.documents import Seed, Sources

_STATES_IN_USE: WeakValueDictionary[tuple[str, bytes], State] = WeakValueDictionary()
_RECENT_STATES: deque[State] = deque(maxlen=8)
_MAX_RECENT_STATE_BYTES = 8 << 20


def load_starting_state(seed: Sources) -> State:
    """Load a seed. A bundled one is loaded only once in a process."""
    if isinstance(seed, str) and seed in bundled.list_seed_names():
        return _load_bundled_state(seed)
    return State(loader.load_seed(seed)[0])


def load_uploaded_state(form: str, content: bytes, read: Callable[[], Seed]) -> State:
    """Return the state of the seed that `read` parses, cached by `form` and the hash of `content`.

    A state stays cached while any sandbox uses it. The most recent small ones also stay, for the next test.
    """
    key = form, sha256(content).digest()
    if not (state := _STATES_IN_USE.get(key)):
        seed = read()
        state = _STATES_IN_USE[key] = State(loader.build_database(seed), notice=seed.notice)
        if state.size < _MAX_RECENT_STATE_BYTES:
            _RECENT_STATES.append(state)
    return state


@cache
def _load_bundled_state(name: str) -> State:
    return State(loader.load_seed(name)[0])
