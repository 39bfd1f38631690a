"""A worker's script. It imports this folder under another name, since importing `banditlab`
would take ten times as long."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    sys.modules["banditlab_worker"] = package = ModuleType("banditlab_worker")
    package.__path__ = [str(Path(__file__).parent)]
    import_module("banditlab_worker.serve").main()
