"""What the engine does with a rule's functions, as a class that a student could have written."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_type_hints

from banditlab.agents.base import Agent
from banditlab.agents.choices import BetaDraw, NormalDraw
from banditlab.agents.memory import Arm, Me, Measured
from banditlab.agents.ridge import Predicted
from banditlab.agents.rule import OFFERED, Rule, Way
from banditlab.core.problem import Problem
from banditlab.core.views import wants

# How the class comes by what the engine offers. Any other such name is a variable of its own.
OWN = {
    "arms": "self.arms",
    "me": "self.me",
    "k": "len(self.arms)",
    "table": "self.table",
    "coin": "self.rng.random()",
    "others": "1 - p",
    "chance": "self.chances[choice]",
    "history": "self.history",
    "d": "len(x)",
    "theta": "arm.theta",
    "inverse": "arm.inverse",
    "gain": "np.zeros(len(x))",
    "pulled": "a == choice",
    "pi": "self.chances[a]",
}
FAMILIES = {BetaDraw: "beta", NormalDraw: "normal"}


class StandAlone:
    """It leaves out what the engine does for every agent: contexts, and late rewards."""

    def __init__(self, agent: Agent, problem: Problem) -> None:
        self._agent = agent
        self._problem = problem
        self._rule = rule = agent.rule(problem)
        self._family = rule.score and FAMILIES.get(get_type_hints(rule.score)["return"])
        self._features = agent.features(problem)

    def source(self) -> str:
        context = ", context" * bool(self._features)
        methods = {
            f"__init__(self, arms, rng{''.join(self._keywords())})": self._start(),
            f"choose(self, t{context})": self._choose(),
            f"learn(self, choice, reward{context})": self._learn(),
        }
        parts = (f"def {head}:\n{_indented(lines)}\n" for head, lines in methods.items())
        return f"class {type(self._agent).__name__}:\n{_indented(parts)}"

    def _keywords(self) -> Iterator[str]:
        for name, (kind, value) in parameters(self._agent, self._rule).items():
            yield f", {name}={kind(value)!r}"

    def _call(self, function: Callable[..., Any] | None) -> str:
        assert function is not None
        offered = OFFERED[self._rule.functions.index(function)]._fields
        given = (OWN.get(n, n) if n in offered else f"self.{n}" for n in wants(function))
        return f"{function.__name__}({', '.join(given)})"

    def _start(self) -> Iterator[str]:
        rule, d = self._rule, self._features or 1
        yield "self.rng = rng"
        yield from (f"self.{name} = {name}" for name in parameters(self._agent, rule))
        yield f"self.arms = [{rule.keeps(Arm).__name__}() for _ in range(arms)]"
        if rule.asks_for("me"):
            yield f"self.me = {rule.keeps(Me).__name__}()"
        if rule.asks_for("table"):
            yield f"self.table = {[int(x) if x % 1 == 0 else x for x in rule.table]}"
        if rule.asks_for("history"):
            yield f"self.history = [0.0] * {self._agent.history(self._problem)}"
        if rule.way in (Way.SOFTMAX, Way.SHARES):
            yield "self.chances = np.full(arms, 1 / arms)"
        initial = self._agent.estimation().initial
        starts = {**({"q": initial} if initial else {}), **rule.start}
        lines = [f"arm.{name} = {float(value)!r}" for name, value in starts.items()]
        if rule.ridge:
            lines += [f"arm.theta = np.zeros({d})", f"arm.inverse = np.eye({d}) / {rule.ridge!r}"]
        if lines:
            yield f"for arm in self.arms:\n{_indented(lines)}"

    def _x(self) -> str:
        return "x = context" if self._features else "x = np.ones(1)"

    def _choose(self) -> Iterator[str]:
        rule = self._rule
        if rule.ridge:
            yield f"{self._x()}\nfor arm in self.arms:\n    arm.q = arm.theta @ x"
            if rule.keeps(Arm) is Predicted:
                yield "    arm.width = sqrt(x @ arm.inverse @ x)"
        if rule.way is Way.HIGHEST:
            yield from self._highest()
            return
        yield from self._softmax() if rule.way is Way.SOFTMAX else self._shares()
        yield "return self.rng.choice(len(self.arms), p=self.chances)"

    def _highest(self) -> Iterator[str]:
        rule = self._rule
        if rule.score:
            score = self._call(rule.score)
            score = f"self.rng.{self._family}(*{score})" if self._family else score
            yield f"scores = np.array([{score} for arm in self.arms])"
            tied = "self.rng.choice(np.flatnonzero(scores == scores.max()))  # ties at random"
            first = "scores.argmax()  # ties go to the first"
            leader = first if self._agent.estimation().first_wins_ties else tied
            yield f"leader = {leader}" if rule.choose else f"return {leader}"
        if rule.choose:
            yield f"choice = {self._call(rule.choose)}"
            answers = rule.choose.__code__.co_names
            if "ANY_ARM" in answers:
                yield "if choice == ANY_ARM:\n    return self.rng.integers(len(self.arms))"
            leads = "HIGHEST_SCORE" in answers
            yield (
                "return leader if choice == HIGHEST_SCORE else choice" if leads else "return choice"
            )

    def _softmax(self) -> Iterator[str]:
        yield f"scores = np.array([{self._call(self._rule.score)} for arm in self.arms])"
        yield "weights = np.exp(scores - scores.max())  # less the highest, so that none overflows"
        yield "self.chances = weights / weights.sum()"
        if self._rule.share:
            yield f"self.chances = [{self._call(self._rule.share)} for p in self.chances]"

    def _shares(self) -> Iterator[str]:
        rule = self._rule
        yield f"posteriors = np.array([{self._call(rule.score)} for arm in self.arms])"
        if self._family == "normal":
            yield "if (untried := posteriors[:, 0] == UNTRIED).any():"
            yield "    return self.rng.choice(np.flatnonzero(untried))"
        yield f"shares = {self._family}_chances(*posteriors.T)  # of being best, by integration"
        if rule.share:
            yield f"shares = np.array([{self._call(rule.share)} for p in shares])"
            yield "shares /= shares.sum()"
        if rule.floor:
            yield "for _ in self.arms:  # small shares rise to the floor, and the rest make room"
            yield f"    low = shares <= {rule.floor!r}"
            yield f"    room = (1 - {rule.floor!r} * low.sum()) / (shares[~low].sum() or 1)"
            yield f"    shares = np.where(low, {rule.floor!r}, shares * room)"
        yield "self.chances = shares"

    def _learn(self) -> Iterator[str]:
        rule = self._rule
        if rule.note:
            yield self._call(rule.note)
        if rule.forget:
            yield f"for arm in self.arms:\n    {self._call(rule.forget)}"
        if "arm" in wants(rule.learn):
            yield "arm = self.arms[choice]"
        if rule.ridge:
            yield self._x()
        yield self._call(rule.learn)
        if rule.ridge:
            yield "arm.inverse = np.tril(arm.inverse) + np.tril(arm.inverse, -1).T  # symmetric"
        if rule.keeps(Arm) is Measured:
            yield "arm.width = 1 / sqrt(arm.n)"
        if rule.adjust:
            each = (
                "a, arm in enumerate(self.arms)" if rule.asks_for("pulled") else "arm in self.arms"
            )
            yield f"for {each}:\n    {self._call(rule.adjust)}"


def parameters(agent: Agent, rule: Rule) -> dict[str, tuple[type, float]]:
    """The numbers that a rule's functions name, each with its type."""
    numbers = agent.numbers(rule)
    return {
        name: (kind, numbers[name])
        for function, offered in zip(rule.functions, OFFERED, strict=True)
        for name, kind in (wants(function).items() if function else ())
        if name not in offered._fields
    }


def _indented(lines: Iterable[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")
