"""Numbers as people type and read them."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal

_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(\1\d{3})*")
_GROUPED_DECIMAL = re.compile(
    r"([+-]?[1-9]\d{0,2}([,.' \u00a0\u202f])\d{3}(?:\2\d{3})*)(?!\2)[.,](\d+)"
)


def _ungrouped(text: str) -> str:
    return re.sub(r"[^\d+-]", "", text)


def read_number(text: str) -> float:
    """A point or a comma marks the decimals, in any locale. Also takes 5% and 1/16."""
    text = text.strip().replace("−", "-")
    if text.endswith("%") and text.count("%") == 1:
        return float(Decimal(repr(read_number(text[:-1]))) / 100)
    if text.count("/") == 1:
        top, bottom = map(read_number, text.split("/"))
        if bottom == 0:
            raise ValueError(f'"{text}" divides by zero.')
        return top / bottom
    if grouped := _GROUPED_DECIMAL.fullmatch(text):
        return float(f"{_ungrouped(grouped[1])}.{grouped[3]}")
    if grouped := _GROUPED.fullmatch(text):
        if grouped[2] or grouped[1] not in ",.":
            return float(_ungrouped(text))
        if grouped[1] == ",":
            raise ValueError(
                f'"{text}" is ambiguous: type {text.replace(",", ".")} or {_ungrouped(text)}.'
            )
    plain = text.replace(",", ".")
    if not _DECIMAL.fullmatch(plain) or not math.isfinite(float(plain)):
        raise ValueError(f'"{text[:40]}" is not a number.' if text else "Type a number.")
    return float(plain)


def read_whole(text: str) -> int:
    """2000, 2,000, 2.000, 2 000 and 2e3 are all the same whole number."""
    text = text.strip()
    if _GROUPED.fullmatch(text) or re.fullmatch(r"\d{1,30}", text):
        return int(_ungrouped(text))
    number = read_number(text)
    if not number.is_integer():
        raise ValueError(f'"{text}" is not a whole number.')
    return int(number)


def split_row(text: str) -> list[str]:
    """The entries of a typed list. Commas separate them only where they cannot mark decimals."""
    text = text.strip().strip("[]()").strip(" ,;\t")
    if re.search(r"[;\t]", text):
        return [entry.strip() for entry in re.split(r"[;\t]", text)]
    entries = re.split(r",?\s+,?\s*", text) if text else []
    commas_separate = "." in text or any(entry.count(",") > 1 for entry in entries)
    return re.split(r"\s*,\s*|\s+", text) if commas_separate else entries


def exact(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return f"{number:,}" if isinstance(number, int) else repr(number).removesuffix(".0")


def fixed(number: float, decimals: int) -> str:
    """Rounded as at school, where 0.625 is 0.63, and never "-0.00"."""
    if not math.isfinite(number) or abs(number) >= 1e15:
        return f"{number:.4g}".replace("inf", "∞")
    rounded = Decimal(repr(float(number))).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{rounded or abs(rounded):,f}"


def brief(number: float, digits: int = 3) -> str:
    """To a few significant digits, but with all of the whole part."""
    if not math.isfinite(number) or 0 < abs(number) < 1e-6:
        return f"{number:.{digits}g}".replace("inf", "∞")
    text = fixed(number, max(0, digits - 1 - math.floor(math.log10(abs(number) or 1))))
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def with_margin(mean: float, margin: float | None, unit: str = "") -> str:
    """ "233.3 ± 1.8": as many decimals as the margin supports."""
    if not margin or not 1e-9 < margin < math.inf:
        return brief(mean, 4) + unit
    decimals = max(0, 1 - math.floor(math.log10(margin)))
    return f"{fixed(mean, decimals)}{unit} ± {fixed(margin, decimals)}"
