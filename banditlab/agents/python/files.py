"""A .py file as people save it: with a byte-order mark, a coding line or Windows line ends."""

import tokenize
from pathlib import Path

from banditlab.agents.python.outline import MAX_LENGTH


def read_source(path: str | Path) -> str:
    """Raises ValueError, in words that name the file."""
    name = Path(path).name
    try:
        with tokenize.open(path) as file:
            source = file.read(MAX_LENGTH + 1)
    except OSError as error:
        raise ValueError(f"{name} cannot be read: {error.strerror}.") from None
    except (SyntaxError, UnicodeError, LookupError):
        raise ValueError(f"{name} is not text in UTF-8. Save it as UTF-8.") from None
    if len(source) > MAX_LENGTH:
        raise ValueError(f"{name} is too long. An agent may have {MAX_LENGTH:,} characters.")
    return source
