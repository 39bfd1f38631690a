"""An agent's rule as a Python file, read from the very functions that run."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any, get_type_hints

from banditlab.agents import estimates
from banditlab.agents.base import Agent
from banditlab.agents.formula.agent import Formula
from banditlab.agents.python.agent import PythonAgent
from banditlab.agents.stand_alone import StandAlone, parameters
from banditlab.core.problem import Problem
from banditlab.core.views import Named, wants

WIDTH = 88
GLOSSES = {
    "t": "t is the step, counted from 1.",
    "k": "k is the number of arms.",
    "coin": "coin is a uniform draw from 0 to 1.",
    "leader": "leader is the arm with the highest score.",
    "pi": "pi is the arm's chance of being pulled, the softmax of the preferences.",
    "chance": "chance is the one with which the arm was pulled.",
    "theta": "theta is the pulled arm's θ̂, and inverse its A⁻¹. x has the d features.",
    "UNTRIED": "An arm whose score is UNTRIED, which is infinite, comes first.",
}
IMPORTS = {  # by a pattern that calls for each
    r"\bmaths\.": "import math as maths",
    r"\b(inf|log|sqrt)\b": "from math import inf, log, sqrt",
    r"NamedTuple": "from typing import NamedTuple",
    r"\bnp\.": "import numpy as np",
    r"_chances\(": "from banditlab.analysis.best_arm import beta_chances, normal_chances",
}
THE_RULE = "# The rule. BanditLab compiles these very functions."
THE_CALLS = (
    "# How BanditLab calls them, in plain Python. It also keeps a memory for each context.\n"
    "# To change the agent, paste all this text into Add agent ▸ Python."
)


def code_of(agent: Agent, problem: Problem) -> str:
    if isinstance(agent, PythonAgent):
        return agent.source
    rule = agent.rule(problem)
    parts = [
        *dict.fromkeys(part for each in rule.functions if each for part in _with_callees(each))
    ]
    shared = [part for part in parts if part.__module__ == estimates.__name__]
    own = [part for part in parts if part not in shared]
    used = {
        name for part in parts for name in (*part.__code__.co_names, *part.__code__.co_varnames)
    }
    kinds = [_plain_class(kind) for kind in _classes(parts)]
    used |= set(re.findall(r"\w+", "".join(kinds)))
    glosses = [line for name in GLOSSES if name in used for line in _comment(GLOSSES[name])]
    if isinstance(agent, Formula):
        rule_text = ["\n".join([*_formula(agent, problem), *glosses]) + "\n", *map(_source, own)]
    else:
        first, *rest = map(_source, own)
        rule_text = ["\n".join([THE_RULE, *glosses, first]), *rest]
    stands_alone = not (isinstance(agent, Formula) or rule.asks_for("truth"))
    calls = [f"{THE_CALLS}\n{StandAlone(agent, problem).source()}"] if stands_alone else []
    constants = _constants(parts, used)
    body = "\n\n".join(filter(None, [*rule_text, *calls, *map(_source, shared), constants, *kinds]))
    imports = [line for pattern, line in IMPORTS.items() if re.search(pattern, body)]
    head = "\n".join(["from __future__ import annotations", *imports])
    return f"{head}\n\n\n{body}" if stands_alone else body


def _with_callees(function: Any) -> Iterator[Any]:
    yield function
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if inspect.isfunction(callee) and callee.__module__.startswith("banditlab.agents"):
            yield from _with_callees(callee)


def _source(function: Any) -> str:
    return inspect.getsource(function).removeprefix("@kernel\n")


def _classes(functions: list[Any]) -> list[type]:
    """What they keep and any kind of draw, each after its bases."""
    kept = [kind for each in functions for kind in wants(each).values() if issubclass(kind, Named)]
    bases = [base for kind in kept for base in reversed(kind.__mro__) if getattr(base, "fields", 0)]
    answers = (get_type_hints(each)["return"] for each in functions)
    return [*dict.fromkeys([*bases, *(kind for kind in answers if hasattr(kind, "_fields"))])]


def _plain_class(kind: type) -> str:
    """With its numbers as ordinary attributes."""
    text = re.sub(r"\((Named|Me)\):", ":", inspect.getsource(kind))
    return re.sub(r"= kept\((\w+(?=[,)]))?.*?\)(?=  #|\n)", lambda m: f"= {m[1] or '0.0'}", text)


def _constants(functions: list[Any], used: set[str]) -> str:
    known = {name: value for each in functions for name, value in each.__globals__.items()}
    numbers = (name for name in sorted(used) if isinstance(known.get(name), int | float))
    return "".join(f"{name} = {known[name]!r}\n" for name in numbers)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="# ", subsequent_indent="#   ")


def _formula(agent: Formula, problem: Problem) -> Iterator[str]:
    rule, estimation = agent.rule(problem), agent.estimation()
    numbers = agent.values | {name: value for name, (_, value) in parameters(agent, rule).items()}
    ties = "go to the first" if estimation.first_wins_ties else "are broken at random"
    yield from _comment(f"The arm with the highest value of this is pulled, and ties {ties}:")
    yield from _comment(" ".join(agent.score.split()))
    yield from _comment(
        f"Each reward goes to {rule.learn.__name__}(). Q starts at {estimation.initial:g}."
    )
    yield from (f"{name} = {value!r}" for name, value in numbers.items())
