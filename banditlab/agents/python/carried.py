"""Source that carries the very class it was written from."""

from collections.abc import Mapping


class Carried(str):
    """It needs no consent, since it came from the running program. Saved, it is plain text."""

    pickled: bytes  # which is what runs
    files: Mapping[str, str]  # the text of those that its code is in, for messages
