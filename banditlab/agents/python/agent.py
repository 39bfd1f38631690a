"""The Python agent: the user's own class, as text. Only `engine/python` runs it."""

from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from banditlab.agents.base import Agent
from banditlab.agents.python.carried import Carried
from banditlab.agents.python.outline import FOR_ARMS, MAX_LENGTH, MAX_PARAMETERS, outline
from banditlab.agents.rule import Rule, Way
from banditlab.core.problem import Problem
from banditlab.core.spec import Amount, FieldError, Parameter, suggestion

EXAMPLE = '''\
import math


class Optimist:
    """Pulls the arm that could well be the best."""

    # Each run gets a new instance. Keywords with numbers become sliders.
    def __init__(self, arms, rng, bonus=1.0):
        self.rng = rng  # a NumPy Generator, seeded for this run
        self.bonus = bonus
        self.pulls = [0] * arms
        self.mean = [0.0] * arms

    # Returns an arm, counted from 0. The step t counts from 1.
    def choose(self, t):
        self.hope = [
            mean + self.bonus * math.sqrt(math.log(t) / n) if n else math.inf
            for mean, n in zip(self.mean, self.pulls)
        ]
        highest = max(self.hope)
        best = [arm for arm, hope in enumerate(self.hope) if hope == highest]
        return best[0] if len(best) == 1 else self.rng.choice(best)

    def learn(self, arm, reward):
        self.pulls[arm] += 1
        self.mean[arm] += (reward - self.mean[arm]) / self.pulls[arm]
'''
EFFORT = 500  # a step of plain Python, against a compiled one


class PythonAgent(Agent):
    title = "Python"
    idea = "Your own class in Python, which chooses an arm and learns from its reward."
    citation = "you"
    regret_rate = "yours to find out"
    uses_features = True

    kind: Literal["python"] = "python"
    source: Annotated[str, Field(max_length=MAX_LENGTH)]
    values: Annotated[dict[str, Amount], Field(max_length=MAX_PARAMETERS)] = {}  # noqa: RUF012

    @field_validator("source", mode="wrap")
    @classmethod
    def _readable(cls, source: object, as_text: Callable[[object], str]) -> str:
        outline(text := as_text(source))
        return source if isinstance(source, Carried) else text

    @model_validator(mode="after")
    def _a_value_for_each_parameter(self) -> Self:
        defaults = outline(self.source).defaults
        for name in self.values.keys() - defaults.keys():
            hint = suggestion(name, list(defaults)) if defaults else ""
            cause = f"is not a keyword of {self.class_name} with a number as its default. {hint}"
            raise FieldError(cause.strip(), "values", name)
        values = {name: float(self.values.get(name, value)) for name, value in defaults.items()}
        object.__setattr__(self, "values", values)  # so that saving writes every one out
        return self

    @property
    def class_name(self) -> str:
        return outline(self.source).class_name

    def keywords(self) -> dict[str, float]:
        """The values for `__init__`: ints where they and their defaults are whole."""
        defaults = outline(self.source).defaults
        return {
            name: int(value) if isinstance(defaults[name], int) and value.is_integer() else value
            for name, value in self.values.items()
        }

    def passed(self) -> dict[str, float]:
        """The keywords that were changed. The rest are left to Python's own defaults."""
        # A carried class need not have the defaults that its text was given.
        defaults = {} if isinstance(self.source, Carried) else outline(self.source).defaults
        return {name: v for name, v in self.keywords().items() if v != defaults.get(name)}

    def offered(self) -> dict[str, Parameter]:
        defaults = outline(self.source).defaults
        about = f"A keyword of {self.class_name}."
        sliders = {
            f"values.{name}": Parameter(name, about, _slider(defaults[name]), type=type(value))
            for name, value in self.keywords().items()
        }
        return self.parameters() | sliders

    def settings(self) -> dict[str, Any]:
        return dict(self) | {f"values.{name}": value for name, value in self.keywords().items()}

    def adjusted(self, changes: Mapping[str, Any]) -> Self:
        """A new source keeps the values of the keywords whose defaults it leaves alone."""
        plain = {key: value for key, value in changes.items() if not key.startswith("values.")}
        turned = {k.removeprefix("values."): v for k, v in changes.items() if k not in plain}
        before = outline(self.source).defaults
        after = outline(self.but(**plain | {"values": {}}).source).defaults
        kept = {name: v for name, v in self.values.items() if after.get(name) == before[name]}
        return self.but(**{"values": kept | turned} | plain)

    def unused(self, problem: Problem) -> set[str]:
        return {"sees_context"}  # it sees the context if its methods name it

    def formula(self, problem: Problem) -> str:
        return ". ".join([f"class {self.class_name}", *self.remarks()])

    def remarks(self) -> list[str]:
        """What its author may not expect."""
        found = outline(self.source)
        passed_over = [f"Only the last class is run, and not {name}" for name in found.rivals]
        return passed_over + [
            f"{name} is a parameter: rename it to arms to be told their number"
            for name in found.defaults
            if FOR_ARMS.fullmatch(name) and not found.takes_arms
        ]

    def details(self, problem: Problem, skip: Collection[str] = ()) -> list[str]:
        return [
            f"{name} = {v:g}" for name, v in self.values.items() if f"values.{name}" not in skip
        ]

    def default_name(self, problem: Problem) -> str:
        values = ", ".join(self.details(problem))
        return f"{self.class_name} ({values})" if values else self.class_name

    def rule(self, problem: Problem) -> Rule:
        return Rule(way=Way.OWN_CODE, updates=(), effort=EFFORT)


def _slider(default: float) -> tuple[float, float]:
    """Up to a few times the default, and to 1 for what may be a chance or a rate."""
    if default < 0:
        return 5 * default, -5 * default
    if isinstance(default, int):
        return min(default, 1), max(10, 5 * default)
    if 0 < default < 0.01:
        return 0, 10 * default
    return 0, 1 if default < 1 else 5 * default
