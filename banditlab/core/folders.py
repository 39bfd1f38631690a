"""Where BanditLab keeps its own files. `BANDITLAB_HOME` moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

_USUAL = platformdirs.PlatformDirs("banditlab", appauthor=False)


def cache() -> Path:
    """For files that can be made again."""
    home = os.environ.get("BANDITLAB_HOME")
    return Path(home, "cache") if home else _USUAL.user_cache_path


def state() -> Path:
    """For the window's settings."""
    home = os.environ.get("BANDITLAB_HOME")
    return Path(home, "state") if home else _USUAL.user_state_path
