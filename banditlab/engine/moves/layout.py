"""Where a rule's numbers lie in the engine's arrays."""

import numpy as np

from banditlab.agents.base import Agent
from banditlab.agents.choices import BetaDraw
from banditlab.agents.formula.instructions import REGISTERS
from banditlab.agents.memory import Arm, Me
from banditlab.agents.rule import OFFERED, Way
from banditlab.core.kernel import FloatArray
from banditlab.core.problem import Problem
from banditlab.core.views import wants
from banditlab.engine.moves import mind, ridge, shares
from banditlab.engine.moves.recipes import draw_of, keeps_softmax
from banditlab.engine.moves.scoring import POSTERIOR_ROWS


class Layout:
    """One run's memory for one context: a row for each of `Arm`'s numbers, `Me`'s, and the rest."""

    def __init__(self, agent: Agent, problem: Problem) -> None:
        self._agent = agent
        self._problem = problem
        self.rule = agent.rule(problem)
        self.of_arm = self.rule.keeps(Arm).fields
        self.of_me = self.rule.keeps(Me).fields
        self.me = len(self.of_arm) * problem.arms
        self.derived = self.me + len(self.of_me)
        self._features = agent.features(problem) or 1

    def place(self, name: str) -> tuple[int, bool]:
        """A kept number's first entry, and whether there is one for each arm."""
        if name in self.of_me:
            return self.me + self.of_me[name].place, False
        if name == "pi":
            return self.derived, True
        return self.of_arm[name].place * self._problem.arms, True

    def start(self) -> FloatArray:
        given = {"q": self._agent.estimation().initial, **self.rule.start}
        of_arm = [given.get(name, kept.start) for name, kept in self.of_arm.items()]
        of_me = [kept.start for kept in self.of_me.values()]
        return np.concatenate([np.repeat(of_arm, self._problem.arms), of_me, self._derived()])

    def _derived(self) -> FloatArray:
        rule, arms = self.rule, self._problem.arms
        if rule.ridge:
            assert rule.way is Way.HIGHEST
            return ridge.untaught(arms, self._features, rule.ridge)
        if rule.way is Way.SHARES:
            return shares.out_of_date(arms)
        return np.full(arms * keeps_softmax(rule), 1 / arms)

    def settings(self) -> FloatArray:
        rule, agent = self.rule, self._agent
        settings = np.zeros(mind.ARGUMENTS + len(OFFERED) * mind.MOST_ARGUMENTS)
        settings[mind.FIRST_WINS_TIES] = agent.estimation().first_wins_ties
        settings[mind.FLOOR] = rule.floor
        settings[mind.HISTORY] = agent.history(self._problem)
        settings[mind.THIN_PRIOR] = draw_of(rule) is BetaDraw and min(rule.start.values()) < 1
        numbers = agent.numbers(rule)
        rows = settings[mind.ARGUMENTS :].reshape(len(OFFERED), -1)
        for row, function, offered in zip(rows, rule.functions, OFFERED, strict=True):
            for place, name in enumerate(wants(function) if function else ()):
                row[place] = 0 if name in offered._fields else numbers[name]
        return settings

    def spare(self, runs: int) -> int:
        """The room for working that a block needs."""
        rule, arms = self.rule, self._problem.arms
        rows = int(rule.table[REGISTERS]) if rule.way is Way.FORMULA else POSTERIOR_ROWS
        more = self._features + (shares.room_to_integrate(arms) if draw_of(rule) else 0)
        return rows * arms * runs + more
