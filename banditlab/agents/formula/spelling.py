"""Which parameters' names look like slips for something that the language knows."""

import re
from collections.abc import Collection
from typing import NamedTuple

from banditlab.agents.formula.language import MAX_LENGTH, Program
from banditlab.agents.formula.vocabulary import DERIVED, FUNCTIONS, STATISTICS

_NAMES = [*STATISTICS, *DERIVED, "arm", "k", "pi", "inf"]
# By a name in lower case and without underscores: what to type for it.
_KNOWN = (
    {name.lower(): name for name in _NAMES if not name.startswith("_")}
    | {name.replace("_", ""): f"{name}()" for name, given in FUNCTIONS if given == 0}
    | {
        "highest": "highest(Q)",
        "lowest": "lowest(Q)",
        "average": "mean",
        "variance": "var",
        "betaquantile": "beta_quantile(1 - 1/t, 1 + wins, 1 + losses)",
        "normalquantile": "normal_quantile(1 - 1/t)",
    }
)
_OTHER_WORDS = {
    "sum": "total",
    "avg": "mean",
    "loss": "losses",
    "std": "sd",
    "arms": "k",
    "π": "pi",
    **dict.fromkeys(["count", "counts", "pulls", "visits"], "N"),
    **dict.fromkeys(["reward", "rewards"], "last_reward()"),
    **dict.fromkeys(["last", "prev", "previous"], "last_arm()"),
    **dict.fromkeys(["age", "timesince", "stepssince", "sincelast"], "since()"),
}
_EARLIER = "(?:last|prev|previous|latest|recent)"
_ARM = "(?:arm|action|choice|pull|a)"
_REWARD = "(?:reward|payoff|rew|r)"
_OVER_ARMS = {
    "highest": "(?:best|max|highest|top)",
    "lowest": "(?:worst|min|lowest)",
    "average": "(?:avg|average|mean)",
    "sum": "(?:sum|total)",
}
# Patterns for two words, in either order, and what to type for them.
_PAIRS = [
    (_EARLIER, _ARM, "last_arm()"),
    (_EARLIER, _REWARD, "last_reward()"),
    *((words, x.lower(), f"{call}({x})") for call, words in _OVER_ARMS.items() for x in "QN"),
    *((_OVER_ARMS[call], "mean", f"{call}(mean)") for call in ("highest", "lowest")),
]


class Slip(NamedTuple):
    name: str
    meant: str
    corrected: str  # the whole formula


def first_slip(text: str, fair: Collection[str] = ()) -> Slip | None:
    """A formula with a mistake has none, since the mistake comes first."""
    try:
        places = Program(text).places if len(text) <= MAX_LENGTH else {}
    except ValueError:
        return None
    for name in sorted(places.keys() - set(fair), key=lambda name: min(places[name])):
        if meant := probably_meant(name):
            for start, end in sorted(places[name], reverse=True):
                text = text[:start] + meant + text[end:]
            return Slip(name, meant, text)
    return None


def probably_meant(name: str) -> str | None:
    """What to type in place of a parameter's name, or None if it is a fair name."""
    plain = name.lower().replace("_", "")
    if known := (_KNOWN | _OTHER_WORDS).get(plain):
        return known
    for first, second, meant in _PAIRS:
        if re.fullmatch(f"{first}{second}|{second}{first}", plain):
            return meant
    if re.fullmatch("[qn][atij]", plain):  # the textbook's subscripts, as in N_t
        return plain[0].upper()
    if not plain.isalpha():  # mean0 is a prior, and no slip
        return None
    return next((known for word, known in _KNOWN.items() if _is_slip(plain, word)), None)


def _is_slip(typed: str, word: str) -> bool:
    """Two letters swapped or, in a longer word, one after the first added, dropped or changed."""
    same = max(count for count in range(len(word)) if typed[:count] == word[:count])
    a, b = typed[same:], word[same:]
    if len(word) >= 3 and a == b[1::-1] + b[2:]:
        return True
    return len(word) >= 4 and same > 0 and (a[1:] in (b, b[1:]) or a == b[1:])
