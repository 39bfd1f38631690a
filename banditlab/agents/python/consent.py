"""Which code the user has allowed to run. It is kept in memory, and never in a document."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from banditlab.agents.python.carried import Carried

_lasting: set[str] = set()
_passing: dict[object, set[str]] = {}  # for each `allowing` that is under way


def digest(source: str) -> str:
    return sha256(source.encode(errors="surrogatepass")).hexdigest()


def allow(*digests: str) -> None:
    """For as long as the program runs."""
    _lasting.update(digests)


@contextmanager
def allowing(sources: Iterable[str]) -> Iterator[None]:
    """For as long as the block lasts."""
    key = object()
    _passing[key] = set(map(digest, sources))
    try:
        yield
    finally:
        del _passing[key]


def is_allowed(source: str) -> bool:
    if isinstance(source, Carried):
        return True
    wanted = digest(source)
    return any(wanted in allowed for allowed in (_lasting, *_passing.copy().values()))
