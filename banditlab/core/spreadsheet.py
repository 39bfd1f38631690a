"""Keeps text from being run as a formula by a spreadsheet."""

import re

_SIGNED_NUMBER = re.compile(r"[+-][\d.,]+(e[+-]?\d+)?%?( ± [\d.,]+)?")


def as_name(text: str) -> str:
    """For a cell that is text whatever it looks like."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_text(cell: str) -> str:
    """For a cell that may hold a formatted number."""
    return cell if _SIGNED_NUMBER.fullmatch(cell) else as_name(cell)
