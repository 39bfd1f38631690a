"""An agent's memory for a block of runs, and how it learns estimates.

A block's runs advance together. Arm a of run r is the cell `a * mind.runs + r`, so that loops
over cells, or over runs, compile to vector instructions. The engine swaps in the memory for
each run's context and holds back delayed rewards, so no rule needs to know of either.
"""

import math
from typing import NamedTuple

from banditlab.core import luck
from banditlab.core.kernel import Pointer, after, block_kernel, kernel
from banditlab.core.problem import MAX_ARMS


class Mind(NamedTuple):
    arms: int
    runs: int
    features: int
    settings: Pointer[float]
    step_size: float  # 0 for sample averages
    first_wins_ties: bool
    # One value a cell:
    n: Pointer[float]  # rewards received
    total: Pointer[float]  # their sum
    q: Pointer[float]
    waiting: Pointer[float]  # pulls whose reward has not arrived
    own: Pointer[float]  # the rule's own rows, then its extras
    score: Pointer[float]  # what this step's choice rests on
    bits: Pointer[luck.Bits]  # room for working, as is `spare`
    spare: Pointer[float]
    truth: Pointer[float]  # for the oracle alone
    # One value a run:
    key: Pointer[luck.Bits]
    x: Pointer[float]  # [feature, run]
    context: Pointer[int]
    history: Pointer[float]  # [context, entry, run]: long memory, which is never swapped
    best: Pointer[float]  # the highest score
    notes: Pointer[float]  # [note, run]: how the choice was made, for explaining it
    arm: Pointer[int]  # the choice
    reward: Pointer[float]


# The rows of `Mind.notes`.
COIN, EPSILON, FAULT_STEP, FAULT_ARM = range(4)
NOTES = 4
# A rule with a row of this name has each pull's step noted there, even while its reward is held.
PULLED_AT = "_pulled_at"


@kernel
def cells(mind: Mind) -> int:
    return mind.arms * mind.runs


@kernel
def own(mind: Mind, row: int) -> Pointer[float]:
    """One of the rule's own rows or, after the last of them, its extras."""
    return after(mind.own, row * cells(mind))


@kernel
def pulled(mind: Mind, run: int) -> int:
    """The cell of the arm that this run pulled."""
    return mind.arm[run] * mind.runs + run


@kernel
def note_pull(mind: Mind, pulled_at: Pointer[float], t: int) -> None:
    """Keep the step of each arm's latest pull, which a late reward must not turn back."""
    for run in range(mind.runs):
        pulled_at[pulled(mind, run)] = max(pulled_at[pulled(mind, run)], t)


@block_kernel
def update_estimate(mind: Mind, t: int) -> None:
    """Q ← Q + s·(R − Q), with s = 1/N or a constant. Leaves each new N in `spare`."""
    for run in range(mind.runs):
        i, reward = pulled(mind, run), mind.reward[run]
        n, total, q = mind.n[i] + 1, mind.total[i] + reward, mind.q[i]
        mind.n[i], mind.total[i], mind.spare[run] = n, total, n
        if mind.step_size:
            mind.q[i] = q + mind.step_size * (reward - q)
        elif reward != q:
            # The same average, but arms with equal records tie exactly, in any order of rewards.
            mind.q[i] = total / n


@kernel
def count_reward(mind: Mind) -> None:
    """For rules that estimate Q in their own way."""
    for run in range(mind.runs):
        mind.n[pulled(mind, run)] += 1
        mind.total[pulled(mind, run)] += mind.reward[run]


@kernel
def update_spread(mind: Mind, squares: Pointer[float]) -> None:
    """Before counting a reward, add to its arm's sum of squared deviations (Welford 1962)."""
    for run in range(mind.runs):
        i = pulled(mind, run)
        if mind.n[i]:
            surprise = mind.reward[run] - mind.total[i] / mind.n[i]
            squares[i] += surprise * surprise * mind.n[i] / (mind.n[i] + 1)


@kernel
def discount(mind: Mind, weight: Pointer[float], gamma: float) -> None:
    """Fade every arm's past by γ, then add the reward. Q is the weighted average."""
    count_reward(mind)
    for i in range(cells(mind)):
        weight[i] = gamma * weight[i] if weight[i] > 1e-200 else 0.0  # tinier numbers are slow
    for run in range(mind.runs):
        i = pulled(mind, run)
        weight[i] += 1
        mind.q[i] += (mind.reward[run] - mind.q[i]) / weight[i]


@block_kernel
def keep_width(mind: Mind, width: Pointer[float]) -> None:
    """Straight after `update_estimate`, keep 1/√N, so that choosing takes no roots."""
    for run in range(mind.runs):
        mind.spare[run] = 1 / math.sqrt(mind.spare[run])
    for run in range(mind.runs):
        width[pulled(mind, run)] = mind.spare[run]


@kernel
def draw_for_arms(mind: Mind, t: int, again: int) -> None:
    """Fill `mind.bits`. `again` counts the earlier draws for the arms at this step."""
    if mind.runs == 1:
        for arm in range(mind.arms):
            mind.bits[arm] = luck.draw(mind.key[0], t, arm + again * MAX_ARMS)
        return
    for arm in range(mind.arms):
        for run in range(mind.runs):
            mind.bits[arm * mind.runs + run] = luck.draw(mind.key[run], t, arm + again * MAX_ARMS)
