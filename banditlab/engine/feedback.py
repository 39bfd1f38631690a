"""Gives an agent the memory for its context, and its rewards when they are due."""

import numpy as np

from banditlab.core.kernel import FloatArray, Pointer, address, after, kernel
from banditlab.engine.moves.mind import Mind, pulled

# What is kept of a pull until its reward is due. The features follow.
HELD_ARM, HELD_REWARD, HELD_CHANCE, HELD_CONTEXT, HELD = range(5)


@kernel
def focus(mind: Mind, shelf: FloatArray, wanted: Pointer[int]) -> None:
    """Put each run's memory on its shelf, and take down that of the context that is wanted."""
    _, contexts, size = shelf.shape
    moving, count = mind.bits, 0
    for run in range(mind.runs):  # listed first, since a branch here would be a coin toss
        moving[count] = np.uint64(run)
        count += wanted[run] != mind.context[run]
    for place in range(count):
        run = int(np.int64(moving[place]))
        old = after(address(shelf), (run * contexts + mind.context[run]) * size)
        new = after(address(shelf), (run * contexts + wanted[run]) * size)
        memory = after(mind.n, run)
        for entry in range(size):
            old[entry], memory[entry * mind.runs] = memory[entry * mind.runs], new[entry]
        mind.context[run] = wanted[run]


@kernel
def slot(mind: Mind, pending: FloatArray, step: int) -> Pointer[float]:
    """Where a step's pull is held. The slots are reused in turn."""
    size = HELD + mind.features
    return after(address(pending), step % (len(pending) // size) * size * mind.runs)


@kernel
def hold(mind: Mind, held: Pointer[float]) -> None:
    runs = mind.runs
    for run in range(runs):
        mind.waiting[pulled(mind, run)] += 1
        held[HELD_ARM * runs + run] = mind.arm[run]
        held[HELD_REWARD * runs + run] = mind.reward[run]
        held[HELD_CHANCE * runs + run] = mind.chance[pulled(mind, run)]
        held[HELD_CONTEXT * runs + run] = mind.context[run]
    for i in range(mind.features * runs):
        held[HELD * runs + i] = mind.x[i]


@kernel
def release(mind: Mind, shelf: FloatArray, held: Pointer[float]) -> None:
    """Show the agent an earlier pull as if it had just been made."""
    runs = mind.runs
    if shelf.size:
        for run in range(runs):
            mind.arm[run] = int(held[HELD_CONTEXT * runs + run])  # borrowed until it is set below
        focus(mind, shelf, mind.arm)
    for run in range(runs):
        mind.arm[run] = int(held[HELD_ARM * runs + run])
        mind.reward[run] = held[HELD_REWARD * runs + run]
        mind.chance[pulled(mind, run)] = held[HELD_CHANCE * runs + run]
        mind.waiting[pulled(mind, run)] -= 1
    for i in range(mind.features * runs):
        mind.x[i] = held[HELD * runs + i]


@kernel
def remembered(mind: Mind, shelf: FloatArray, run: int, context: int, entry: int) -> float:
    """An entry of one run's memory for a context, whether or not that is in focus."""
    if shelf.size and context != mind.context[run]:
        return float(shelf[run, context, entry])
    return mind.n[entry * mind.runs + run]
