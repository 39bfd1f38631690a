"""The testbed of Sutton and Barto (2018), section 2.3: new means for every run."""

from typing import Literal

import numpy as np

from banditlab.bandits.base import Call, Noisy
from banditlab.core import luck
from banditlab.core.kernel import FloatArray, KeyArray
from banditlab.core.problem import MAX_ARMS
from banditlab.core.spec import LARGEST, Amount, Number, Whole, param


def draw_normals(means: FloatArray, keys: KeyArray, step: int) -> None:
    for run in range(means.shape[0]):
        for arm in range(means.shape[1]):
            means[run, arm] = luck.normal(luck.draw(keys[run], step, arm))


def draw_betas(means: FloatArray, keys: KeyArray, step: int, a: float, b: float) -> None:
    for run in range(means.shape[0]):
        for arm in range(means.shape[1]):
            means[run, arm] = luck.beta(luck.draw(keys[run], step, arm), a, b)


class Testbed(Noisy):
    title = "Random testbed"
    redrawn = True

    kind: Literal["testbed"] = "testbed"
    count: Whole = param(
        label="arms", help="The number of arms.", ge=1, le=MAX_ARMS, slider=(2, 50)
    )
    mean: Amount = param(0.0, label="mean", help="The centre of the true means.", slider=(-5, 5))
    spread: Number = param(
        1.0,
        label="spread",
        help="The standard deviation of the true means.",
        ge=0,
        le=LARGEST,
        slider=(0, 5),
    )
    a: Number = param(
        1.0,
        label="a",
        help="Each p is drawn from Beta(a, b).",
        ge=1e-3,
        le=LARGEST,
        slider=(0.1, 10),
    )
    b: Number = param(
        1.0,
        label="b",
        help="Each p is drawn from Beta(a, b).",
        ge=1e-3,
        le=LARGEST,
        slider=(0.1, 10),
    )

    def arm_count(self) -> int:
        return self.count

    def draw_means(self, keys: KeyArray, step: int, call: Call) -> FloatArray:
        means = np.empty((len(keys), self.count))
        if self.reward == "bernoulli":
            call(draw_betas, means, keys, step, self.a, self.b)
            return means
        call(draw_normals, means, keys, step)
        return self.mean + self.spread * means

    def unused(self) -> set[str]:
        return {"mean", "spread", "sd"} if self.reward == "bernoulli" else {"a", "b"}
