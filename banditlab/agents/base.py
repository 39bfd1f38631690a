"""What every agent declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from banditlab.agents.mind import Mind, update_estimate
from banditlab.core.problem import Problem
from banditlab.core.spec import Amount, Flag, Name, Number, Spec, Whole, param

Move = Callable[[Mind, int], None]


@dataclass(frozen=True)
class Rule:
    """An agent as the engine runs it. The numbers are data, so changing one compiles nothing."""

    choose: Move
    learn: Move = update_estimate
    settings: Sequence[float] = ()  # read as `mind.settings`
    own: Sequence[float] = ()  # one run's `mind.own` at the start


class Agent(Spec):
    title: ClassVar[str]
    idea: ClassVar[str]  # one sentence
    citation: ClassVar[str]
    regret_rate: ClassVar[str]

    kind: str
    name: Name | None = None
    colour: Annotated[Whole, Field(ge=0, lt=1000)] | None = None
    hidden: Flag = False

    def formula(self, problem: Problem) -> str:
        raise NotImplementedError

    def rule(self, problem: Problem) -> Rule:
        raise NotImplementedError

    def objection(self, problem: Problem) -> str | None:
        """Why this agent cannot work on the problem, and which agent can."""
        return None

    def unused(self, problem: Problem) -> set[str]:
        """The parameters that have no effect, given the others and the problem."""
        return set()

    def default_name(self, problem: Problem) -> str:
        """The title with the main parameter, and any other that is not at its default."""
        details = []
        unused = self.unused(problem)
        for key, parameter in self.parameters().items():
            value = getattr(self, key)
            if key in unused or (parameter.rare and value == type(self).model_fields[key].default):
                continue
            if parameter.choices:
                details.append(parameter.choices[value])
            else:
                details.append(f"{parameter.label} = {value:g}")
        return f"{self.title} ({', '.join(details)})" if details else self.title


class Estimator(Agent):
    """An agent that keeps an estimate Q of each arm's mean, and pulls the highest score."""

    initial: Amount = param(
        0.0,
        label="Q₁",
        help="The initial value: each arm's estimate before any reward.",
        slider=(0, 10),
        rare=True,
    )
    step_size: Number | None = param(
        None,
        label="α",
        help="A constant step size, which forgets old rewards. Leave empty for sample averages.",
        gt=0,
        le=1,
        slider=(0.01, 1),
        rare=True,
        blank="1/N",
    )
    ties: Literal["random", "first"] = param(
        "random",
        label="Ties",
        help="Which of several equally good arms is pulled.",
        rare=True,
        choices={"random": "ties at random", "first": "ties to the first"},
    )
