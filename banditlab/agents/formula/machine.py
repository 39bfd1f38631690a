"""Runs a formula's instructions. Each one is a loop over all cells, so little time goes to
reading them, and a new formula compiles nothing.

The settings are the number of instructions, whether any recalls the latest pulls, and then each.
An instruction is (operation, width, result, a, b, c), where the last four are registers. What is
the same for every arm, such as log(t), has a width of 0 and is worked out for one cell only.
"""

import math

import numpy as np

from banditlab.agents.choosing import UNTRIED, pick_highest
from banditlab.agents.formula import memory
from banditlab.agents.mind import FAULT_ARM, FAULT_STEP, Mind, cells, draw_for_arms
from banditlab.core import luck, maths, quantiles
from banditlab.core.kernel import Pointer, after, kernel, rare_kernel

HEADER, INSTRUCTION = 2, 6
NUMBER, STEP, SPREAD, ARM, COIN, UNIFORM, NORMAL, BETA = range(8)
ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, LESS, EQUAL, CHOOSE = range(8, 17)
SQRT, ABS, LOG, EXP, FLOOR, POWER, MODULO, SIN, COS, TANH = range(17, 27)
NORMAL_QUANTILE, BETA_QUANTILE, SINCE, LAST_ARM, LAST_REWARD, HIGHEST, SUM = range(27, 34)
# These fill every cell whatever their operands, if only because runs differ.
FOR_EACH_ARM = {ARM, COIN, UNIFORM, NORMAL, BETA, SINCE, LAST_ARM, LAST_REWARD, HIGHEST, SUM}
# Registers from 0 up are rows of `mind.spare`. These hold the arms' statistics:
Q, N, TOTAL, SQUARES, PENDING = range(-5, 0)


@kernel
def _register(mind: Mind, number: float) -> Pointer[float]:
    if number >= 0:
        return after(mind.spare, int(number) * cells(mind))
    if number <= N:
        return mind.q if number == Q else mind.n
    if number == SQUARES:
        return memory.squares(mind)
    return mind.total if number == TOTAL else mind.waiting


@kernel
def _arithmetic(
    operation: float, count: int, out: Pointer[float], a: Pointer[float], b: Pointer[float]
) -> None:
    if operation == ADD:
        for i in range(count):
            out[i] = a[i] + b[i]
    elif operation == SUBTRACT:
        for i in range(count):
            out[i] = a[i] - b[i]
    elif operation == MULTIPLY:
        for i in range(count):
            out[i] = a[i] * b[i]
    elif operation == DIVIDE:
        for i in range(count):
            out[i] = a[i] / b[i]
    elif operation == MIN:  # NaN wins, so that a mistake is never hidden
        for i in range(count):
            out[i] = a[i] if (a[i] < b[i]) | math.isnan(a[i]) else b[i]
    elif operation == MAX:
        for i in range(count):
            out[i] = a[i] if (a[i] > b[i]) | math.isnan(a[i]) else b[i]
    elif operation == LESS:
        for i in range(count):
            out[i] = a[i] < b[i]
    else:
        for i in range(count):
            out[i] = a[i] == b[i]


@kernel
def _function(
    operation: float, count: int, out: Pointer[float], a: Pointer[float], b: Pointer[float]
) -> None:
    if operation == SQRT:
        for i in range(count):
            out[i] = math.sqrt(a[i])
    elif operation == ABS:
        for i in range(count):
            out[i] = abs(a[i])
    elif operation == LOG:
        for i in range(count):
            unusual = -math.inf if a[i] == 0 else a[i] if a[i] > 0 else math.nan
            out[i] = maths.log(a[i]) if (a[i] > 0) & (a[i] < math.inf) else unusual
    elif operation == EXP:
        for i in range(count):
            out[i] = maths.exp(a[i]) if a[i] <= 709 else a[i] * math.inf
    else:
        for i in range(count):
            out[i] = _rarer_function(operation, a[i], b[i])


@rare_kernel
def _rarer_function(operation: float, a: float, b: float) -> float:
    if operation == FLOOR:
        return float(np.floor(a))
    if operation == POWER:
        return math.pow(a, b)
    if operation == MODULO:
        return a % b
    if operation == NORMAL_QUANTILE:
        return quantiles.normal_quantile(a)
    return math.sin(a) if operation == SIN else math.cos(a) if operation == COS else math.tanh(a)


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
    if operation == NORMAL:
        luck.fill_normals(out, mind.bits, count)
    elif operation == UNIFORM:
        for i in range(count):
            out[i] = luck.uniform(mind.bits[i])
    elif operation == COIN:  # every arm gets the first arm's draw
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
        result[run] = 0.0 if operation == SUM else -math.inf
    for arm in range(mind.arms):
        for run in range(mind.runs):
            value, so_far = a[arm * mind.runs + run], result[run]
            higher = value if (value > so_far) | math.isnan(value) else so_far
            joined = so_far + value if operation == SUM else higher
            skipped = math.isnan(value) & (mind.n[arm * mind.runs + run] == 0)
            result[run] = so_far if skipped else joined
    _copy_to_arms(mind, out, result)


@kernel
def _recall(mind: Mind, operation: float, t: int, out: Pointer[float]) -> None:
    if operation == SINCE:
        for i in range(cells(mind)):
            out[i] = t - memory.pulled_at(mind)[i]
    else:
        extra = memory.LAST_ARM if operation == LAST_ARM else memory.LAST_REWARD
        _copy_to_arms(mind, out, memory.latest(mind, extra))


def choose(mind: Mind, t: int) -> None:
    out, draws = mind.spare, 0
    for number in range(int(mind.settings[0])):
        code = after(mind.settings, HEADER + number * INSTRUCTION)
        operation, count = code[0], cells(mind) if code[1] else 1
        out, a, b = _register(mind, code[2]), _register(mind, code[3]), _register(mind, code[4])
        if operation <= SPREAD:
            value = code[5] if operation == NUMBER else t if operation == STEP else a[0]
            for i in range(count):
                out[i] = value
        elif operation == ARM:
            for i in range(count):
                out[i] = i // mind.runs + 1
        elif operation <= BETA:
            _random(mind, operation, t, draws, out, a, b)
            draws += 2
        elif operation <= EQUAL:
            _arithmetic(operation, count, out, a, b)
        elif operation == CHOOSE:
            c = _register(mind, code[5])
            for i in range(count):
                out[i] = b[i] if a[i] else c[i]
        elif operation <= NORMAL_QUANTILE:
            _function(operation, count, out, a, b)
        elif operation == BETA_QUANTILE:
            c = _register(mind, code[5])
            for i in range(count):
                out[i] = quantiles.beta_quantile(a[i], b[i], c[i])
        elif operation <= LAST_REWARD:
            _recall(mind, operation, t, out)
        else:
            _over_arms(mind, operation, out, a)
    faults = 0
    for i in range(cells(mind)):
        untried = (mind.n[i] == 0) & (not math.isfinite(out[i]))
        faults += (not untried) & math.isnan(out[i])
        mind.score[i] = UNTRIED if untried else out[i]
    if faults:
        _note_faults(mind, t)
    pick_highest(mind, t)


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


def learn(mind: Mind, t: int) -> None:
    memory.remember(mind, t, mind.settings[1] != 0)
