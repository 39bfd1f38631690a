"""Runs a formula's instructions. Each one is a loop over all cells, so little time goes to
reading them, and a new formula compiles nothing.
"""

import math

import numpy as np

from banditlab.agents.choices import UNTRIED
from banditlab.agents.formula import instructions as op
from banditlab.agents.formula.memory import Latest, Timed
from banditlab.core import luck, maths, quantiles
from banditlab.core.kernel import Pointer, after, kernel, rare_kernel
from banditlab.engine.moves.mind import FAULT_ARM, FAULT_STEP, Mind, cells, draw_for_arms, pulled
from banditlab.engine.moves.ranking import pick_highest
from banditlab.engine.moves.weighing import weigh_scores

SQUARES, PULLED_AT = (Timed.fields[name].place for name in ("squares", "pulled_at"))
LAST_ARM, LAST_REWARD = (Latest.fields[name].place for name in ("last_arm", "last_reward"))
TRIALS = 1000  # from which the chances of a formula with draws are counted


@kernel
def _register(mind: Mind, number: float) -> Pointer[float]:
    if number >= 0:
        return after(mind.spare, int(number) * cells(mind))
    if number <= op.N:
        return mind.q if number == op.Q else mind.n
    if number == op.SQUARES:
        return after(mind.n, SQUARES * cells(mind))
    return mind.total if number == op.TOTAL else mind.waiting


@kernel
def _arithmetic(
    operation: float, count: int, out: Pointer[float], a: Pointer[float], b: Pointer[float]
) -> None:
    if operation == op.ADD:
        for i in range(count):
            out[i] = a[i] + b[i]
    elif operation == op.SUBTRACT:
        for i in range(count):
            out[i] = a[i] - b[i]
    elif operation == op.MULTIPLY:
        for i in range(count):
            out[i] = a[i] * b[i]
    elif operation == op.DIVIDE:
        for i in range(count):
            out[i] = a[i] / b[i]
    elif operation == op.MIN:  # NaN wins, so that a mistake is never hidden
        for i in range(count):
            out[i] = a[i] if (a[i] < b[i]) | math.isnan(a[i]) else b[i]
    elif operation == op.MAX:
        for i in range(count):
            out[i] = a[i] if (a[i] > b[i]) | math.isnan(a[i]) else b[i]
    elif operation == op.LESS:
        for i in range(count):
            out[i] = a[i] < b[i]
    else:
        for i in range(count):
            out[i] = a[i] == b[i]


@kernel
def _function(
    operation: float, count: int, out: Pointer[float], a: Pointer[float], b: Pointer[float]
) -> None:
    if operation == op.SQRT:
        for i in range(count):
            out[i] = math.sqrt(a[i])
    elif operation == op.ABS:
        for i in range(count):
            out[i] = abs(a[i])
    elif operation == op.LOG:
        for i in range(count):
            unusual = -math.inf if a[i] == 0 else a[i] if a[i] > 0 else math.nan
            out[i] = maths.log(a[i]) if (a[i] > 0) & (a[i] < math.inf) else unusual
    elif operation == op.EXP:
        for i in range(count):
            out[i] = maths.exp(a[i]) if a[i] <= 709 else a[i] * math.inf
    else:
        for i in range(count):
            out[i] = _rarer_function(operation, a[i], b[i])


@rare_kernel
def _rarer_function(operation: float, a: float, b: float) -> float:
    if operation == op.FLOOR:
        return float(np.floor(a))
    if operation == op.POWER:
        return math.pow(a, b)
    if operation == op.MODULO:
        return a % b
    if operation == op.NORMAL_QUANTILE:
        return quantiles.normal_quantile(a)
    return (
        math.sin(a) if operation == op.SIN else math.cos(a) if operation == op.COS else math.tanh(a)
    )


@kernel
def _random(
    mind: Mind,
    operation: float,
    t: int,
    again: int,
    out: Pointer[float],
    a: Pointer[float],
    b: Pointer[float],
) -> None:
    count = cells(mind)
    draw_for_arms(mind, t, again)
    if operation == op.NORMAL:
        luck.fill_normals(out, mind.bits, count)
    elif operation == op.UNIFORM:
        for i in range(count):
            out[i] = luck.uniform(mind.bits[i])
    elif operation == op.COIN:  # every arm gets the first arm's draw
        for arm in range(mind.arms):
            for run in range(mind.runs):
                out[arm * mind.runs + run] = luck.uniform(mind.bits[run])
    else:
        luck.fill_gammas(out, mind.bits, a, count)
        draw_for_arms(mind, t, again + 1)
        luck.fill_gammas(mind.score, mind.bits, b, count)
        for i in range(count):
            out[i] /= out[i] + mind.score[i]
        for i in range(count):
            if not (a[i] >= 1 and b[i] >= 1):
                usable = 0 < a[i] < math.inf and 0 < b[i] < math.inf
                out[i] = luck.beta(luck.again(mind.bits[i]), a[i], b[i]) if usable else math.nan


@kernel
def _copy_to_arms(mind: Mind, out: Pointer[float], by_run: Pointer[float]) -> None:
    for arm in range(mind.arms):
        for run in range(mind.runs):
            out[arm * mind.runs + run] = by_run[run]


@kernel
def _over_arms(mind: Mind, operation: float, out: Pointer[float], a: Pointer[float]) -> None:
    """NaN is skipped for an untried arm, which has no mean yet. For a tried arm, it wins."""
    result = mind.best  # free until the choice
    for run in range(mind.runs):
        result[run] = 0.0 if operation == op.SUM else -math.inf
    for arm in range(mind.arms):
        for run in range(mind.runs):
            value, so_far = a[arm * mind.runs + run], result[run]
            higher = value if (value > so_far) | math.isnan(value) else so_far
            joined = so_far + value if operation == op.SUM else higher
            skipped = math.isnan(value) & (mind.n[arm * mind.runs + run] == 0)
            result[run] = so_far if skipped else joined
    _copy_to_arms(mind, out, result)


@kernel
def _recall(mind: Mind, operation: float, t: int, out: Pointer[float]) -> None:
    if operation == op.SINCE:
        for i in range(cells(mind)):
            out[i] = t - mind.n[PULLED_AT * cells(mind) + i]
    else:
        row = LAST_ARM if operation == op.LAST_ARM else LAST_REWARD
        _copy_to_arms(mind, out, after(mind.me, row * mind.runs))


@rare_kernel
def _evaluate(mind: Mind, t: int) -> int:
    """Scores every cell, and counts the scores that are not numbers."""
    out, draws = mind.spare, 0
    for number in range(int(mind.table[op.LENGTH])):
        code = after(mind.table, op.HEADER + number * op.INSTRUCTION)
        operation, count = code[0], cells(mind) if code[1] else 1
        out, a, b = _register(mind, code[2]), _register(mind, code[3]), _register(mind, code[4])
        if operation <= op.SPREAD:
            value = code[5] if operation == op.NUMBER else t if operation == op.STEP else a[0]
            for i in range(count):
                out[i] = value
        elif operation == op.ARM:
            for i in range(count):
                out[i] = i // mind.runs + 1
        elif operation <= op.BETA:
            _random(mind, operation, t, draws, out, a, b)
            draws += 2
        elif operation <= op.EQUAL:
            _arithmetic(operation, count, out, a, b)
        elif operation == op.CHOOSE:
            c = _register(mind, code[5])
            for i in range(count):
                out[i] = b[i] if a[i] else c[i]
        elif operation <= op.NORMAL_QUANTILE:
            _function(operation, count, out, a, b)
        elif operation == op.BETA_QUANTILE:
            c = _register(mind, code[5])
            for i in range(count):
                out[i] = quantiles.beta_quantile(a[i], b[i], c[i])
        elif operation <= op.LAST_REWARD:
            _recall(mind, operation, t, out)
        else:
            _over_arms(mind, operation, out, a)
    faults = 0
    for i in range(cells(mind)):
        untried = (mind.n[i] == 0) & (not math.isfinite(out[i]))
        faults += (not untried) & math.isnan(out[i])
        mind.score[i] = UNTRIED if untried else out[i]
    return faults


@kernel
def choose(mind: Mind, t: int) -> None:
    if _evaluate(mind, t):
        _note_faults(mind, t)
    pick_highest(mind, t)


@kernel
def weigh(mind: Mind, t: int) -> None:
    """Draws can be combined in any way, so their chances are counted over trials.

    The last trial is the real one. That restores the choice, and gives it a chance above 0.
    """
    if not mind.table[op.DRAWS]:
        weigh_scores(mind, t)
        return
    for i in range(cells(mind)):
        mind.chance[i] = 0.0
    for trial in range(TRIALS - 1, -1, -1):
        apart = luck.mix(np.uint64(trial))  # 0 for the real one
        for run in range(mind.runs):
            mind.key[run] ^= apart
        _evaluate(mind, t)
        for i in range(cells(mind)):
            mind.score[i] = -math.inf if math.isnan(mind.score[i]) else mind.score[i]
        pick_highest(mind, t)
        for run in range(mind.runs):
            mind.key[run] ^= apart
            mind.chance[pulled(mind, run)] += 1
    for i in range(cells(mind)):
        mind.chance[i] /= TRIALS


@rare_kernel
def _note_faults(mind: Mind, t: int) -> None:
    """The engine stops the run when it finds the note."""
    for i in range(cells(mind)):
        arm, run = divmod(i, mind.runs)
        if math.isnan(mind.score[i]):
            mind.score[i] = -math.inf
            if not mind.notes[FAULT_STEP * mind.runs + run]:
                mind.notes[FAULT_STEP * mind.runs + run] = t
                mind.notes[FAULT_ARM * mind.runs + run] = arm
