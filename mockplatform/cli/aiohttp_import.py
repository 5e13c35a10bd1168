"""Imports aiohttp without the parts that the server does not use."""

import sys
from importlib import import_module

_REEXPORTING_MODULES = ("aiohttp", "aiohttp.web")


def import_aiohttp_lazily() -> None:
    """Import aiohttp with lazy re-exports, which skips its client, its TLS contexts, its router and its websockets.

    The import mode is process-wide while this runs, so only a command may call it.
    """
    import_module("asyncio")  # under the filter, its own lazy imports would load at once, multiprocessing included
    mode, import_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(lambda importer, *_: importer in _REEXPORTING_MODULES)
    sys.set_lazy_imports("all")
    try:
        import_module("aiohttp.web")
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(import_filter)
