"""The moves of an agent in Python: calls out of the compiled loop, to its seat."""

from banditlab.core.kernel import call_back, kernel
from banditlab.engine.moves.mind import ANSWERED, BLOCK, CALLBACK, FAULT_STEP, Mind

LEARN = 0  # in place of the step at which to choose


@kernel
def _call(mind: Mind, t: int, request: int) -> None:
    """No exception can cross compiled code, so a call that fails leaves a note."""
    answered = ANSWERED * mind.runs
    mind.notes[answered] = False
    if not mind.notes[FAULT_STEP * mind.runs]:
        call_back(int(mind.settings[CALLBACK]), int(mind.notes[BLOCK * mind.runs]), request)
    if not mind.notes[answered]:
        mind.notes[FAULT_STEP * mind.runs] = t
    for run in range(mind.runs):
        mind.arm[run] = min(max(mind.arm[run], 0), mind.arms - 1)


@kernel
def ask(mind: Mind, t: int) -> None:
    _call(mind, t, t)


@kernel
def tell(mind: Mind, t: int) -> None:
    _call(mind, t, LEARN)
