"""Arms whose means depend on features: θₐ·x, or for clicks its logistic function.

Each run draws θₐ ~ N(0, I) for each arm, and each step draws x ~ N(0, I/features).
"""

import math
from collections.abc import Callable
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from banditlab.bandits.base import Call, Noisy
from banditlab.bandits.testbed import draw_normals
from banditlab.bandits.world import BERNOULLI, World
from banditlab.core import luck, maths
from banditlab.core.kernel import FloatArray, KeyArray, after
from banditlab.core.problem import MAX_ARMS
from banditlab.core.spec import FieldError, Whole, param

MAX_FEATURES, MAX_MODEL_SIZE = 100, 10**6


def present(world: World, t: int) -> None:
    runs, scale = world.runs, 1 / math.sqrt(world.features)
    for feature in range(world.features):
        x = after(world.x, feature * runs)
        for run in range(runs):
            world.bits[run] = luck.draw(world.world_key[run], t, feature)
        luck.fill_normals(x, world.bits, runs)
        for run in range(runs):
            x[run] *= scale
    for run in range(runs):
        world.best[run] = -math.inf
    for arm in range(world.arms):
        mean, weights = (
            after(world.mean, arm * runs),
            after(world.table, arm * world.features * runs),
        )
        for run in range(runs):
            mean[run] = 0.0
        for feature in range(world.features):
            for run in range(runs):
                mean[run] += weights[feature * runs + run] * world.x[feature * runs + run]
        if world.payouts[0] == BERNOULLI:
            for run in range(runs):
                mean[run] = 1 / (1 + maths.exp(-mean[run]))
        for run in range(runs):
            world.best[run] = max(world.best[run], mean[run])


class LinearBandit(Noisy):
    title = "Linear in features"
    redrawn, can_move = True, False

    kind: Literal["linear"] = "linear"
    count: Whole = param(
        label="arms", help="The number of arms.", ge=1, le=MAX_ARMS, slider=(2, 50)
    )
    features: Whole = param(
        label="features",
        help="How many numbers describe each step.",
        ge=1,
        le=MAX_FEATURES,
        slider=(1, 20),
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        self.check_changes()
        if self.count * self.features**2 > MAX_MODEL_SIZE:
            most = MAX_MODEL_SIZE // self.features**2
            raise FieldError(f"must be at most {most:,} with {self.features} features.", "count")
        return self

    def arm_count(self) -> int:
        return self.count

    def feature_count(self) -> int:
        return self.features

    def draw_means(self, keys: KeyArray, step: int, call: Call) -> FloatArray:
        weights = np.empty((len(keys), self.count * self.features))
        call(draw_normals, weights, keys, step)
        return weights

    def presenter(self) -> Callable[[World, int], None]:
        return present
