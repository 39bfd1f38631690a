"""What every bandit declares, with drift and scheduled changes."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from banditlab.bandits.arms import Arm
from banditlab.core.kernel import FloatArray, KeyArray
from banditlab.core.spec import Amount, FieldError, Number, Spec, Whole, param

MAX_CHANGES = 1000

# Runs a kernel. Bandits are handed it, because only the engine may import the compiler.
Call = Callable[..., Any]


class Drift(Spec):
    kind: Literal["random-walk"] = "random-walk"
    sd: Number = param(
        0.01,
        label="drift sd",
        help="The standard deviation of each mean's move after each step.",
        ge=0,
        le=1e6,
        slider=(0, 0.1),
    )


NewMeans = Annotated[
    Annotated[Literal["redraw"], Tag("word")] | Annotated[tuple[Amount | None, ...], Tag("list")],
    Discriminator(lambda value: "word" if isinstance(value, str) else "list"),
]


class Change(Spec):
    """New means from a step on. `None` leaves an arm alone."""

    step: Annotated[Whole, Field(ge=1, le=10**12)]
    means: NewMeans


class Bandit(Spec):
    title: ClassVar[str]
    redrawn: ClassVar[bool] = False  # whether each run has its own means

    kind: str
    drift: Drift | None = None
    changes: Annotated[tuple[Change, ...], Field(max_length=MAX_CHANGES)] = ()

    def typical_arms(self) -> list[Arm]:
        """Each arm's distribution, at a typical mean where the means are drawn."""
        raise NotImplementedError

    def draw_means(self, keys: KeyArray, step: int, call: Call) -> FloatArray:
        """The means as [run, arm], at the start (step 0) or when redrawn at a step."""
        raise NotImplementedError

    def arm_names(self) -> list[str]:
        raise NotImplementedError

    def example_change(self) -> Any:
        """The `means` of a change that makes a difference, for the user to edit."""
        return "redraw"

    def unused(self) -> set[str]:
        """The parameters that have no effect, given the others."""
        return set()

    def drifts(self) -> bool:
        return self.drift is not None and self.drift.sd > 0

    def is_binary(self) -> bool:
        """Whether every reward is 0 or 1, however the means move."""
        for index, arm in enumerate(self.typical_arms()):
            if arm.kind == "bernoulli":
                continue
            values = [value for value, _ in arm.outcomes()]
            moved_to = [c.means[index] for c in self.changes if not isinstance(c.means, str)]
            shifts = [0.0] + [mean - arm.expected() for mean in moved_to if mean is not None]
            rewards = {value + shift for value in values for shift in shifts}
            if not values or self.drifts() or not rewards <= {0, 1}:
                return False
        return True

    @model_validator(mode="after")
    def _changes_fit_the_arms(self) -> Self:
        arms = self.typical_arms() if self.changes else []
        for index, change in enumerate(self.changes):
            place = ("changes", index, "means")
            if isinstance(change.means, str):
                if not self.redrawn:
                    raise FieldError("only a testbed can be redrawn. List the new means.", *place)
                continue
            if len(change.means) != len(arms):
                counts = f"{len(arms)} arms, but it has {len(change.means)}"
                raise FieldError(f"needs one entry for each of the {counts}.", *place)
            for number, (arm, mean) in enumerate(zip(arms, change.means, strict=True)):
                low, high = arm.mean_range
                if mean is not None and not low <= mean <= high:
                    cause = f"must be from {low:g} to {high:g} for this {arm.title} arm"
                    raise FieldError(f"{cause}, not {mean:g}.", *place, number)
        return self
