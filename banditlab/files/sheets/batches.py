"""Puts a log's batches in order: by number, by date, or as they first appear."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from dateutil import parser

from banditlab.core.numerals import read_number

DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{2}|\d{4})\b")
NEW_YEAR = datetime(2000, 1, 1)


def natural(label: str) -> list[Any]:
    """Sorts "wave 2" before "wave 10"."""
    return [
        int(part) if place % 2 else part
        for place, part in enumerate(re.split(r"(\d{1,30})", label.casefold()))
    ]


def as_numbers(labels: Sequence[str]) -> list[float] | None:
    try:
        return [read_number(label.replace("/", "?")) for label in labels]
    except ValueError:
        return None


def _dates(labels: Sequence[str], day_first: bool) -> list[datetime] | None:
    dates = []
    for label in labels:
        numeric = DAY_AND_MONTH.match(label)
        try:
            dates.append(
                parser.parse(
                    label, default=NEW_YEAR, dayfirst=day_first and bool(numeric), ignoretz=True
                )
            )
        except (ValueError, OverflowError):
            return None
        if numeric and dates[-1].day != int(numeric[1 if day_first else 2]):
            return None  # the library swaps day and month, one date at a time, to make them fit
    return dates


def _ranks(keys: Sequence[Any]) -> list[int]:
    place = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return [place[key] for key in keys]


def batch_order(labels: Sequence[str], dates: str | None) -> tuple[list[int], list[str], str]:
    """Each label's rank, each rank's name, and a remark. Raises ValueError(label, cause)."""
    numbers, remark = as_numbers(labels), ""
    year = re.compile(r"\d{4}")
    with_years = all(year.search(label) or DAY_AND_MONTH.match(label) for label in labels)
    readings = (
        {}
        if numbers
        else {
            order: found
            for order in ([dates] if dates else ["mdy", "dmy"])
            if (found := _dates(labels, order == "dmy"))
        }
    )
    dated = [label for label in labels if DAY_AND_MONTH.match(label)]
    if numbers and len(set(numbers)) == len(labels):  # 2024.1 and 2024.10 are not one batch
        ranks, names = _ranks(numbers), list(labels)
    elif readings and with_years:
        if len({tuple(_ranks(found)) for found in readings.values()}) > 1:
            raise ValueError(
                dated[0], "could be day/month or month/day. Choose the order of dates (--dates)."
            )
        found = next(iter(readings.values()))
        ranks, sure = _ranks(found), len(set(map(tuple, readings.values()))) == 1
        names = [str(date).removesuffix(" 00:00:00") for date in found] if sure else list(labels)
    elif dated:
        odd = next(
            (label for label in labels if not (_dates([label], True) or _dates([label], False))),
            None,
        )
        raise ValueError(
            odd or dated[0],
            "is not a date." if odd else "is among dates that mix day/month and month/day.",
        )
    elif len({re.sub(r"\d+", "", label.casefold()) for label in labels}) == 1 and all(
        len(runs := re.findall(r"\d+", label)) < 2 or year.fullmatch(runs[0]) for label in labels
    ):
        ranks, names = _ranks([tuple(natural(label)) for label in labels]), list(labels)
    else:
        ranks, names, remark = (
            list(range(len(labels))),
            list(labels),
            "The batches are taken in the order in which they appear.",
        )
    by_rank = dict(zip(ranks[::-1], names[::-1], strict=True))
    return ranks, [by_rank[rank] for rank in sorted(by_rank)], remark
