"""Connects the compiled loop to the seat of an agent in Python."""

import ctypes

from banditlab.core.kernel import Callback
from banditlab.engine.moves.asking import LEARN
from banditlab.engine.moves.mind import ANSWERED, FAULT_STEP
from banditlab.engine.python.seat import Seat
from banditlab.engine.state import ARM, FOCUS, PAID, State
from banditlab.experiment.errors import AgentStopped


class Hotline:
    """It passes on the contexts, pulls and rewards, and nothing else of the state."""

    def __init__(self, seat: Seat, state: State, has_features: bool) -> None:
        self.seat = seat
        self._faults = state.notes[:, FAULT_STEP, 0]
        self._interruptions = interruptions = list[BaseException]()
        contexts = state.seen if has_features else state.marks[:, FOCUS]
        notes = state.notes[:, ANSWERED]
        blocks = list(zip(contexts, state.marks[:, ARM], state.latest[:, PAID], notes, strict=True))

        def answer(block: int, request: int) -> None:
            try:
                if interruptions:
                    return
                context, arms, rewards, answered = blocks[block]
                if request == LEARN:
                    seat.learn(block, arms, rewards, context)
                else:
                    seat.choose(block, request, context, arms)
                answered[0] = True
            except BaseException as error:
                if not (isinstance(error, AgentStopped) and seat.failure):  # which the seat keeps
                    interruptions.append(error)

        self._callback = Callback(answer)
        # `ctypes.cast` would make a cycle, and the instances would wait for the collector.
        self.address = ctypes.c_void_p.from_address(ctypes.addressof(self._callback)).value

    def flush(self, blocks: range) -> None:
        """Deliver the last rewards, so that a mistake in learning them shows."""
        for block in blocks:
            if not (self._faults[block] or self._interruptions):
                try:
                    self.seat.flush(block)
                except AgentStopped:
                    if not self.seat.failure:
                        raise

    def check(self) -> None:
        """Raises what a call raised."""
        if self._interruptions:
            raise self._interruptions[0]
        if self.seat.failure:
            raise self.seat.failure  # a copy, which a local name would tie into a cycle
        if self._faults.any():  # nothing else can strike between the loop and the `try`
            raise KeyboardInterrupt
