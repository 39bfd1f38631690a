"""The user's own modules, which may have been edited since a warm worker imported them."""

import importlib
import sys
from collections.abc import Collection
from importlib.machinery import SourceFileLoader


def _is_lasting(module: object) -> bool:
    """Whether it is installed or compiled."""
    found = getattr(module, "__dict__", {})
    file = found.get("__file__") or ""
    loader = found.get("__loader__")
    return bool(file) and ("-packages" in file or not isinstance(loader, SourceFileLoader))


def forget_own(needed: Collection[str]) -> None:
    """A package stays whole if any of it must."""
    new = {name: module for name, module in sys.modules.copy().items() if name not in needed}
    lasting = *needed, *(name for name in new if _is_lasting(new[name]))
    kept = {name.partition(".")[0] for name in lasting} | sys.stdlib_module_names | {"banditlab"}
    for name in new:
        if name.partition(".")[0] not in kept:
            del sys.modules[name]
    importlib.invalidate_caches()
