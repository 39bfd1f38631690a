"""How a rule describes what it learns, for Why? to fill in with a step's numbers."""

from string import Formatter
from typing import NamedTuple


class Update(NamedTuple):
    """One line of working: symbol ← working = value.

    `value` names numbers that the rule keeps, as in "{q}". `working` gives each its time, as in
    "{old_q}" or "{new_q}". It can also name the rule's parameters, `reward`, `chance`, `n`, `k`,
    `loss`, which is 1 − reward, and `rate`, which is the step size or 1/N.
    """

    symbol: str
    value: str
    working: str = ""
    words: str = ""  # how it is found, where there is no working to show
    aside: str = ""  # a sentence on what else changes
    counts: tuple[str, ...] = ()  # kept numbers to show with no decimals while they are whole

    @property
    def name(self) -> str:
        return self.symbol if self.is_one_number else f"the {self.symbol}"

    @property
    def fields(self) -> list[str]:
        """All the kept numbers that it needs."""
        timed = [name[4:] for name in _names(self.working) if name.startswith(("old_", "new_"))]
        return [*_names(self.value), *timed]

    @property
    def is_one_number(self) -> bool:
        return len(_names(self.value)) == 1

    @property
    def is_brief(self) -> bool:
        """Whether a table has room for its old value too."""
        return self.is_one_number and len(_names(self.working)) <= 4


def _names(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name]
