"""The formula agent: the arm with the highest value of the user's own expression."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from banditlab.agents.base import Estimator
from banditlab.agents.estimates import ESTIMATE, update_with_spread
from banditlab.agents.formula.language import MAX_LENGTH, MAX_PARAMETERS, Program
from banditlab.agents.formula.memory import remember
from banditlab.agents.rule import Rule, Way
from banditlab.agents.updates import Update
from banditlab.core.problem import Problem
from banditlab.core.spec import Amount, FieldError, Parameter, param, suggestion

TOTAL = Update("total", "{total}", "{old_total} + {reward}", counts=("total",))


class Formula(Estimator):
    title = "Formula"
    idea = "Your own rule in one line: it pulls the arm with the highest score."
    citation = "you"
    regret_rate = "yours to find out"
    tries_every_arm = True  # or may do: only its author can tell

    kind: Literal["formula"] = "formula"
    score: Annotated[str, Field(max_length=MAX_LENGTH)] = param(
        label="score", help="Each arm's score. Any unknown name becomes a parameter."
    )
    values: Annotated[dict[str, Amount], Field(max_length=MAX_PARAMETERS)] = {}  # noqa: RUF012

    @field_validator("score")
    @classmethod
    def _readable(cls, score: str) -> str:
        Program(score)
        return score

    @model_validator(mode="after")
    def _a_value_for_each_parameter(self) -> "Formula":
        found = Program(self.score, values=self.values).parameters
        for name in self.values.keys() - found.keys():
            hint = suggestion(name, list(found)) if found else ""
            raise FieldError(f"is not a parameter of the formula. {hint}".strip(), "values", name)
        object.__setattr__(self, "values", found)  # so that saving writes every one out
        return self

    def offered(self) -> dict[str, Parameter]:
        sliders = {
            f"values.{name}": Parameter(name, "A parameter of your formula.", slider=(0, 5))
            for name in self.values
        }
        return self.parameters() | sliders

    def settings(self) -> dict[str, Any]:
        return dict(self) | {f"values.{name}": value for name, value in self.values.items()}

    def adjusted(self, changes: Mapping[str, Any]) -> Self:
        plain = {key: value for key, value in changes.items() if not key.startswith("values.")}
        values = self.values | {
            k.removeprefix("values."): v for k, v in changes.items() if k not in plain
        }
        used = self.but(**plain, values={}).values
        return self.but(**plain, values={name: values.get(name, 1.0) for name in used})

    def formula(self, problem: Problem) -> str:
        return "highest score"

    def details(self, problem: Problem, skip: Collection[str] = ()) -> list[str]:
        values = [
            f"{name} = {v:g}" for name, v in self.values.items() if f"values.{name}" not in skip
        ]
        return values + super().details(problem, ["score", *skip])

    def default_name(self, problem: Problem) -> str:
        values = ", ".join(self.details(problem))
        text = self.score.strip() if len(self.score) <= 40 else self.score[:39] + "…"
        return f"{text} ({values})" if values else text

    def rule(self, problem: Problem) -> Rule:
        program = Program(self.score, problem.arms, problem.steps, self.values)
        return Rule(
            way=Way.FORMULA,
            learn=remember if program.recalls else update_with_spread,
            table=program.assemble(),
            updates=(ESTIMATE if re.search(r"\bQ\b", self.score) else TOTAL,),
            effort=program.effort,
        )
