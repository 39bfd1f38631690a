"""Gives each run its own `rng`, `random` and `np.random`.

Runs take turns at every step. So the modules' functions are replaced by ones that draw from
the generators of the run whose turn it is, and a switch is one assignment.
"""

import random
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator, RandomState, SeedSequence

MAKERS: dict[type, Callable[[SeedSequence], Any]] = {
    Generator: lambda seed: Generator(PCG64(seed)),
    RandomState: lambda seed: RandomState(PCG64(seed)),
    random.Random: lambda seed: random.Random(int.from_bytes(seed.generate_state(4), "little")),
}


class Luck(dict[tuple[type, str], Any]):
    """A run's generators by kind and name, each made when first used."""

    def __init__(self, seed: int, run: int) -> None:
        self._seed, self._run = seed, run

    def __missing__(self, key: tuple[type, str]) -> Any:
        self.restart(key)
        return self[key]

    def restart(self, key: tuple[type, str], label: str = "") -> None:
        stream = self._run, zlib.crc32(f"{key[1]} {label}".encode())
        self[key] = MAKERS[key[0]](SeedSequence(self._seed, spawn_key=stream))


class Turn:
    __slots__ = ["luck"]
    luck: Luck


turn = Turn()


def _stand_in(kind: type, name: str) -> Any:
    """A generator that draws from the current run's own of that name."""
    key = kind, name

    def forwarded(method: str) -> Any:
        return staticmethod(lambda *args, **named: getattr(turn.luck[key], method)(*args, **named))

    def restart(_: object, a: object = None, version: int = 2, *, seed: object = None) -> None:
        # The same numbers in every run would make the runs' intervals far too narrow.
        if (given := seed if a is None else a) is not None:
            turn.luck.restart(key, repr(given))

    public = [m for m in dir(kind) if m[0] != "_" and callable(getattr(kind, m))]
    methods = {method: forwarded(method) for method in public} | {"seed": restart}
    return type(kind.__name__, (kind,), methods)(*[] if kind is random.Random else [PCG64(0)])


def _entropy(bits: int) -> int:
    drawn: int = turn.luck[random.Random, "entropy"].getrandbits(bits)
    return drawn


def install() -> None:
    """Also seeds the generators that would ask the system, such as `default_rng()`."""
    turn.luck = Luck(0, 0)
    shared: list[tuple[Any, Any, type]] = [
        (random, vars(random)["_inst"], random.Random),
        (np.random, np.random.mtrand._rand, RandomState),
    ]
    for module, original, kind in shared:
        stand_in = _stand_in(kind, module.__name__)
        for name, function in list(vars(module).items()):
            if getattr(function, "__self__", None) is original or name == "seed":
                setattr(module, name, getattr(stand_in, name))
    np.random.mtrand._rand = stand_in  # which SciPy draws from
    vars(np.random.bit_generator)["randbits"] = _entropy
    seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy(128) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign]


def unshare(agent: type) -> None:
    """A generator at the top of the file or in the class becomes one for each run too."""
    for owner in agent.__mro__:
        for name, member in list(vars(owner).items()):
            if type(member) in MAKERS:
                setattr(owner, name, _stand_in(type(member), f"class {name}"))
            for place, cell in enumerate(getattr(member, "__closure__", None) or ()):
                with suppress(ValueError):  # an empty cell
                    if (kind := type(cell.cell_contents)) in MAKERS:
                        label = f"global {member.__code__.co_freevars[place]}"
                        cell.cell_contents = _stand_in(kind, label)
            names = getattr(member, "__globals__", {})
            if names.get("__name__") == owner.__module__:
                shared = {key: type(v) for key, v in names.items() if type(v) in MAKERS}
                names.update({key: _stand_in(v, f"global {key}") for key, v in shared.items()})
