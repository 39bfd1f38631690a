"""A decision and its update in words, from the numbers that the engine used."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from banditlab.agents.base import Agent
from banditlab.core.kernel import FloatArray
from banditlab.core.numerals import brief, fixed
from banditlab.experiment.feedback import Feedback

if TYPE_CHECKING:
    from banditlab.engine.replay import Decision

LOG_HEADINGS = ["t", "arm", "reward", "n", "old Q", "update", "new Q", "regret"]


def number(value: float, decimals: int = 2) -> str:
    """With fixed decimals, unless that would hide it."""
    text = brief(value, 2) if 0 < abs(value) < 10**-decimals / 2 else fixed(value, decimals)
    return text.replace("-", "−")


def reward_text(reward: float) -> str:
    return number(reward, 0 if float(reward).is_integer() else 2)


def called(name: str, first: bool = False) -> str:
    """An arm's name in a sentence, where a bare number would read as a value."""
    return f"{'Arm' if first else 'arm'} {name}" if name[:1].isdigit() else name


def why(decision: "Decision", names: list[str], formula: str) -> str:
    """Why this arm."""
    arm, scores, name = decision.arm, decision.scores, called(names[decision.arm])
    if decision.by_chance:
        chance = f"{brief(100 * scores[arm])}%"
        if scores[arm] == 1:
            return f"Its rule ({formula}) leaves one choice: {name}."
        return f"A draw of {decision.coin:.3f} fell on {name}, whose chance was {chance}."
    coin = ""
    if not math.isnan(decision.epsilon):
        coin = f"The coin showed {decision.coin:.3f}, "
        if decision.coin < decision.epsilon:
            return (
                f"{coin}below ε = {brief(decision.epsilon)}, so it drew any arm at random: {name}."
            )
        coin += f"not below ε = {brief(decision.epsilon)}, so it was greedy. "
    rivals = int((scores == scores[arm]).sum()) - 1
    if scores[arm] == math.inf:
        return f"{coin}It has no reward from {name} to go on, and such arms come first."
    label = decision.rule.score if decision.rule.score[0] == "Q" else decision.rule.score.lower()
    tie = f", in a tie with {rivals:,} other{'s' * (rivals > 1)}" if rivals else ""
    return (
        f"{coin}{called(names[arm], True)} had the highest {label}, {number(scores[arm], 3)}{tie}."
    )


def verdict(q: FloatArray, arm: int, names: list[str]) -> str:
    if q[arm] == q.max():
        return f"That exploits: no arm had a higher Q than {called(names[arm])}."
    best = int(q.argmax())
    return (
        f"That explores: {called(names[best])} had a higher Q,"
        f" {number(q[best])} against {number(q[arm])}."
    )


def estimates(entry: Any) -> tuple[str, str]:
    """The old and the new Q, with enough decimals to tell them apart."""
    for decimals in range(2, 6):
        old, new = number(entry["old_q"], decimals), number(entry["new_q"], decimals)
        if old != new or entry["old_q"] == entry["new_q"]:
            break
    return old, new


def update(entry: Any, step: int, agent: Agent, feedback: Feedback) -> str:
    """The right-hand side of a step's update, with its numbers filled in."""
    old, known = estimates(entry)[0], feedback.known_after(step)
    if known > step:
        return f"waits until after step {known:,}"
    if feedback.batch > 1:
        return "learnt with its batch"
    if not agent.averages:
        return "by the agent's own rule"
    step_size = agent.estimation().step_size
    rate = brief(step_size, 4) if step_size else f"1/{entry['n']}"
    taken = f"({old})" if old[0] == "−" else old
    return f"{old} + {rate} × ({reward_text(entry['reward'])} − {taken})"


def update_sentence(entry: Any, step: int, agent: Agent, feedback: Feedback) -> str:
    text, (old, new) = update(entry, step, agent, feedback), estimates(entry)
    if feedback.known_after(step) > step:
        return f"The update {text}."
    if text[0].isalpha():
        return f"Q went from {old} to {new}, {text}."
    return f"Q ← {text} = {new}"


def log_row(entry: Any, step: int, arm: str, agent: Agent, feedback: Feedback) -> list[str]:
    """A line under `LOG_HEADINGS`."""
    (old, new), regret = estimates(entry), number(entry["regret"])
    how = update(entry, step, agent, feedback)
    return [
        f"{step:,}",
        arm,
        reward_text(entry["reward"]),
        f"{entry['n']:,}",
        old,
        how,
        new,
        regret,
    ]


def knowledge(
    decision: "Decision", names: list[str], truth: bool = True
) -> tuple[list[str], Callable[[int], list[str]]]:
    """The headings of a table of what the agent knew, and its row for an arm."""
    columns = {"N": decision.n, "waiting": decision.waiting, "Q": decision.q, **decision.rows}
    if not decision.waiting.any():
        del columns["waiting"]
    if decision.rule.score == "Q + bonus" and not decision.by_chance:
        columns["bonus"] = decision.scores - decision.q
    columns["Chance" if decision.by_chance else decision.rule.score] = decision.scores
    if truth:
        columns["true mean"] = decision.truth
    whole = {
        key: key in ("N", "waiting", "a", "b") and not (values % 1).any()
        for key, values in columns.items()
    }

    def row(arm: int) -> list[str]:
        cells = [number(values[arm], 0 if whole[key] else 3) for key, values in columns.items()]
        return [f"{names[arm]}  ◀" if arm == decision.arm else names[arm], *cells]

    return ["Arm", *columns], row


def reward_weights(n: int, step_size: float, most: int) -> tuple[float, float, FloatArray]:
    """In Q after n rewards: the initial value's weight, the older rewards', and the last `most`."""
    ages = np.arange(min(n, most))[::-1]
    if step_size:
        initial, latest = (1 - step_size) ** n, step_size * (1 - step_size) ** ages
    else:
        initial, latest = float(n == 0), np.full(len(ages), 1 / max(n, 1))
    return initial, max(0.0, 1 - initial - float(latest.sum())) if n > most else 0.0, latest
