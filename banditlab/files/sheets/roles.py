"""Which column is which, guessed from the headers."""

import re
from collections.abc import Mapping, Sequence

# The likeliest words first.
WORDS = {
    "arm": (
        "arm treatment action variant variation choice"
        " option item ad condition group version machine"
    ),
    "reward": (
        "reward outcome click clicked success conversion"
        " converted payoff response result win revenue score y"
    ),
    "batch": "batch wave period date day week month cohort block phase stage",
    "context": "context segment stratum",
    "propensity": "propensity pscore probability prob",
    "order": "t step round trial time timestamp index",
}
ROLES = tuple(WORDS)
Roles = dict[str, int]


def _tokens(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())


def guess_roles(headers: Sequence[str], given: Mapping[str, int] = {}) -> Roles:
    """A whole header beats one that only contains the word. "Ad 1" and "Ad 2" name no role."""
    found = []
    for column, header in enumerate(headers):
        tokens = [token for token in _tokens(header) if token not in ("id", "name", "no", "number")]
        for role, words in WORDS.items():
            for rank, word in enumerate(words.split()):
                whole = tokens in ([word], [word + "s"])
                part = (
                    word in tokens
                    and len(word) > 2
                    and role != "order"
                    and not any(map(str.isdigit, header))
                )
                if whole or part:
                    found.append((not whole, role != "propensity", rank, column, role))
    roles = dict(given)
    for *_, column, role in sorted(found):
        if role not in roles and column not in roles.values():
            roles[role] = column
    return {role: roles[role] for role in ROLES if role in roles}


def names_a_log(headers: Sequence[str]) -> bool:
    return guess_roles(headers).keys() >= {"arm", "reward"}
