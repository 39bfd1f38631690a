"""A class of the running program as an agent. It travels pickled, with the globals that it uses."""

import inspect
import io
import linecache
import marshal
import numbers
import random
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from hashlib import sha256
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import numpy as np

from banditlab.agents.python.carried import Carried
from banditlab.agents.python.defaults import is_number
from banditlab.agents.python.outline import GIVEN, MAX_LENGTH, METHODS, outline
from banditlab.agents.python.transcript import NoSource, is_own, transcript

RESTATED = """

class {name}({name}):
    def __init__({keywords}):
        super().__init__({passed})
"""
ABSENT = """\
class {name}:
    def __init__({keywords}):
        raise RuntimeError("The code of {name} could not be saved. Run its own script again.")

    def choose(self, t): ...

    def learn(self, arm, reward): ...
"""


def settings_of(agent: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """For a `PythonAgent`. Raises ValueError."""
    if not isinstance(agent, type):
        raise ValueError(f"needs the class itself, not an instance of {type(agent).__name__}.")
    if missing := [form for name, form in METHODS.items() if not hasattr(agent, name)]:
        raise ValueError(f"{agent.__name__} needs {' and '.join(missing)}.")
    values = {key: _plain(value) for key, value in values.items()}
    keywords = inspect.signature(agent).parameters
    name = values.pop("name") if isinstance(values.get("name"), str) else None
    defaults: dict[str, Any] = {}
    for key, keyword in keywords.items():
        if key in GIVEN or keyword.kind in (keyword.VAR_POSITIONAL, keyword.VAR_KEYWORD):
            continue
        if usable := [*filter(is_number, [_plain(keyword.default), values.get(key)])]:
            defaults[key] = usable[0]
        elif keyword.default is keyword.empty:
            raise ValueError(f"{agent.__name__} needs a number for {key}.")
    pickled, files = _pickled(agent)
    text = _source(agent, [key for key in GIVEN if key in keywords], defaults)
    # Two classes can read alike and still differ, and results are known by their source.
    source = Carried(f"{text}\n# From python_agent: {sha256(pickled).hexdigest()[:32]}\n")
    source.pickled, source.files = pickled, files
    return {"source": source, "values": values, "name": name}


def _plain(value: object) -> Any:
    """NumPy's numbers as Python's."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return value
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _source(agent: type, given: list[str], defaults: dict[str, float]) -> str:
    """Text whose outline has these defaults, and which runs by itself if that can be had."""
    parts = {
        "name": agent.__name__ if agent.__name__.isidentifier() else "Agent",
        "keywords": ", ".join(["self", *given, *(f"{k}={v!r}" for k, v in defaults.items())]),
        "passed": ", ".join(f"{key}={key}" for key in (*given, *defaults)),
    }
    with suppress(NoSource, RecursionError):
        text = transcript(agent)
        for candidate in text, text + RESTATED.format(**parts):
            with suppress(ValueError):
                fits = len(candidate) < MAX_LENGTH - 100
                if fits and outline(candidate) == (agent.__name__, defaults):
                    return candidate
    return ABSENT.format(**parts)


def _pickled(agent: type) -> tuple[bytes, dict[str, str]]:
    """Also gives the text of the files that its functions are in."""
    files, buffer = {}, io.BytesIO()

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, CodeType):  # whose file's name cloudpickle would drop
                return marshal.loads, (marshal.dumps(thing),)
            if isinstance(thing, FunctionType) and is_own(thing.__module__):
                file = thing.__code__.co_filename
                files[file] = "".join(linecache.getlines(file, thing.__globals__))
            # After `from random import choice`, that must be the worker's, which knows the run.
            name = getattr(thing, "__name__", "") if inspect.isroutine(thing) else ""
            for module in (random, np.random) if name else ():
                if vars(module).get(name) is thing:
                    return getattr, (module, name)
            return super().reducer_override(thing)

    # The user's own modules may have changed since their import, or be absent from a cluster.
    own = {base.__module__ for base in agent.__mro__ if is_own(base.__module__)}
    with ExitStack() as undo:
        for name in (own & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        try:
            Pickler(buffer).dump(agent)
        except Exception as error:
            cause = f"{agent.__name__} uses something that cannot go to another process"
            raise ValueError(f"{cause}: {error}.") from None
    return buffer.getvalue(), files
