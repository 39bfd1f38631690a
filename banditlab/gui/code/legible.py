"""Code in a form that hides nothing from its reader."""

import re
import unicodedata
from itertools import groupby

SIGN = re.compile(r"«U\+[0-9A-F]{4,6}»")
UNSEEN_CATEGORIES = {"Cc", "Cf", "Cn", "Co", "Cs", "Zl", "Zp", "Zs"}
# Letters and marks that draw nothing, some of which Python takes in a name.
BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U000e0100-\U000e01ef]"
)
LEFT_TO_RIGHT = "\u200e"


def revealed(source: str) -> str:
    """Lines end where Python ends them, and a character that cannot be seen becomes a `SIGN`."""
    return re.sub(r"[^ -~\n\t]", _seen, re.sub(r"\r\n?", "\n", source))


def _seen(found: re.Match[str]) -> str:
    unseen = unicodedata.category(found[0]) in UNSEEN_CATEGORIES or BLANK.match(found[0])
    return f"«U+{ord(found[0]):04X}»" if unseen else found[0]


def in_running_order(text: str) -> str:
    """A word of Hebrew or Arabic would otherwise carry the signs and numbers after it leftwards."""
    runs = groupby(text, lambda letter: unicodedata.bidirectional(letter) in ("R", "AL", "AN"))
    return "".join("".join(run) + LEFT_TO_RIGHT * leftwards for leftwards, run in runs)
