"""A table's text, from a file or the clipboard, and where its header and rows are."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

from banditlab.experiment.errors import InputError
from banditlab.files.documents import AnyPath, reading
from banditlab.files.sheets.roles import names_a_log

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
MAX_BYTES = 300 * 10**6
PREVIEW_ROWS, PREVIEW_CHARACTERS = 200, 2 * 10**6
NO_SEPARATOR = "\x1f"
_NUMBER = re.compile(r"[-+−]?[$€£]?[\d.,]*\d[\d.,]*(e[-+]?\d+)?%?|true|false|yes|no", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip("() ")))


@dataclass(frozen=True, eq=False)
class Source:
    text: str
    sheets: tuple[str, ...] = ()  # of a workbook, those that are not empty
    sheet: str = ""


def open_source(path: AnyPath, sheet: str | None = None) -> Source:
    with reading(path) as content:
        if len(content) > MAX_BYTES:
            raise InputError(f"is larger than {MAX_BYTES // 10**6} MB, the most for a table.")
        if Path(path).suffix.lower() in WORKBOOKS:
            return _workbook(content, sheet)
        import chardet

        found = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
        try:
            return Source(content.decode(found["encoding"] or "binary"))
        except (LookupError, UnicodeError):
            raise InputError(
                "is not readable text. Save it as CSV in UTF-8, or as .xlsx."
            ) from None


def _workbook(content: bytes, sheet: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
        filled = tuple(name for name, each in sheets.items() if each.end)
        if (sheet := sheet or next(iter(filled), "")) not in filled:
            raise InputError(
                f'has no sheet "{sheet}" with anything in it.'
                f" It has: {', '.join(filled) or 'none'}."
            )
        rows = sheets[sheet].to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"is not a workbook that can be read: {error}") from None
    text = io.StringIO()
    csv.writer(text).writerows(
        [repr(c).removesuffix(".0") if isinstance(c, float) else c for c in row] for row in rows
    )
    return Source(text.getvalue(), filled, sheet)


class Layout:
    """The separator and header, found from the first rows. Rows count as in a spreadsheet."""

    def __init__(self, source: Source, separator: str | None = None) -> None:
        self.text = (
            source.text.lstrip("\ufeff").rstrip().removesuffix("```")
        )  # as pasted from a chat
        if "\0" in self.text:
            raise InputError(
                f"line {self.text.count(chr(10), 0, self.text.index(chr(0))) + 1}:"
                " holds a NUL character."
            )
        lines = io.StringIO(self.text[:PREVIEW_CHARACTERS], newline="").readlines()
        self.separator = separator or ("," if source.sheets else _sniff(lines))
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            every = [(row, reader.line_num) for row in islice(reader, 50 * PREVIEW_ROWS)]
        except csv.Error as error:
            raise InputError(
                f"line {reader.line_num}: {error}. Is a quotation mark left open?"
            ) from None
        filled = [(n, row) for n, (row, _) in enumerate(every, 1) if any(map(str.strip, row))][
            :PREVIEW_ROWS
        ]
        if not filled:
            raise InputError("The table is empty.")
        header, first = _find_start([row for _, row in filled])
        if first >= len(filled):
            raise InputError("There are no rows below the header.")
        self.first_row, self.rows = filled[first][0], [row for _, row in filled[first:]]
        self.start = (
            sum(map(len, lines[: every[self.first_row - 2][1]])) if self.first_row > 1 else 0
        )
        self.skipped = [n for n, _ in filled[: first - (header is not None)]]
        self.headers = (
            [" ".join(cell.split()) for cell in filled[header][1]] if header is not None else []
        )
        self.width = max(map(len, [self.headers, *self.rows]))

    def name(self, column: int) -> str:
        return "".join(self.headers[column : column + 1]) or str(column + 1)

    def title(self, column: int) -> str:
        """For messages."""
        return (
            f'column "{self.name(column)}"'
            if any(self.headers[column : column + 1])
            else f"column {column + 1}"
        )

    def cells(self, column: int) -> list[str]:
        """The first rows' cells that are not empty."""
        return [
            row[column].strip()
            for row in self.rows
            if row[column : column + 1] and row[column].strip()
        ]

    def used_columns(self) -> list[int]:
        return [
            column
            for column in range(self.width)
            if self.cells(column) or any(self.headers[column : column + 1])
        ]


def _sniff(lines: list[str]) -> str:
    """From a log's header or else from the rows, since a title above them follows no rule."""
    filled = [
        line.strip(" \r\n") for line in lines[: 50 * PREVIEW_ROWS] if line.strip("\t;|, \r\n")
    ]
    for line, separator in product(filled[:50], "\t;|,"):
        if names_a_log(line.split(separator)) and separator in filled[-1]:
            return separator
    body = filled[min(len(filled) // 2, 30) :][:40]
    if all(re.fullmatch(r"[-+]?\d+(,\d+)?", line) for line in body):
        # A lone comma between digits may be a decimal mark. A header with commas says it is not.
        headings = [line for line in filled[:30] if not is_number(line.split(",")[0])]
        if (
            "," not in headings[-1]
            if headings
            else all(line.startswith(("0", "-0")) or "," not in line for line in filled[:30])
        ):
            return NO_SEPARATOR
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(body)).replace("'", "")
    present = [separator for separator in SEPARATORS if separator in unquoted]
    with suppress(csv.Error):
        return sniffer.sniff(unquoted, "".join(present) or ",").delimiter
    return next(iter(present), ",")  # rows of uneven length


def _find_start(rows: list[list[str]]) -> tuple[int | None, int]:
    """Which row is the header, if any, and which is the first of the data."""
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    for index, cells in enumerate(filled[:50]):
        if names_a_log(cells) and not any(map(is_number, cells)):
            return index, index + 1
    usual = Counter(map(len, filled[::-1])).most_common(1)[0][0]
    full = [len(cells) >= min(usual, max(2, usual - 1)) for cells in filled]
    first = next((i for i, cells in enumerate(filled) if full[i] and any(map(is_number, cells))), 1)
    counting = [[str(n) for n in range(start, start + usual)] for start in (0, 1)]
    if usual > 2 and len(rows) > first + 1 and filled[first] in counting:
        return first, first + 1
    return (first - 1 if first and full[first - 1] else None), first
