"""Whether a row stands for many pulls, and if so what its reward means."""

import numpy as np

from banditlab.core.kernel import FloatArray
from banditlab.files.sheets.casting import Cast
from banditlab.files.sheets.choices import Answer, Question, RewardIs
from banditlab.files.sheets.roles import (
    AMOUNTS,
    AVERAGES,
    EXPOSURES,
    FREQUENCIES,
    MONEY,
    RATES,
    SUCCESSES,
    match,
    says,
    tokens,
)

MEANINGS: dict[RewardIs, str] = {
    "total": "the pulls' total",
    "mean": "the pulls' average",
    "each": "what each pull paid",
    "successes": "how many succeeded",
}
OTHER_EVENTS = (
    "yes",
    "correct",
    "orders",
    "leads",
    "replies",
    "cured",
    "died",
    "deaths",
    "errors",
    "bounces",
    "infected",
    "infections",
    "churned",
    "unsubscribes",
    "admitted",
    "recovered",
)
CROWD = 100  # more visits or impressions than one person usually has

EXPORTED_STEPS = {"step", "n", "old_q", "new_q"}  # our own, whose n is the pulls so far


def _known(values: FloatArray) -> FloatArray:
    return values[~np.isnan(values)]


def _is_whole(values: FloatArray) -> bool:
    known = _known(values)
    return bool(len(known) and (known >= 0).all() and (known == np.floor(known)).all())


def counts_successes(header: str) -> bool:
    return says(header, [*SUCCESSES, *OTHER_EVENTS]) and not says(header, AMOUNTS)


def _one_row_each(cast: Cast, *more: int) -> bool:
    """Whether no two rows are of the same arm, time and kind, as in a table of totals."""
    cells = cast.cells
    others = [cast.roles.get(role) for role in ("batch", "context", "order")]
    shared = [c for c in [*others, *cast.unexplained()[1]] if c is not None and cast.repeats(c)]
    keys = np.zeros(len(cells), np.int64)
    for column in *(cast.dummies or [cast.roles["arm"]]), *shared, *more:
        codes, different = cells.codes(column)
        seen, keys = np.unique(keys * len(different) + codes, return_inverse=True)
    return len(seen) == len(cells)


def _could_count(cast: Cast, column: int, surely: bool) -> bool:
    """A bad cell in a column of counts is named later, and must not hide the column."""
    known = _known(cast.cells.glance(column))
    if known.max(initial=0) <= 1:
        return False
    mostly = (known == np.floor(known)).mean() > 0.6
    return _is_whole(known) or (surely and (bool(mostly) or _one_row_each(cast)))


def _is_numbered(cast: Cast) -> bool:
    """Whether each row has a step or a time of its own, as single pulls do."""
    order = cast.roles.get("order")
    if order is None or ("arm" in cast.roles and not cast.repeats(cast.roles["arm"])):
        return False
    return "subject" in cast.roles or not cast.repeats(order)


def guess_counts(cast: Cast, said: RewardIs | None) -> RewardIs | None:
    """Adds the roles of count, failures and sd where it finds them. None is a pull a row."""
    cells = cast.cells
    if "failures" in cast.roles:
        return "total"
    if "count" not in cast.roles and not said and EXPORTED_STEPS.issubset(cast.layout.headers):
        return None
    whole = [
        (each, column)
        for each, column in cast.candidates("count")
        if cells.is_numeric(column) and not cast.is_index(column)
        if _could_count(cast, column, surely=each.tier < 2)
    ]
    whole = [(each, c) for each, c in whole if _is_whole(cells.glance(c))] or whole
    if "count" not in cast.roles:
        if not whole:
            return _without_named_count(cast, said)
        if not said and _is_covariate(cast, whole[0][1]):
            title = cast.layout.title(whole[0][1])
            cells.remarks.append(
                f"Each row is one pull: {title} is not taken as a count (--count)."
            )
            return None
        cast.take_surest("count", whole)
        if cast.questions:
            return None
    for _, column in cast.candidates("sd") if said != "each" else []:
        if cells.is_numeric(column):
            cast.roles.setdefault("sd", column)
    if said != "each" and "sd" not in cast.settled and "sd" in cast.layout.headers:
        cast.roles.setdefault("sd", cast.layout.headers.index("sd"))  # even if it is empty
    doubtful = "count" not in cast.settled and _is_numbered(cast)
    meaning = said or (None if doubtful else _meaning(cast))
    if meaning is None:
        count, reward = (cast.layout.name(cast.roles[role]) for role in ("count", "reward"))
        answers = [Answer(words, "reward_is", key) for key, words in MEANINGS.items()]
        answers += [Answer("a row is one pull", "count", "")] * ("count" not in cast.settled)
        text = f'If a row stands for as many pulls as "{count}" says, what is "{reward}"?'
        cast.questions.append(Question(text, answers))
    return meaning


def _without_named_count(cast: Cast, said: RewardIs | None) -> RewardIs | None:
    cells = cast.cells
    rewards = cells.glance(cast.roles["reward"])
    header = cast.layout.header(cast.roles["reward"])
    tallied = counts_successes(header) and _is_whole(rewards)
    yes = says(header, ["yes"])  # beside anything else, "No." numbers the rows
    for _, column in cast.candidates("failures") if tallied and "count" not in cast.settled else []:
        if cast.is_index(column) or (tokens(cast.layout.header(column)) == ("no",) and not yes):
            continue
        failures = cells.glance(column)
        many = _is_whole(failures) and np.nanmax(rewards + failures, initial=0) > 1
        if many and ("subject" not in cast.roles or _one_row_each(cast)):
            if not _is_numbered(cast):
                cast.roles["failures"] = column
                return "total"
            title = cast.layout.title(column)
            cells.remarks.append(f"Each row is one pull: {title} counts no others (--failures).")
            return None
    if not match(header, "reward") and "arm" in cast.roles:  # such as seeds that came up
        tallied = _is_whole(rewards) and len(cells) > 1 and not cast.repeats(cast.roles["arm"])
    if said == "each" or not (said or (tallied and np.nanmax(rewards) > 1)):
        return None
    counts = [c for c in cast.unexplained()[0] if _is_whole(cells.glance(c))]
    larger = [column for column in counts if not (cells.glance(column) < rewards).any()]
    if said:
        cast.ask("count", counts, f"A reward that is a {said} needs one.")
    elif larger and "count" not in cast.settled and _one_row_each(cast):
        answers = [
            *cast.answers("count", larger),
            Answer("a row is one pull", "count", ""),
        ]
        text = "The rows look like totals. Which column counts the pulls in each?"
        cast.questions.append(Question(text, answers))
    return None


def _is_covariate(cast: Cast, column: int) -> bool:
    """Such as each person's number of visits."""
    header = cast.layout.header(column)
    reward = cast.layout.header(cast.roles["reward"])
    if not says(header, [*EXPOSURES, "trials", "attempts", "total", "size"]):
        return False
    if "subject" in cast.roles:
        row_numbers = tokens(cast.layout.header(cast.roles["subject"])) == ("id",)
        if not (row_numbers and _one_row_each(cast)):
            return True
    if _one_row_each(cast) or says(reward, [*RATES, *AVERAGES]):
        return False
    crowds = np.nanmedian(cast.cells.glance(column)) >= CROWD
    binary = np.isin(_known(cast.cells.glance(cast.roles["reward"])), (0, 1)).all()
    plural = counts_successes(reward) and reward.casefold().endswith("s")
    if plural or (binary and _one_row_each(cast, cast.roles["reward"])):
        return False
    return bool(binary or not crowds)


def _meaning(cast: Cast) -> RewardIs | None:
    """None where the headers and values leave doubt."""
    header, counted = (cast.layout.header(cast.roles[role]) for role in ("reward", "count"))
    rewards = _known(cast.cells.glance(cast.roles["reward"]))
    counts = _known(cast.cells.glance(cast.roles["count"]))
    chosen = "count" in cast.settled
    if says(header, ["each"]):
        return "each"
    if says(header, [*RATES, *AVERAGES]):
        return "mean"
    if says(header, ["total", "sum"]):
        return "total"
    if "sd" in cast.roles and not (counts_successes(header) and _is_whole(rewards)):
        return "mean"
    totals = _one_row_each(cast)
    by_outcome = not totals and _one_row_each(cast, cast.roles["reward"])
    plural = counts_successes(header) and header.casefold().endswith("s")
    exposures = says(counted, EXPOSURES) and not (len(counts) and np.median(counts) >= CROWD)
    sure = chosen or totals or not (exposures or "subject" in cast.roles)
    if np.isin(rewards, (0, 1)).all():
        if plural:
            return "total" if sure else None
        return "each" if (by_outcome and sure) or (chosen and not totals) else None
    if counts_successes(header):
        if _is_whole(rewards) or rewards.max() > 1:
            return (
                "total" if sure and (plural or not says(header, ["response", "result"])) else None
            )
        return "mean" if rewards.min() >= 0 and not plural else None
    if by_outcome and says(counted, FREQUENCIES) and 2 * len(set(rewards)) <= len(rewards):
        return "each"
    within = _is_whole(rewards) and rewards.max() <= counts.max()
    if within and tokens(header) == ("sales",):  # their number, or their worth
        return None
    crowd = not says(counted, FREQUENCIES)  # beside "n", revenue is as often an average
    return "total" if says(header, MONEY) and crowd and sure else None
