"""An agent's rule as text, read from the very functions that run."""

import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

from banditlab.agents.base import Agent
from banditlab.agents.formula.agent import Formula
from banditlab.agents.python.agent import PythonAgent
from banditlab.agents.rule import OFFERED, Rule, Way
from banditlab.core.numerals import exact
from banditlab.core.problem import Problem
from banditlab.core.views import Named, wants

SELF_EVIDENT = "banditlab.agents.choices"  # its names say all, and its code is for the engine
WIDTH = 88
TIES = {False: "Ties are broken at random.", True: "Ties go to the first arm."}
GLOSSES = {
    "t": "t is the step, counted from 1.",
    "k": "k is the number of arms.",
    "theta": "theta is the pulled arm's θ̂ and inverse its A⁻¹. x has the d features.",
    "leader": "leader is the arm with the highest score.",
    "pi": "pi is the arm's chance p.",
    "chance": "chance is the one with which the arm was pulled.",
    "UNTRIED": "UNTRIED is infinity, which puts an arm first.",
}


def code_of(agent: Agent, problem: Problem) -> str:
    if isinstance(agent, PythonAgent):
        return agent.source
    rule = agent.rule(problem)
    parts = dict.fromkeys(part for each in rule.functions if each for part in _with_callees(each))
    kinds = [kind for part in parts for kind in wants(part).values() if issubclass(kind, Named)]
    bases = dict.fromkeys(base for kind in kinds for base in reversed(kind.__mro__))
    memory = [base for base in bases if getattr(base, "fields", None)]
    sources = (inspect.getsource(part).removeprefix("@kernel\n") for part in (*parts, *memory))
    return "\n\n".join([_summary(agent, rule), *sources])


def _with_callees(function: Any) -> Iterator[Any]:
    yield function
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        module = callee.__module__ if inspect.isfunction(callee) else ""
        if module.startswith("banditlab.agents") and module != SELF_EVIDENT:
            yield from _with_callees(callee)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="#   ")


def _summary(agent: Agent, rule: Rule) -> str:
    """What the engine does with the functions, and the values that it gives them."""
    numbers = agent.numbers(rule)
    named = {
        name: numbers[name]
        for function, offered in zip(rule.functions, OFFERED, strict=True)
        for name in (wants(function) if function else ())
        if name not in offered._fields
    }
    named |= agent.values if isinstance(agent, Formula) else {}
    codes = [function.__code__ for function in rule.functions if function]
    used = {name for code in codes for name in (*code.co_names, *code.co_varnames)}
    ranks = rule.way is Way.FORMULA or (rule.way is Way.HIGHEST and rule.score is not None)
    starts = {"q": agent.estimation().initial, **rule.start}
    model = f", theta = 0 and inverse = I/{exact(rule.ridge)}" * bool(rule.ridge)
    table = textwrap.shorten(" ".join(exact(float(x)) for x in rule.table), 400, placeholder=" …")
    lines = [
        *_comment(f"At each step, {', and then '.join(_choosing(agent, rule))}."),
        *_comment(f"Each reward goes to {', and then to '.join(_learning(rule))}."),
        *_comment(f"Every arm starts with {_equations(starts)}{model}."),
        *_comment(f"The table is {table}." * rule.asks_for("table")),
        *_comment(f"Here {_equations(named)}." * bool(named)),
        *_comment(TIES[agent.estimation().first_wins_ties] * ranks),
        *(line for name in GLOSSES if name in used for line in _comment(GLOSSES[name])),
    ]
    return "\n".join(lines).replace("\xa0", " ") + "\n"  # the spaces that kept equations whole


def _equations(numbers: dict[str, float]) -> str:
    return ", ".join(f"{name}\xa0=\xa0{exact(float(value))}" for name, value in numbers.items())


def _choosing(agent: Agent, rule: Rule) -> Iterator[str]:
    if isinstance(agent, Formula):
        yield f"every arm is scored by {' '.join(agent.score.split())}"
    if rule.score:
        yield f"every arm is scored by {rule.score.__name__}()"
    if rule.choose:
        yield f"{rule.choose.__name__}() picks an arm"
        return
    changed = f", as changed by {rule.share.__name__}()" if rule.share else ""
    floor = f", and at least {rule.floor:g}" if rule.floor else ""
    yield f"{rule.way.value}{changed}{floor}"


def _learning(rule: Rule) -> Iterator[str]:
    every, pulled = " for every arm", " for the pulled arm"
    for each, whose in (
        (rule.note, ""),
        (rule.forget, every),
        (rule.learn, pulled),
        (rule.adjust, every),
    ):
        if each:
            yield f"{each.__name__}(){whose}"
