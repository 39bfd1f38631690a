"""Colours Python, a line at a time, whether or not it parses."""

import keyword
import re

from PySide6.QtGui import QColor, QSyntaxHighlighter

from banditlab.gui import theme
from banditlab.gui.code.legible import SIGN

INKS = {  # on light, and on dark
    "keyword": ("#8A2BB5", "#D7A0F5"),
    "defined": ("#0B5CAD", "#7FBCFF"),
    "number": ("#A04A00", "#F5B26B"),
    "string": ("#1B6E35", "#8FD19E"),
    "comment": (theme.LIGHT.muted, theme.DARK.muted),
    "sign": (theme.LIGHT.error, theme.DARK.error),
}
QUOTES = ('"""', "'''", '"', "'")  # a line's state is the place of the one left open, or -1
TOKEN = re.compile(
    rf"""(?P<comment>\#.*)
    | (?P<string>{"|".join(QUOTES)})
    | (?P<keyword>\b(?:{"|".join(keyword.kwlist)})\b)
    | (?P<defined>(?:(?<=\bdef\ )|(?<=\bclass\ ))\w+)
    | (?P<number>(?<!\w)\.?\d[\w.]*(?:(?<=e)[-+]\d+)?)""",
    re.VERBOSE,
)
REST_OF_STRING = [re.compile(rf"(?:\\.|[^\\])*?{quote}") for quote in QUOTES]
TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")  # Qt counts in UTF-16


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        text = TWO_UNITS.sub("__", text)
        self.setCurrentBlockState(-1)
        left_open = self.previousBlockState()
        place = self._string(text, 0, 0, left_open) if left_open >= 0 else 0
        while token := TOKEN.search(text, place):
            if token.lastgroup == "string":
                place = self._string(text, *token.span(), QUOTES.index(token[0]))
            else:
                self._colour(*token.span(), str(token.lastgroup))
                place = token.end()
        for sign in SIGN.finditer(text):
            self._colour(*sign.span(), "sign")

    def _string(self, text: str, start: int, inside: int, quote: int) -> int:
        """Colour a string, and return where it ends."""
        rest = REST_OF_STRING[quote].match(text, inside)
        if not rest and (len(QUOTES[quote]) == 3 or text.endswith("\\")):
            self.setCurrentBlockState(quote)
        end = rest.end() if rest else len(text)
        self._colour(start, end, "string")
        return end

    def _colour(self, start: int, end: int, kind: str) -> None:
        self.setFormat(start, end - start, QColor(INKS[kind][theme.is_dark()]))
