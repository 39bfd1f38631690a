"""A step's update as a line of working: the rule's own description, with the numbers filled in."""

import math
from string import Formatter
from typing import Any

from banditlab.agents.base import Agent
from banditlab.agents.rule import Way
from banditlab.agents.updates import Update
from banditlab.analysis.narration import number, reward_text
from banditlab.core.numerals import brief, exact
from banditlab.core.problem import Problem
from banditlab.experiment.feedback import Feedback

OPERATORS = tuple("+−×/")


def _parameter(value: float, decimals: int) -> str:
    """As it was typed, unless it was worked out and has no end."""
    typed = exact(float(value))
    return (typed if len(typed) <= 12 else brief(value, decimals + 2)).replace("-", "−")


class Working:
    """The words for one run's updates, each given its entry in the log."""

    def __init__(self, agent: Agent, problem: Problem, feedback: Feedback, decimals: int) -> None:
        """All steps get the same decimals, so that a value reads the same where it comes again."""
        self.rule = agent.rule(problem)
        self.step_size = agent.estimation().step_size
        self._feedback = feedback
        self._decimals = decimals
        numbers = agent.numbers(self.rule) | {"k": problem.arms}
        self._numbers = {name: _parameter(value, decimals) for name, value in numbers.items()}

    def reward(self, entry: Any) -> str:
        return reward_text(entry["reward"], self._decimals)

    def _filled(self, template: str, entry: Any, when: str = "new") -> str:
        known = self._numbers | {
            "reward": self.reward(entry),
            "loss": reward_text(1 - entry["reward"], self._decimals),
            "n": f"{entry['n']}",
            "rate": self._numbers["step_size"] if self.step_size else f"1/{entry['n']}",
            "chance": brief(entry["chance"], self._decimals + 1),
        }
        for time in "old", "new":
            kept = dict(zip(self.rule.followed, entry[time], strict=False), q=entry[f"{time}_q"])
            for name, value in kept.items():
                is_count = name in self.rule.counts and float(value).is_integer()
                known[f"{time}_{name}"] = number(value, 0 if is_count else self._decimals)
        text = ""
        for before, field, _, _ in Formatter().parse(template):
            shown = (known.get(f"{when}_{field}") or known[field]) if field else ""
            bracketed = shown.startswith("−") and before.rstrip().endswith(OPERATORS)
            text += before + (f"({shown})" if bracketed else shown)
        return text

    def _value(self, update: Update, entry: Any, when: str = "new") -> str:
        """A posterior has an infinite centre until its arm's first reward."""
        kept = dict(zip(self.rule.followed, entry[when], strict=False))
        known = all(math.isfinite(kept.get(name, 0)) for name in update.fields)
        return self._filled(update.value, entry, when) if known else "none yet"

    def _waits_until(self, step: int) -> int | None:
        known = self._feedback.known_after(step)
        return known if known > step else None

    def _line(self, update: Update, entry: Any) -> str:
        new = self._value(update, entry)
        if not update.working:
            return f"It moved {update.name} to {new}, {update.words}."
        return f"{update.symbol} ← {self._filled(update.working, entry)} = {new}"

    def sentence(self, entry: Any, step: int) -> str:
        updates = self.rule.updates
        if until := self._waits_until(step):
            return f"The update waits until after step {until:,}."
        if self.rule.way is Way.OWN_CODE:
            return "That went to its learn method."
        if not updates:
            return "It updates nothing."
        if self._feedback.batch > 1:
            new = self._value(updates[-1], entry)
            return f"With its batch, {updates[-1].name} became {new}."
        return "\n".join(self._line(update, entry) for update in updates)

    @property
    def aside(self) -> str:
        """What an update changes beyond the pulled arm."""
        return " ".join(update.aside for update in self.rule.updates).strip()

    def headings(self, regret: str) -> list[str]:
        columns = []
        for update in self.rule.updates[-1:]:
            old = [f"old {update.symbol}"] * update.is_brief
            columns = [*old, "update", f"new {update.symbol}"]
        return ["t", "arm", "reward", "n", *columns, regret]

    def row(self, entry: Any, step: int, arm: str) -> list[str]:
        cells = []
        for update in self.rule.updates[-1:]:
            old = [self._value(update, entry, "old")] * update.is_brief
            cells = [*old, self._how(update, entry, step), self._value(update, entry)]
        pull = [f"{step:,}", arm, self.reward(entry), f"{entry['n']:,}"]
        return [*pull, *cells, number(entry["regret"])]

    def _how(self, update: Update, entry: Any, step: int) -> str:
        if until := self._waits_until(step):
            return f"waits until after step {until:,}"
        if self._feedback.batch > 1:
            return "learnt with its batch"
        return self._filled(update.working, entry) or update.words
