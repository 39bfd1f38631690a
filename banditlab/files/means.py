"""A row or a column of means, as pasted from a spreadsheet or a text file."""

import re

from banditlab.core.numerals import read_number, split_row
from banditlab.core.problem import MAX_ARMS
from banditlab.experiment.errors import InputError


def _is_heading(line: str) -> bool:
    """Words, but not a spreadsheet's mark for a missing number, which would shift every arm."""
    number = r"""[\s\[("']*[+\-−]?[.,]?\d"""
    return not re.match(
        rf"{number}|\s*(#[A-Z/0]+[!?]?|nan?|n/a|null|-?inf)\s*($|[,;\t])", line, re.IGNORECASE
    )


def read_means(text: str) -> list[float]:
    """The numbers in order. Blank lines, and headings above the numbers, are passed over."""
    lines = [
        (n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip(" \t,;[]\ufeff")
    ]
    first = next(
        (i for i, (_, line) in enumerate(lines) if not _is_heading(line.lstrip("\ufeff"))), None
    )
    if first is None:
        raise InputError("There are no numbers here. Paste one row or one column of means.")
    rows = [(number, split_row(line.lstrip("\ufeff"))) for number, line in lines[first:]]
    if (count := sum(len(entries) for _, entries in rows)) > MAX_ARMS:
        raise InputError(f"There are {count:,} means, and the most is {MAX_ARMS:,}.")
    means = []
    for number, entries in rows:
        if len(rows) > 1 and len(entries) > 1:
            raise InputError(
                f"Line {number} has {len(entries)} entries. Paste one row or one column."
            )
        for column, entry in enumerate(entries, 1):
            try:
                means.append(read_number(entry.strip('"')))
            except ValueError as error:
                raise InputError(f"Line {number}, entry {column}: {error}") from None
    return means
