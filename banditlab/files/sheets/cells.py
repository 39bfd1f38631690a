"""A column's cells as numbers or labels. What cannot be read is named by its row."""

import io
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from banditlab.core import numerals
from banditlab.core.kernel import FloatArray, IntArray
from banditlab.core.numerals import read_number
from banditlab.core.spec import LARGEST
from banditlab.experiment.errors import InputError
from banditlab.files.sheets.source import Layout

YES = "true yes y t success win wahr ja vrai oui verdadero sí si"
NO = "false no n f failure fail loss falsch nein faux non falso"
TRUTHS = dict.fromkeys(YES.split(), "1") | dict.fromkeys(NO.split(), "0")
MISSING = re.compile(r"|nan|n/a|-?inf|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)
TOTALS = ("total", "totals", "sum", "grand total", "summe")
AMBIGUOUS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


class Cells:
    """All the rows below a layout's header, without the blank ones."""

    def __init__(self, layout: Layout, numeric: Collection[int]) -> None:
        """The `numeric` columns are read quickly if they are plain. All others stay text."""
        self.layout = layout
        plain = numeric if layout.separator == "," else ()
        self._frame = frame = self._parse(
            {c: object for c in range(layout.width) if c not in plain}
        )
        blank = np.ones(len(frame), bool)
        for column in frame:
            blank[blank] = _blank(frame[column][blank])
        self._frame = frame[~blank] if blank.any() else frame
        self.rows: IntArray = np.flatnonzero(~blank) + layout.first_row
        for column in range(len(layout.headers) or layout.width, layout.width):
            self.refuse(
                column,
                ~_blank(self._frame[column]),
                "lies beyond the header's last column. Is a separator inside a value?",
            )

    def _parse(self, types: dict[int, Any]) -> Any:
        layout = self.layout
        try:
            return pd.read_csv(
                io.BytesIO(layout.text[layout.start :].encode(errors="replace")),
                sep=layout.separator,
                header=None,
                names=range(layout.width),
                dtype=types,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
                row = int(found[2]) + layout.first_row - 1
                raise InputError(
                    f"row {row:,}: has {found[3]} cells, and the rows above have {found[1]}."
                ) from None
            row = int((re.findall(r"row (\d+)", str(error)) or [0])[0]) + layout.first_row
            raise InputError(f"row {row:,}: a quotation mark is never closed.") from None

    def refuse(self, column: int, bad: NDArray[np.bool_], cause: str) -> None:
        """Raise for the first of the bad rows, if there are any."""
        if not bad.any():
            return
        first, others = int(bad.argmax()), int(bad.sum()) - 1
        cell = self._frame[column].iloc[first]
        what = (
            "the cell is empty."
            if pd.isna(cell) or not str(cell).strip()
            else f'"{str(cell).strip()[:40]}" {cause}'
        )
        more = (
            f" {others:,} more row{'s have' if others > 1 else ' has'} a problem there too."
            if others
            else ""
        )
        raise InputError(f"row {self.rows[first]:,}, {self.layout.title(column)}: {what}{more}")

    def variety(self, column: int) -> int:
        return int(self._frame[column].nunique())

    def distinct(self, column: int) -> tuple[IntArray, list[str]]:
        """Each row's index into the column's different texts."""
        codes, texts = pd.factorize(self._frame[column], use_na_sentinel=False)
        return codes, ["" if pd.isna(text) else " ".join(str(text).split()) for text in texts]

    def labels(self, column: int) -> tuple[IntArray, list[str], list[str]]:
        """As `distinct`, with spellings of one label merged, and those that differed in case."""
        codes, texts = self.distinct(column)
        self.refuse(
            column,
            np.array([bool(MISSING.fullmatch(text)) for text in texts])[codes],
            "is no name.",
        )
        self.refuse(
            column, (np.array([*map(len, texts)]) > 200)[codes], "is longer than 200 characters."
        )
        totals = np.isin([text.lower() for text in texts], TOTALS) & (np.bincount(codes) == 1)
        self.refuse(column, totals[codes], "looks like a row of totals. Delete that row.")
        texts = [*map(_one_spelling, texts)]
        spelling: dict[str, str] = {}
        for index in np.argsort(-np.bincount(codes), kind="stable"):
            spelling.setdefault(texts[index].casefold(), texts[index])
        place = {key: index for index, key in enumerate(spelling)}
        respelled = sorted({text for text in texts if text != spelling[text.casefold()]})
        return (
            np.array([place[text.casefold()] for text in texts])[codes],
            list(spelling.values()),
            respelled,
        )

    def numbers(self, column: int, decimal: str | None) -> FloatArray:
        series = self._frame[column]
        if series.dtype.kind in "fiub":
            values = series.to_numpy(np.float64)
        else:
            codes, texts = pd.factorize(series, use_na_sentinel=False)
            values, ambiguous = _as_numbers(
                ["" if t != t else str(t).strip() for t in texts.tolist()],
                decimal,
                self.layout.separator,
            )
            self.refuse(
                column,
                ambiguous[codes],
                "could hold decimals or thousands. Choose the decimal mark (--decimal).",
            )
            values = values[codes]
        self.refuse(column, ~np.isfinite(values), "is not a number.")
        self.refuse(column, np.abs(values) > LARGEST, f"is larger than {LARGEST:g}.")
        return np.asarray(values)

    def instants(self, column: int) -> FloatArray | None:
        """Numbers or ISO times that can put the rows in order, if that is what the column holds."""
        values = pd.to_numeric(self._frame[column], errors="coerce")
        if values.isna().any():
            values = pd.to_datetime(
                self._frame[column], format="ISO8601", errors="coerce", utc=True
            )
        return None if values.isna().any() else np.asarray(values.rank(method="dense"))


def _one_spelling(label: str) -> str:
    """Composed accents, and whole numbers in plain digits."""
    plain = unicodedata.normalize("NFKC", label)
    if re.fullmatch(r"-?\d{1,15}([.,]0{1,2}|(\.\d+)?[eE][-+]\d\d)", plain):
        return numerals.exact(float(plain.replace(",", ".")))
    return plain if plain.isdecimal() else unicodedata.normalize("NFC", label)


def _blank(series: Any) -> NDArray[np.bool_]:
    blank = np.array(series.isna())
    if series.dtype == object:
        codes, texts = pd.factorize(series)
        blank |= np.array([*(not str(text).strip() for text in texts), True])[codes]
    return blank


def _as_numbers(
    texts: list[str], decimal: str | None, separator: str
) -> tuple[FloatArray, NDArray[np.bool_]]:
    """NaN for what is no number, and which are ambiguous. Clear cells settle the decimal mark."""
    joined = "\n".join(text.replace("\n", " ") for text in texts).lower()
    if re.search(r"[^-0-9.,e\n]|-\n|-$", joined):
        joined = re.sub(r" ?[$€£] ?", "", unicodedata.normalize("NFKC", joined)).replace("−", "-")
        joined = re.sub(r"(?m)^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", joined)  # accountants' negatives
    clear = re.sub(rf"(?m)^{AMBIGUOUS}$", "", joined)
    marks = (
        [
            mark
            for mark in ".,"
            if re.search(rf"(?m)^[^\n{mark}]*\{mark}\d+(e[-+]?\d+)?\s?%?$", clear)
        ]
        if "," in joined or clear != joined
        else ["."]
    )
    decimal = decimal or (marks[0] if len(marks) == 1 else None)
    ambiguous = np.zeros(len(texts), bool)
    if decimal and clear != joined:
        joined = re.sub(
            rf"(?m)^{AMBIGUOUS}$",
            lambda m: m[0] + "0" if decimal in m[0] else m[0][:-4] + m[0][-3:],
            joined,
        )
    elif clear != joined:
        doubtful = AMBIGUOUS if separator == ";" or marks else AMBIGUOUS.replace("[.,]", ",")
        ambiguous = np.array([bool(re.fullmatch(doubtful, text)) for text in joined.split("\n")])
    try:
        return np.array(
            joined.replace(",", ".").replace("_", "?").split("\n"), np.float64
        ), ambiguous
    except ValueError:
        values = np.full(len(texts), np.nan)
    texts = joined.split("\n")
    for index in range(len(texts)):
        with suppress(ValueError):
            values[index] = read_number(TRUTHS.get(texts[index], texts[index].replace("/", "?")))
    return values, ambiguous
